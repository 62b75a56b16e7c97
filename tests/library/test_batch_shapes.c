/* Batches of any length, stride and origin, on every path. */
#include "support/basics.h"
#include "support/counting_allocator.h"
#include "support/paths.h"

#include <math.h>

static const amb_mode modes[] = {AMB_MODE_FAR, AMB_MODE_NEAR, AMB_MODE_BLEND};

/* The arrays end with the last position, so that a sanitizer sees any read past it. */
static void assert_strided(field_pair *pair, amb_sample_options options, uint64_t count,
                           size_t stride) {
    float *packed = awkward_positions(pair, count);
    float *positions = allocate(count > 0 ? (count - 1) * stride + 3 : 0, sizeof(float));
    for (uint64_t i = 0; i < count; i++) {
        memcpy(positions + i * stride, packed + i * 3, 3 * sizeof(float));
    }
    options.position_stride = (uint32_t)(stride * sizeof(float));
    assert_samples(pair, &options, positions, count);
    free(positions);
    free(packed);
}

TEST(every_length_around_a_vector_a_group_and_a_span) {
    static const uint64_t counts[] = {0,  1,  2,  3,  4,  5,  7,    8,   9,
                                      15, 16, 17, 33, 63, 65, 1024, 2051};
    field_pair pair = field_pair_create(path_device(), field_def(12, 2688, 19), 1);
    for (size_t i = 0; i < COUNT_OF(counts) - (test_is_small() ? 2 : 0); i++) {
        for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
            assert_strided(&pair, sample_options(modes[mode], i % 2, 0.5f, INFINITY), counts[i], 3);
            assert_strided(&pair, sample_options(modes[mode], false, 2, INFINITY), counts[i], 7);
        }
    }
    field_pair_destroy(&pair);
}

/* The host has code of its own for these. */
TEST(single_positions_in_every_setting) {
    const amb_field_def defs[] = {field_def(12, 2688, 19), field_def(7, 33.3f, 19)};
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        field_pair pair = field_pair_create(path_device(), defs[i], i);
        const bool is_host = path_definition().choice == AMB_DEVICE_HOST;
        for (uint64_t round = 0; round < test_amount(is_host ? 6000 : 60); round++) {
            const float cap = round % 5 == 0 ? 1 : INFINITY;
            const float near_weight = random_between(&pair.random, -1, round % 7 ? 1 : 16);
            assert_strided(&pair, sample_options(modes[round % 3], round % 2, near_weight, cap), 1,
                           3);
        }
        field_pair_destroy(&pair);
    }
}

TEST(a_batch_longer_than_a_device_buffer) {
    amb_device_def def = path_definition();
    def.max_buffer_bytes = 24000;
    amb_device *device = NULL;
    assert_ok(amb_device_create(&def, &device));
    field_pair pair = field_pair_create(device, field_def(4, 896, 19), 2);
    assert_strided(&pair, sample_options(AMB_MODE_FAR, false, 0, INFINITY), 4001, 3);
    assert_strided(&pair, sample_options(AMB_MODE_BLEND, false, 0, INFINITY), 701, 40);
    amb_device_stats stats;
    assert_ok(amb_device_get_stats(device, &stats, sizeof stats));
    assert_true(def.choice == AMB_DEVICE_HOST ? stats.kernel_launches == 0
                                              : stats.kernel_launches >= 6);
    field_pair_destroy(&pair);
    amb_device_destroy(device);
}

TEST(rasters_give_what_their_pixel_centres_do) {
    static const uint32_t sizes[][2] = {{1, 32}, {2, 8}, {64, 16}, {4, 0}};
    field_pair pair = field_pair_create(path_device(), field_def(12, 2688, 19), 3);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const uint32_t width = sizes[i][0] + (i == 2);
        const uint32_t count = width * sizes[i][1];
        /* Pixels of whole metres, so that their centres are exact. */
        const amb_raster raster = {-2016, 1792,       -2016 + 56 * (float)width, -1792, 35,
                                   width, sizes[i][1]};
        float *positions = allocate(count, 3 * sizeof(float));
        float *results = allocate(count, 19 * sizeof(float));
        for (uint32_t pixel = 0; pixel < count; pixel++) {
            const uint32_t row = pixel / width;
            positions[3 * pixel] = -2016 + 56 * ((float)(pixel % width) + 0.5f);
            positions[3 * pixel + 1] = 35;
            positions[3 * pixel + 2] = 1792 - 3584 / (float)raster.height * ((float)row + 0.5f);
        }
        for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
            const amb_sample_options options = sample_options(modes[mode], true, 0.5f, INFINITY);
            assert_ok(amb_field_sample_raster(pair.field, &options, &raster, results));
            assert_results(&pair, &options, positions, count, results);
        }
        free(positions);
        free(results);
    }
    field_pair_destroy(&pair);
}

TEST(pixels_on_cell_edges_fall_alike_on_every_path) {
    enum { PIXELS = 50 * 50 };
    field_pair pair = field_pair_create(path_device(), field_def(100, 14336, 1), 7);
    field_pair host = field_pair_create(NULL, field_def(100, 14336, 1), 7);
    const amb_sample_options options = sample_options(AMB_MODE_CELLS, false, 0, INFINITY);
    const amb_raster raster = {-7168, 7168, 7168, -7168, 0, 50, 50};
    static float results[2][PIXELS];
    assert_ok(amb_field_sample_raster(pair.field, &options, &raster, results[0]));
    assert_ok(amb_field_sample_raster(host.field, &options, &raster, results[1]));
    assert_memory_equal(results[0], results[1], sizeof results[0]);
    field_pair_destroy(&host);
    field_pair_destroy(&pair);
}

TEST(a_windows_shares_add_up_to_the_sample) {
    field_pair pair = field_pair_create(path_device(), field_def(6, 1000, 1), 4);
    float *positions = awkward_positions(&pair, 2000);
    for (size_t i = 0; i < 2000; i++) {
        const amb_sample_options options = sample_options(
            i % 5 == 0 ? AMB_MODE_CELLS : modes[i % 2], i % 3 == 0, (float)(i % 17), INFINITY);
        amb_window window;
        assert_ok(amb_field_get_window(pair.field, &options, positions + 3 * i, &window));
        float sum = 0;
        for (int cell = 0; cell < AMB_WINDOW_CELLS; cell++) {
            assert_true(window.cells[cell] >= 0 || window.shares[cell] == 0);
            sum += window.cells[cell] < 0
                       ? 0
                       : window.shares[cell] * pair.reference.values[window.cells[cell]];
        }
        assert_results(&pair, &options, positions + 3 * i, 1, &sum);
    }
    free(positions);
    field_pair_destroy(&pair);
}

TEST(a_steady_frame_allocates_nothing) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    amb_field_def def = field_def(12, 2688, 19);
    def.allocator = &counter.hooks;
    field_pair pair = field_pair_create(path_device(), def, 5);
    const amb_deposit deposit = {0, 0, 0, 1};
    const float position[] = {1, 2, 3};
    uint64_t after_first = 0;
    for (int frame = 0; frame < 3; frame++) {
        float result = 0;
        assert_ok(amb_field_deposit(pair.field, &deposit, 1));
        assert_ok(amb_field_sweep(pair.field));
        assert_ok(amb_field_sample(pair.field, NULL, position, 1, &result));
        after_first = frame == 0 ? counter.calls : after_first;
    }
    assert_int_equal(counter.calls, after_first);
    field_pair_destroy(&pair);
}

static void *run_backwards(void *context, amb_task_fn *task, void *task_context, uint32_t count) {
    *(uint32_t *)context += count;
    for (uint32_t item = count; item > 0; item--) {
        task(task_context, item - 1, item);
    }
    return NULL;
}

static void never_wait(void *context, void *handle) {
    (void)context;
    (void)handle;
    fail_now("there was no handle to wait for");
}

TEST(the_games_threads_share_large_batches_and_change_no_bit) {
    enum { COUNT = 50001, MOST_OUTPUTS = 5 };
    uint32_t items = 0;
    const amb_task_system tasks = {run_backwards, never_wait, &items, 2, 0};
    amb_device_def def = path_definition();
    if (def.choice != AMB_DEVICE_HOST) {
        return;
    }
    def.tasks = &tasks;
    amb_device *device = NULL;
    assert_ok(amb_device_create(&def, &device));
    field_pair divided = field_pair_create(device, field_def(12, 192, MOST_OUTPUTS), 1);
    field_pair whole = field_pair_create(path_device(), field_def(12, 192, MOST_OUTPUTS), 1);
    float *positions = awkward_positions(&whole, COUNT);
    static float results[2][COUNT * MOST_OUTPUTS];
    const amb_raster raster = {-100, 100, 100, -100, 2, 333, COUNT / 333};
    for (size_t i = 0; i <= COUNT_OF(modes); i++) {
        amb_sample_options options =
            sample_options(i < COUNT_OF(modes) ? modes[i] : AMB_MODE_REACH, false, 0, 1);
        options.reach = 40;
        items = 0;
        assert_ok(amb_field_sample(divided.field, &options, positions, 1000, results[0]));
        assert_int_equal(items, 0);
        assert_ok(amb_field_sample(divided.field, &options, positions, COUNT, results[0]));
        assert_ok(amb_field_sample(whole.field, &options, positions, COUNT, results[1]));
        assert_true(items >= 2);
        assert_memory_equal(results[0], results[1], sizeof results[0]);
        assert_ok(amb_field_sample_raster(divided.field, &options, &raster, results[0]));
        assert_ok(amb_field_sample_raster(whole.field, &options, &raster, results[1]));
        assert_memory_equal(results[0], results[1], sizeof results[0]);
    }
    free(positions);
    field_pair_destroy(&whole);
    field_pair_destroy(&divided);
    amb_device_destroy(device);
}

/* The host cuts a job into blocks of 16,384 positions. */
TEST(a_batch_and_a_raster_of_several_blocks) {
    const uint32_t height = test_is_small() ? 1 : 130;
    field_pair pair = field_pair_create(path_device(), field_def(12, 2688, 19), 8);
    const amb_raster raster = {-1300, 1300, 1300, 1300 - 20 * (float)height, 9, 260, height};
    const uint64_t count = (uint64_t)raster.width * height;
    float *positions = allocate(count, 3 * sizeof(float));
    float *results = allocate(count, sizeof(float));
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t row = i / raster.width;
        positions[3 * i] = -1295 + 10 * (float)(i % raster.width);
        positions[3 * i + 1] = raster.y;
        positions[3 * i + 2] = 1290 - 20 * (float)row;
    }
    const amb_sample_options options = sample_options(AMB_MODE_FAR, false, 0, 0.8f);
    assert_samples(&pair, &options, positions, count);
    assert_ok(amb_field_sample_raster(pair.field, &options, &raster, results));
    assert_results(&pair, &options, positions, count, results);
    free(positions);
    free(results);
    field_pair_destroy(&pair);
}

TEST(bad_options_are_refused) {
    field_pair pair = field_pair_create(path_device(), field_def(2, 100, 1), 6);
    struct {
        amb_sample_options options;
        const char *words;
    } cases[] = {
        {sample_options(6, false, 0, 1), "not a sampling mode"},
        {sample_options(AMB_MODE_NEAR, false, -1.001f, 1), "near weight"},
        {sample_options(AMB_MODE_NEAR, false, NAN, 1), "near weight"},
        {sample_options(AMB_MODE_FAR, false, 0, NAN), "max per cell"},
        {sample_options(AMB_MODE_FAR, false, 0, -9e9f), "max per cell"},
        {sample_options(AMB_MODE_FAR, false, 0, 1), "no channel 1"},
        {sample_options(AMB_MODE_FAR, false, 0, 1), "stride"},
    };
    cases[5].options.channel = 1;
    cases[6].options.position_stride = 14;
    float floats[4] = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(amb_field_sample(pair.field, &cases[i].options, floats, 1, floats + 3),
                       AMB_INVALID_ARGUMENT, cases[i].words);
    }
    assert_refused(amb_field_sample(pair.field, NULL, NULL, 1, floats), AMB_INVALID_ARGUMENT,
                   "`positions` is NULL");
    assert_ok(amb_field_sample(pair.field, NULL, NULL, 0, NULL));
    field_pair_destroy(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_length_around_a_vector_a_group_and_a_span),
        cmocka_unit_test(single_positions_in_every_setting),
        cmocka_unit_test(a_batch_longer_than_a_device_buffer),
        cmocka_unit_test(rasters_give_what_their_pixel_centres_do),
        cmocka_unit_test(pixels_on_cell_edges_fall_alike_on_every_path),
        cmocka_unit_test(a_windows_shares_add_up_to_the_sample),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(the_games_threads_share_large_batches_and_change_no_bit),
        cmocka_unit_test(a_batch_and_a_raster_of_several_blocks),
        cmocka_unit_test(bad_options_are_refused),
    };
    return run_on_every_path(tests, COUNT_OF(tests));
}
