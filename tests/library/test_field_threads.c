/* Depositors, samplers, listeners and sweeps, all at once. */
#include "support/basics.h"
#include "support/paths.h"

#include <ambience/ambience.h>

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { SIDE = 6, CELLS = SIDE * SIDE, CHANNELS = 19, POSITIONS = 24 };

typedef struct shared {
    amb_field *field;
    atomic_bool stop;
    _Atomic uint64_t deposit_calls;
    _Atomic uint64_t readings;
    _Atomic uint64_t faults;
} shared;

/* Each call adds 1 everywhere. So if calls are whole and snapshots too, a field is always level. */
static void *deposit_evenly(void *context) {
    shared *world = context;
    amb_cell_deposit deposits[CELLS * CHANNELS];
    for (uint32_t i = 0; i < COUNT_OF(deposits); i++) {
        deposits[i] = (amb_cell_deposit){i % CELLS, i / CELLS, 1};
    }
    while (!world->stop) {
        world->faults +=
            amb_field_deposit_cells(world->field, deposits, COUNT_OF(deposits)) != AMB_OK;
        world->deposit_calls++;
        sched_yield();
    }
    return NULL;
}

static void *sample_and_compare(void *context) {
    shared *world = context;
    float positions[POSITIONS * 3];
    random_stream random = {1};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        positions[i] = random_between(&random, -600, 600);
    }
    for (uint64_t round = 0; !world->stop; round++) {
        const bool is_blend = round % 2 == 0;
        const amb_sample_options options =
            sample_options(is_blend ? AMB_MODE_BLEND : AMB_MODE_FAR, false, 0, INFINITY);
        float results[POSITIONS * CHANNELS];
        world->faults +=
            amb_field_sample(world->field, &options, positions, POSITIONS, results) != AMB_OK;
        for (int i = 0; i < POSITIONS * (is_blend ? CHANNELS : 1); i++) {
            world->faults += !(fabsf(results[i] - results[0]) <= 1e-5f * results[0]);
        }
        world->readings++;
        sched_yield();
    }
    return NULL;
}

static void *listen_on(void *context) {
    shared *world = context;
    amb_listener *listener = NULL;
    world->faults += amb_listener_create(world->field, NULL, &listener) != AMB_OK;
    while (!world->stop) {
        const float position[] = {10, 2, -30};
        amb_gains gains[CHANNELS];
        world->faults +=
            amb_listener_update(listener, position, INFINITY, gains, CHANNELS) != AMB_OK;
        world->faults += gains[0].far_gain != gains[CHANNELS - 1].far_gain;
        sched_yield();
    }
    amb_listener_destroy(listener);
    return NULL;
}

static double sweep_and_read(shared *world) {
    assert_ok(amb_field_sweep(world->field));
    float values[CELLS * CHANNELS];
    assert_ok(amb_field_get_values(world->field, AMB_ALL_CHANNELS, values, COUNT_OF(values)));
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        world->faults += values[i] != values[0];
    }
    return values[0];
}

TEST(nothing_is_torn_and_no_deposit_is_lost) {
    shared world = {0};
    const amb_field_def def = field_def(SIDE, 1344, CHANNELS);
    assert_ok(amb_field_create(path_device(), &def, &world.field));
    void *(*const roles[])(void *) = {deposit_evenly, deposit_evenly, sample_and_compare,
                                      sample_and_compare, listen_on};
    pthread_t threads[COUNT_OF(roles)];
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, roles[i], &world), 0);
    }
    double swept = 0;
    for (uint64_t round = 0;
         round < test_amount(100) || world.readings < 50 || world.deposit_calls < 50; round++) {
        swept += sweep_and_read(&world);
        sched_yield();
    }
    world.stop = true;
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    swept += sweep_and_read(&world);
    assert_int_equal(world.faults, 0);
    assert_true(swept > 0 && swept == (double)world.deposit_calls);
    amb_field_destroy(world.field);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_is_torn_and_no_deposit_is_lost)};
    return run_on_every_path(tests, COUNT_OF(tests));
}
