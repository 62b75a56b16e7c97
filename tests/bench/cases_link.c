/* What the live link costs a game's frame. */
#include "groups.h"

#include "base/clock.h"
#include "support/basics.h"
#include "support/link_peer.h"

#include <math.h>
#include <string.h>

enum {
    CHANNELS = AMB_DEFAULT_CHANNEL_COUNT,
    VALUES = 64 * 64 * CHANNELS,
    IDLE_POLLS = 1000,
    FRAMES = 120
};

typedef struct game {
    amb_field *field;
    amb_listener *listener;
    amb_link *link;
    float values[VALUES];
} game;

static void poll_idly(void *context) {
    for (int i = 0; i < IDLE_POLLS; i++) {
        bench_check(amb_link_poll(context));
    }
}

static void move_fader(test_peer *peer, float decibels) {
    uint32_t body[14] = {peer->id, 0};
    memcpy(body + 2, peer->settings[0], sizeof peer->settings[0]);
    memcpy(body + 10, &decibels, sizeof decibels);
    peer_send(peer, 103, body, sizeof body);
}

/* The slowest poll of two seconds' frames, from the peer's arrival on. Every value changes and a
 * fader moves in every frame. */
static double worst_frame(game *running) {
    test_peer *peer = peer_connect(running->link);
    peer_greet(peer, 1);
    double worst = 0;
    for (int frame = 0; frame<FRAMES; frame += peer->batches> 0) {
        for (int i = 0; i < VALUES; i++) {
            running->values[i] += 1;
        }
        amb_gains gains[CHANNELS];
        bench_check(
            amb_field_set_values(running->field, AMB_ALL_CHANNELS, running->values, VALUES));
        bench_check(amb_listener_update(running->listener, (const float[]){(float)frame, 2, 0},
                                        0.016f, gains, CHANNELS));
        const double start = clock_seconds();
        bench_check(amb_link_poll(running->link));
        worst = fmax(worst, clock_seconds() - start);
        peer_read(peer);
        if (peer->is_closed) {
            bench_fail("the link dropped its peer: %s", peer->goodbye);
        }
        if (peer->batches > 0) {
            move_fader(peer, (float)(-frame % 20));
        }
    }
    if (peer->field_ends < FRAMES / 8 || peer->changes_applied < FRAMES / 2) {
        bench_fail("the peer saw %u fields and made %u changes", peer->field_ends,
                   peer->changes_applied);
    }
    peer_close(peer);
    return worst;
}

void bench_link(bench *run) {
    const bool wants_idle = bench_wants(run, "link_idle");
    const bool wants_worst = bench_wants(run, "link_worst_frame");
    if (!wants_idle && !wants_worst) {
        return;
    }
    game *running = allocate(1, sizeof *running);
    bench_check(amb_field_create(NULL, NULL, &running->field));
    bench_check(amb_listener_create(running->field, NULL, &running->listener));
    bench_check(amb_link_create(running->field, NULL, &running->link));
    bench_check(amb_link_add_listener(running->link, "player", running->listener));
    if (wants_idle) {
        bench_report(
            run, (bench_case){.name = "link_idle",
                              .unit = "polls",
                              .per_second = IDLE_POLLS / bench_time(run, poll_idly, running->link),
                              .target = 1 / 2e-6});
    }
    if (wants_worst) {
        /* The best of several, since one interruption by another program would decide a single run.
         */
        double worst = INFINITY;
        for (int trial = 0; trial < (bench_is_quick(run) ? 1 : 5); trial++) {
            worst = fmin(worst, worst_frame(running));
        }
        bench_report(run, (bench_case){.name = "link_worst_frame",
                                       .unit = "polls",
                                       .per_second = 1 / worst,
                                       .target = 1 / 200e-6});
    }
    amb_link_destroy(running->link);
    amb_listener_destroy(running->listener);
    amb_field_destroy(running->field);
    free(running);
}
