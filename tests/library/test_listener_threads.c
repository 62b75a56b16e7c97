/* Listeners beside depositors, samplers, sweeps and a designer. Only the main thread asserts. */
#include "listener_fixture.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { SIDE = 8, CELLS = SIDE * SIDE, SWEEPS = 300, LEAST_ROUNDS = 300 };

typedef struct world {
    amb_field *field;
    amb_listener *listener;
    atomic_bool is_over;
    atomic_int faults;
} world;

typedef struct worker {
    world *shared;
    bool (*work)(world *shared, int round);
    pthread_t thread;
    atomic_int rounds;
} worker;

/* One call gives every cell of every channel the same, so each sweep's channels are alike. */
static bool deposit(world *shared, int round) {
    amb_cell_deposit deposits[CELLS * CHANNELS];
    for (uint32_t index = 0; index < CELLS * CHANNELS; index++) {
        deposits[index] =
            (amb_cell_deposit){index % CELLS, index / CELLS, 0.01f * (float)(round % 7)};
    }
    return amb_field_deposit_cells(shared->field, deposits, CELLS * CHANNELS) == AMB_OK;
}

static bool sample(world *shared, int round) {
    float result = -1;
    amb_sample_options options;
    amb_sample_options_init(&options, sizeof options);
    const float at[3] = {(float)(round % 500), 0, 0};
    return amb_field_sample(shared->field, &options, at, 1, &result) == AMB_OK && result >= 0;
}

/* Half of a sweep, or half of a change of settings, would make two channels differ. */
static bool hears_channels_alike(amb_listener *listener, int round) {
    amb_gains gains[CHANNELS];
    const float at[3] = {(float)(round % 500), 0, 0};
    bool alike = amb_listener_update(listener, at, INFINITY, gains, CHANNELS) == AMB_OK;
    for (int channel = 1; alike && channel < CHANNELS; channel++) {
        alike = fabsf(gains[channel].far_gain - gains[0].far_gain) < 1e-5f;
    }
    return alike;
}

static bool listen_while_tuned(world *shared, int round) {
    return hears_channels_alike(shared->listener, round);
}

static bool listen_afresh(world *shared, int round) {
    amb_listener *own = NULL;
    const bool right = amb_listener_create(shared->field, NULL, &own) == AMB_OK &&
                       hears_channels_alike(own, round) &&
                       amb_listener_calibrate(own, AMB_CALIBRATE_ALL) == AMB_OK;
    amb_listener_destroy(own);
    return right;
}

static bool tune(world *shared, int round) {
    char text[64];
    (void)snprintf(text, sizeof text, "ambience-listener 1\n[all]\nscale = 0.%d", 1 + round % 9);
    return read_text(shared->listener, text) == AMB_OK;
}

static bool inspect(world *shared, int round) {
    amb_channel_settings settings;
    const amb_listener_settings fade = {sizeof fade, (float)(1 + round % 3), 1, 0};
    return amb_listener_get_channel(shared->listener, 0, &settings, sizeof settings) == AMB_OK &&
           amb_listener_set_settings(shared->listener, &fade) == AMB_OK;
}

static void *keep_working(void *context) {
    worker *self = context;
    while (!self->shared->is_over) {
        self->shared->faults += !self->work(self->shared, self->rounds++);
        (void)sched_yield();
    }
    return NULL;
}

TEST(an_update_sees_whole_sweeps_and_whole_changes_of_settings) {
    world shared = {.field = field_of(SIDE, SIDE * 224, NULL)};
    shared.listener = listener_on(shared.field);
    worker workers[] = {{.work = deposit}, {.work = deposit},       {.work = sample},
                        {.work = tune},    {.work = listen_afresh}, {.work = listen_while_tuned},
                        {.work = inspect}};
    const size_t count = sizeof workers / sizeof workers[0];
    for (size_t index = 0; index < count; index++) {
        workers[index].shared = &shared;
        assert_int_equal(
            pthread_create(&workers[index].thread, NULL, keep_working, &workers[index]), 0);
    }
    for (size_t index = 0, sweeps = 0; index < count; sweeps++) {
        shared.faults += amb_field_sweep(shared.field) != AMB_OK;
        index += sweeps >= SWEEPS && workers[index].rounds >= LEAST_ROUNDS;
        (void)sched_yield();
    }
    shared.is_over = true;
    for (size_t index = 0; index < count; index++) {
        assert_int_equal(pthread_join(workers[index].thread, NULL), 0);
    }
    assert_int_equal(shared.faults, 0);

    fill_channel(shared.field, FOREST, 1);
    assert_near(hear_forest(shared.listener, 0, 0, 0, INFINITY).far_gain,
                settings_of(shared.listener, FOREST).scale, 1e-5);
    amb_listener_destroy(shared.listener);
    amb_field_destroy(shared.field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_update_sees_whole_sweeps_and_whole_changes_of_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
