/* A sweep rewrites only the blocks that changed. Whatever the order of calls, and on any number of
 * threads, the values must be what a sweep of everything would give. */
#include "support/basics.h"
#include "support/paths.h"

#include <math.h>

/* Runs of cells cross rows, and the last is short. */
enum { SIDE = 7, CELLS = SIDE * SIDE, CHANNELS = 3, VALUES = CELLS * CHANNELS };

/* Amounts are small whole numbers, so floats add them exactly. */
typedef struct model {
    float accumulators[VALUES];
    float standing[VALUES];
    float values[VALUES];
} model;

static amb_field *reloaded(amb_field *field) {
    static uint8_t bytes[8192];
    amb_writer writer;
    amb_reader reader;
    amb_writer_init(&writer, bytes, sizeof bytes);
    assert_ok(amb_field_write(field, &writer));
    amb_field_destroy(field);
    assert_ok(amb_reader_init(&reader, bytes, writer.length, AMB_RECORD_VERSION));
    assert_ok(amb_field_read(&reader, path_device(), NULL, &field));
    return field;
}

static void change_at_random(amb_field **field, model *known, random_stream *random) {
    const uint32_t channel = random_below(random, CHANNELS);
    const size_t plane = (size_t)channel * CELLS;
    const amb_cell_deposit deposit = {random_below(random, CELLS), channel,
                                      (float)random_below(random, 9) - 2};
    const uint32_t choice = random_below(random, 24);
    if (choice < 6) {
        assert_ok(amb_field_deposit_cells(*field, &deposit, 1));
        known->accumulators[plane + deposit.cell] += deposit.amount;
    } else if (choice < 9) {
        assert_ok(amb_field_deposit_standing_cells(*field, &deposit, 1));
        known->standing[plane + deposit.cell] += deposit.amount;
    } else if (choice == 9) {
        assert_ok(amb_field_clear_standing(*field, channel));
        memset(known->standing + plane, 0, CELLS * sizeof(float));
    } else if (choice == 10) {
        assert_ok(amb_field_clear_accumulators(*field, channel));
        memset(known->accumulators + plane, 0, CELLS * sizeof(float));
    } else if (choice == 11) {
        known->values[plane + deposit.cell] = 50;
        assert_ok(amb_field_set_values(*field, channel, known->values + plane, CELLS));
    } else if (choice == 12) {
        *field = reloaded(*field);
    } else {
        assert_ok(amb_field_sweep(*field));
        for (size_t i = 0; i < VALUES; i++) {
            known->values[i] = known->standing[i] + known->accumulators[i];
            known->accumulators[i] = 0;
        }
    }
}

/* On a device, the samples come from its own copies of both layouts. */
static void assert_matches(const amb_field *field, const model *known, random_stream *random) {
    float found[VALUES];
    assert_ok(amb_field_get_values(field, AMB_ALL_CHANNELS, found, VALUES));
    assert_memory_equal(found, known->values, sizeof found);

    const amb_raster south_first = {-3500, -3500, 3500, 3500, 0, SIDE, SIDE};
    const bool is_blend = random_below(random, 2) == 0;
    amb_sample_options options =
        sample_options(is_blend ? AMB_MODE_BLEND : AMB_MODE_CELLS, false, 0, INFINITY);
    options.channel = random_below(random, CHANNELS);
    assert_ok(amb_field_sample_raster(field, &options, &south_first, found));
    for (size_t cell = 0; cell < CELLS; cell++) {
        /* At the centre of so large a cell, its neighbours weigh next to nothing in a blend. */
        const float value = found[is_blend ? cell * CHANNELS + options.channel : cell];
        assert_true(fabsf(value - known->values[(size_t)options.channel * CELLS + cell]) < 0.05f);
    }
}

TEST(any_sequence_of_calls_gives_the_values_of_a_whole_sweep) {
    const amb_field_def def = field_def(SIDE, 7000, CHANNELS);
    amb_field *field = NULL;
    assert_ok(amb_field_create(path_device(), &def, &field));
    model known = {0};
    random_stream random = {11};
    for (uint64_t step = 0; step < test_amount(1200); step++) {
        change_at_random(&field, &known, &random);
        assert_matches(field, &known, &random);
    }
    amb_field_destroy(field);
}

/* Its workers are all busy, and its `wait` first runs another job of the game's, which deposits. */
typedef struct busy_system {
    amb_field *field;
    amb_task_fn *task;
    void *task_context;
    uint32_t count;
    int waits;
} busy_system;

static void *enqueue_for_later(void *context, amb_task_fn *task, void *task_context,
                               uint32_t count) {
    busy_system *system = context;
    system->task = task;
    system->task_context = task_context;
    system->count = count;
    task(task_context, count - 1, count);
    return system;
}

static void wait_and_deposit(void *context, void *handle) {
    busy_system *system = context;
    assert_ptr_equal(handle, system);
    assert_ok(amb_field_deposit_cells(system->field, &(amb_cell_deposit){0, 0, 5}, 1));
    system->task(system->task_context, 0, system->count - 1);
    system->waits++;
}

TEST(a_large_sweep_uses_the_games_threads_and_waits_for_them_with_no_lock) {
    enum { LARGE = 600, LARGE_CELLS = LARGE * LARGE };
    busy_system system = {0};
    const amb_task_system tasks = {enqueue_for_later, wait_and_deposit, &system, 4, 0};
    const amb_device_def host = {.size = sizeof host, .choice = AMB_DEVICE_HOST, .tasks = &tasks};
    const amb_field_def def = field_def(LARGE, 7000, 1);
    amb_device *device = NULL;
    assert_ok(amb_device_create(&host, &device));
    assert_ok(amb_field_create(device, &def, &system.field));
    float *plane = allocate(LARGE_CELLS, sizeof *plane);
    float *swept = allocate(LARGE_CELLS, sizeof *swept);
    for (size_t cell = 0; cell < LARGE_CELLS; cell++) {
        plane[cell] = (float)cell + 1;
    }
    assert_ok(amb_field_deposit_standing_plane(system.field, 0, plane, LARGE_CELLS));
    for (int sweeps = 1; sweeps <= 4; sweeps++) {
        assert_ok(amb_field_sweep(system.field));
        assert_ok(amb_field_get_values(system.field, 0, swept, LARGE_CELLS));
        plane[0] = sweeps == 1 ? 1 : 6;
        assert_memory_equal(swept, plane, LARGE_CELLS * sizeof *plane);
        /* Once both snapshots have the standing totals, too little changes to be worth a task. */
        assert_int_equal(system.waits, sweeps < 3 ? sweeps : 3);
    }
    free(swept);
    free(plane);
    amb_field_destroy(system.field);
    amb_device_destroy(device);
}

/* More blocks than fit in one buffer. */
TEST(a_sweep_may_take_several_launches) {
    amb_device_def small = path_definition();
    small.max_buffer_bytes = 120000;
    const amb_field_def def = field_def(50, 7000, 8);
    amb_device *device = NULL;
    amb_field *field = NULL;
    assert_ok(amb_device_create(&small, &device));
    assert_ok(amb_field_create(device, &def, &field));
    float plane[50 * 50];
    float swept[50 * 50];
    for (size_t cell = 0; cell < COUNT_OF(plane); cell++) {
        plane[cell] = (float)cell;
    }
    for (uint32_t channel = 0; channel < 8; channel++) {
        assert_ok(amb_field_deposit_plane(field, channel, plane, COUNT_OF(plane)));
    }
    assert_ok(amb_field_sweep(field));
    assert_ok(amb_field_get_values(field, 7, swept, COUNT_OF(swept)));
    assert_memory_equal(swept, plane, sizeof plane);
    amb_field_destroy(field);
    amb_device_destroy(device);
}

int main(void) {
    const struct CMUnitTest on_every_path[] = {
        cmocka_unit_test(any_sequence_of_calls_gives_the_values_of_a_whole_sweep),
        cmocka_unit_test(a_sweep_may_take_several_launches),
    };
    const struct CMUnitTest on_the_host[] = {
        cmocka_unit_test(a_large_sweep_uses_the_games_threads_and_waits_for_them_with_no_lock)};
    return run_on_every_path(on_every_path, COUNT_OF(on_every_path)) +
           cmocka_run_group_tests(on_the_host, NULL, NULL);
}
