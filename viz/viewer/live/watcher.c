#include "viewer/live/watcher.h"

#include "base/clock.h"

#include <math.h>
#include <unistd.h>

/* All in seconds. */
#define STEP_INTERVAL 0.015 /* the least between timeline entries, and between OSC bundles */
#define IDLE_INTERVAL 0.1   /* between tries to connect, and between checks for the end */
#define FAULT_INTERVAL 1.0  /* between tries where something answers, since it may log each */
#define SILENCE_LIMIT 1.5   /* three of the game's empty batches */

/* How far the thread has got with one connection. */
typedef struct session {
    double last_turn;
    double last_batch;
    double last_step;
    uint64_t batches_seen;
    uint64_t batches_recorded;
    uint64_t field_ends_recorded;
} session;

static void update_status(watcher *watch, session *progress, double now) {
    const mirror *game = &watch->link->game;
    progress->last_batch = game->batches != progress->batches_seen ? now : progress->last_batch;
    progress->batches_seen = game->batches;
    if (now - progress->last_batch > SILENCE_LIMIT) {
        watch->status = GAME_SILENT;
    } else if (game->batches > 0) {
        watch->status = game->is_whole ? GAME_RUNNING : GAME_LOADING;
    }
}

static bool has_unrecorded(const watcher *watch, const session *progress) {
    return watch->link->game.is_whole && watch->link->game.batches != progress->batches_recorded;
}

static void record(watcher *watch, session *progress) {
    const mirror *game = &watch->link->game;
    const bool has_grown = timeline_add(
        &watch->past, &game->state,
        (timeline_step){.time = watch->time,
                        .is_field_changed = game->field_ends != progress->field_ends_recorded,
                        .is_new_run = progress->field_ends_recorded == 0});
    watch->runs += progress->field_ends_recorded == 0;
    progress->batches_recorded = game->batches;
    progress->field_ends_recorded = game->field_ends;
    void (*const tell)(void) = watch->on_change;
    if (has_grown && tell != NULL) {
        tell();
    }
}

/* Exchanges once, and then waits for more. */
static connection_status take_turn(watcher *watch, session *progress, problem *error) {
    const double now = clock_seconds();
    pthread_mutex_lock(&watch->lock);
    /* The clock stops with the game, so that what led to a crash or a breakpoint is kept. */
    watch->time += watch->status == GAME_RUNNING ? now - progress->last_turn : 0;
    progress->last_turn = now;
    mirror *game = &watch->link->game;
    game->time = (float)watch->time;
    const connection_status result = connection_exchange(watch->link, error);
    const game_listener *heard = NULL;
    if (result == CONNECTION_OPEN) {
        update_status(watch, progress, now);
        if (now - progress->last_step >= STEP_INTERVAL && has_unrecorded(watch, progress)) {
            record(watch, progress);
            progress->last_step = now;
            heard = game_choose_listener(&watch->past.present.listeners, watch->osc_listener);
        }
    }
    const double wait =
        has_unrecorded(watch, progress) ? progress->last_step + STEP_INTERVAL - now : IDLE_INTERVAL;
    pthread_mutex_unlock(&watch->lock);
    /* Only this thread writes the timeline, so it can read it without the lock. */
    if (heard != NULL && watch->osc.target.host[0] != '\0') {
        game_osc_send(&watch->osc, &watch->past.present.field.layout, heard, (float)watch->time);
    }
    connection_wait(watch->link->socket, fmax(wait, 0));
    return result;
}

static connection_status follow_until_it_ends(watcher *watch) {
    problem error = {0};
    connection *link = connection_open(watch->port, &error);
    pthread_mutex_lock(&watch->lock);
    watch->link = link;
    pthread_mutex_unlock(&watch->lock);
    session progress = {.last_turn = clock_seconds(), .last_batch = clock_seconds()};
    connection_status result = link != NULL ? CONNECTION_OPEN : CONNECTION_ENDED;
    while (result == CONNECTION_OPEN && !watch->is_stopping) {
        result = take_turn(watch, &progress, &error);
    }
    pthread_mutex_lock(&watch->lock);
    if (result == CONNECTION_ENDED && link != NULL && has_unrecorded(watch, &progress)) {
        record(watch, &progress);
    }
    watch->link = NULL;
    watch->status = result == CONNECTION_FAULTY        ? GAME_FAULTY
                    : result == CONNECTION_TURNED_AWAY ? GAME_TURNS_AWAY
                                                       : GAME_ABSENT;
    watch->fault = error;
    pthread_mutex_unlock(&watch->lock);
    connection_close(link);
    return result;
}

static void *watch_until_stopped(void *context) {
    watcher *watch = context;
    while (!watch->is_stopping) {
        const bool has_ended = follow_until_it_ends(watch) == CONNECTION_ENDED;
        const double retry = clock_seconds() + (has_ended ? IDLE_INTERVAL : FAULT_INTERVAL);
        while (!watch->is_stopping && clock_seconds() < retry) {
            (void)usleep((useconds_t)(IDLE_INTERVAL * 1e6));
        }
    }
    return NULL;
}

watcher *watcher_start(uint16_t port, const osc_target *osc, problem *error) {
    if (osc->host[0] != '\0' && !game_osc_check(osc, error)) {
        return NULL;
    }
    watcher *watch = allocate(1, sizeof *watch);
    watch->port = port;
    watch->osc.target = *osc;
    watch->past.most_bytes = TIMELINE_BYTES;
    pthread_mutex_init(&watch->lock, NULL);
    if (pthread_create(&watch->thread, NULL, watch_until_stopped, watch) != 0) {
        problem_set(error, false, "cannot start the thread that follows the game");
        pthread_mutex_destroy(&watch->lock);
        free(watch);
        return NULL;
    }
    return watch;
}

void watcher_stop(watcher *watch) {
    if (watch != NULL) {
        watch->is_stopping = true;
        pthread_join(watch->thread, NULL);
        pthread_mutex_destroy(&watch->lock);
        game_osc_close(&watch->osc);
        timeline_free(&watch->past);
        free(watch);
    }
}

mirror *watcher_game(const watcher *watch, const game_layout *layout) {
    mirror *game = watch->link != NULL ? &watch->link->game : NULL;
    return game != NULL && game->is_whole && game_layouts_match(&game->state.field.layout, layout)
               ? game
               : NULL;
}
