/* The reach mode on every path, against the worked cases and the reference. */
#include "support/paths.h"
#include "support/reach_reference.h"

#include <ambience/ambience.h>

#include <stdio.h>

static const reference_terrain level = {0};

static amb_sample_options reach_options(float reach, uint32_t channel) {
    amb_sample_options options = sample_options(AMB_MODE_REACH, false, 0.5f, INFINITY);
    options.reach = reach;
    options.channel = channel;
    return options;
}

static float *sample_all(const amb_field *field, amb_sample_options options, const float *positions,
                         uint64_t count) {
    float *results = allocate(count * amb_field_channel_count(field), sizeof(float));
    assert_ok(amb_field_sample(field, &options, positions, count, results));
    return results;
}

static double decibels_between(double a, double b) {
    return a == b ? 0 : fabs(10 * log10(a / b));
}

/* Of `count` errors, 95% are within 1 dB and 99% within 3 dB. */
static void assert_shadow_errors(const float *results, const double *expected, uint64_t count) {
    uint64_t over_1 = 0;
    uint64_t over_3 = 0;
    for (uint64_t i = 0; i < count; i++) {
        over_1 += !(decibels_between(results[i], expected[i]) <= 1);
        over_3 += !(decibels_between(results[i], expected[i]) <= 3);
    }
    assert_in_range(over_1 * 20, 0, count);
    assert_in_range(over_3 * 100, 0, count);
}

TEST(level_ground_is_within_the_error_bound) {
    static const struct {
        uint32_t side;
        float map_size;
        float center;
        float cells; /* of reach */
    } cases[] = {{64, 1000, 0, 16},    {37, 14336, 333.3f, 5.3f}, {1, 50, 0, 128},
                 {9, 7, -20000, 2.5f}, {20, 1e6f, 0, 0.3f},       {70, 500, 0, 128}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        amb_field_def def = field_def(cases[i].side, cases[i].map_size, 3);
        def.center_x = def.center_z = cases[i].center;
        field_pair pair = field_pair_create(path_device(), def, i);
        const uint64_t count = test_amount(cases[i].side < 64 ? 300 : 90);
        const float reach = cases[i].cells * pair.reference.cell_size;
        float *positions = awkward_positions(&pair, count);
        float *one = sample_all(pair.field, reach_options(reach, 2), positions, count);
        float *all =
            sample_all(pair.field, reach_options(reach, AMB_ALL_CHANNELS), positions, count);
        for (uint64_t at = 0; at < count * 3; at++) {
            const reach_expectation wanted = reference_reach(
                &pair.reference, &level, (uint32_t)(at % 3), reach, positions + at / 3 * 3);
            assert_near(all[at], wanted.value, wanted.allowed_error);
            assert_near(at % 3 == 2 ? one[at / 3] : all[at], wanted.value, wanted.allowed_error);
        }
        free(all);
        free(one);
        free(positions);
        field_pair_destroy(&pair);
    }
}

static FILE *open_golden(const char *path) {
    FILE *file = fopen(path, "rb");
    char header[256]; /* a table's first line, or all that precedes a .npy's numbers */
    assert_non_null(file);
    assert_non_null(fgets(header, sizeof header, file));
    return file;
}

static void set_golden_terrain(amb_field *field) {
    enum { SIDE = 48, COUNT = SIDE * SIDE };
    float by_column[COUNT];
    float heights[COUNT];
    FILE *file = open_golden(PROJECT_ROOT "/tests/data/golden/reach/terrain.npy");
    assert_int_equal(fread(by_column, sizeof(float), COUNT, file), COUNT);
    (void)fclose(file);
    for (int i = 0; i < COUNT; i++) {
        heights[i] = by_column[i % SIDE * SIDE + i / SIDE];
    }
    assert_ok(amb_field_set_terrain(field, heights, SIDE, SIDE, NULL));
}

TEST(the_worked_cases) {
    amb_field_def def = field_def(32, 1000, 1);
    def.spread = true;
    amb_field *field = NULL;
    assert_ok(amb_field_create(path_device(), &def, &field));
    char line[256];
    FILE *file = open_golden(PROJECT_ROOT "/tests/data/golden/reach/emitters.csv");
    while (fgets(line, sizeof line, file) != NULL) {
        amb_deposit deposit = {.x = strtof(line, NULL)};
        deposit.z = strtof(strchr(line, ',') + 1, NULL);
        deposit.amount = strtof(strrchr(line, ',') + 1, NULL);
        assert_ok(amb_field_deposit(field, &deposit, strstr(line, "forest") != NULL));
    }
    (void)fclose(file);
    assert_ok(amb_field_sweep(field));

    enum { ROWS = 120, FLAT = 0, HILLS, UNBLOCKED };
    float positions[ROWS][3];
    double expected[3][ROWS];
    file = open_golden(PROJECT_ROOT "/tests/data/golden/reach/samples.csv");
    for (int row = 0; row < ROWS; row++) {
        assert_non_null(fgets(line, sizeof line, file));
        for (int axis = 0; axis < 3; axis++) {
            positions[row][axis] = strtof(strtok(axis == 0 ? line : NULL, ","), NULL);
        }
        for (int column = 0; column < 3; column++) {
            expected[column][row] = strtod(strtok(NULL, ","), NULL);
        }
    }
    (void)fclose(file);
    const uint64_t count = test_is_small() ? 10 : ROWS;
    float *flat = sample_all(field, reach_options(400, 0), positions[0], count);
    set_golden_terrain(field);
    float *hills = sample_all(field, reach_options(400, 0), positions[0], count);
    for (uint64_t row = 0; row < count; row++) {
        assert_near(flat[row], expected[FLAT][row], 1e-4 * expected[FLAT][row] + 1e-6);
        assert_true(hills[row] <= expected[UNBLOCKED][row] * (1 + 1e-4) + 1e-6);
    }
    assert_shadow_errors(hills, expected[HILLS], count);
    free(hills);
    free(flat);
    amb_field_destroy(field);
}

/* A 1 km map with a few scattered sources in each of three channels, so that single paths decide.
 */
static field_pair scattered_sources(amb_device *device, uint32_t sources) {
    field_pair pair = field_pair_create(device, field_def(40, 1000, 3), 5);
    const uint32_t count = (uint32_t)reference_value_count(&pair.reference);
    memset(pair.reference.values, 0, count * sizeof(float));
    for (uint32_t i = 0; i < 3 * sources; i++) {
        pair.reference.values[random_below(&pair.random, count)] =
            random_between(&pair.random, 1, 2);
    }
    assert_ok(amb_field_set_values(pair.field, AMB_ALL_CHANNELS, pair.reference.values, count));
    return pair;
}

static reference_terrain add_hills(field_pair *pair, uint32_t side, double relief) {
    const reference_terrain hills = reference_hills(&pair->reference, side, relief, side);
    assert_ok(amb_field_set_terrain(pair->field, hills.heights, side, side, NULL));
    return hills;
}

static float *walkers(field_pair *pair, uint64_t count) {
    float *positions = allocate(count * 3, sizeof(float));
    for (uint64_t i = 0; i < count * 3; i++) {
        positions[i] = i % 3 == 1 ? 1.7f : random_between(&pair->random, -550, 550);
    }
    return positions;
}

TEST(shadows_are_close_to_512_steps_and_to_the_host) {
    static const uint32_t sides[] = {24, 80, 300};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        field_pair pair = scattered_sources(path_device(), 12);
        field_pair on_host = scattered_sources(NULL, 12);
        const reference_terrain hills = add_hills(&pair, sides[i], 60);
        assert_ok(
            amb_field_set_terrain(on_host.field, hills.heights, sides[i], sides[i], &hills.extent));
        const uint64_t count = test_amount(200);
        const float reach = 250 + 150 * (float)i;
        const amb_sample_options options = reach_options(reach, AMB_ALL_CHANNELS);
        float *positions = walkers(&pair, count);
        float *results = sample_all(pair.field, options, positions, count);
        float *from_host = sample_all(on_host.field, options, positions, count);
        double *expected = allocate(count * 3, sizeof(double));
        uint64_t shadowed = 0;
        for (uint64_t at = 0; at < count * 3; at++) {
            const reach_expectation wanted = reference_reach(
                &pair.reference, &hills, (uint32_t)(at % 3), reach, positions + at / 3 * 3);
            expected[at] = wanted.value;
            shadowed += wanted.value < wanted.unblocked / 2;
            assert_true(results[at] <= wanted.unblocked + wanted.allowed_error);
            assert_near(results[at], from_host[at], 0.01 * from_host[at] + 1e-9);
        }
        assert_true(shadowed > count / 2);
        assert_shadow_errors(results, expected, count * 3);
        free(expected);
        free(from_host);
        free(results);
        free(positions);
        free(hills.heights);
        field_pair_destroy(&on_host);
        field_pair_destroy(&pair);
    }
}

TEST(a_walk_over_hills_has_no_jumps) {
    field_pair pair = scattered_sources(path_device(), 6);
    const reference_terrain hills = add_hills(&pair, 80, 40);
    const uint64_t count = test_is_small() ? 20 : 2000;
    float *positions = allocate(count * 3, sizeof(float));
    for (uint64_t i = 0; i < count; i++) {
        const float metres = (float)i * pair.reference.cell_size / 100;
        memcpy(positions + 3 * i, (float[]){0.8f * metres - 200, 1.7f, 0.6f * metres - 150}, 12);
    }
    float *results = sample_all(pair.field, reach_options(500, 1), positions, count);
    double before = reference_reach(&pair.reference, &hills, 1, 500, positions).value;
    for (uint64_t i = 1; i < count; i++) {
        const double now =
            reference_reach(&pair.reference, &hills, 1, 500, positions + 3 * i).value;
        assert_true(now > 0);
        assert_true(decibels_between(results[i], results[i - 1]) <=
                    decibels_between(now, before) + 0.5);
        before = now;
    }
    free(results);
    free(positions);
    free(hills.heights);
    field_pair_destroy(&pair);
}

TEST(a_plateau_changes_nothing_and_heights_may_be_the_worlds) {
    field_pair pair = field_pair_create(path_device(), field_def(12, 300, 3), 1);
    const uint64_t count = test_amount(90);
    float *positions = awkward_positions(&pair, count);
    const float plateau[] = {1024, 1024, 1024, 1024, 1024, 1024};
    assert_ok(amb_field_set_terrain(pair.field, plateau, 3, 2, NULL));
    amb_sample_options options = reach_options(100, 0);
    float *results = sample_all(pair.field, options, positions, count);
    for (uint64_t i = 0; i < count; i++) {
        const reach_expectation wanted =
            reference_reach(&pair.reference, &level, 0, 100, positions + 3 * i);
        assert_near(results[i], wanted.value, wanted.allowed_error);
    }
    float above = 0;
    float in_world = 0;
    assert_ok(amb_field_sample(pair.field, &options, (float[]){5, 30, 9}, 1, &above));
    options.world_height = true;
    assert_ok(amb_field_sample(pair.field, &options, (float[]){5, 1054, 9}, 1, &in_world));
    assert_true(above != 0 && in_world == above);
    free(results);
    free(positions);
    field_pair_destroy(&pair);
}

enum { WIDTH = 7, HEIGHT = 3, PIXELS = WIDTH * HEIGHT };
static const amb_raster raster = {-700, 300, 700, -300, 1.7f, WIDTH, HEIGHT};

TEST(rasters_and_batches_give_the_same_samples_and_follow_the_terrain) {
    field_pair pair = scattered_sources(path_device(), 40);
    float positions[PIXELS][3];
    for (int i = 0; i < PIXELS; i++) {
        const int row = i / WIDTH;
        memcpy(positions[i],
               (float[]){(float)(i % WIDTH * 200 - 600), 1.7f, (float)(200 - row * 200)},
               sizeof positions[i]);
    }
    amb_batch *batch = NULL;
    const amb_batch_def def = {.size = sizeof def, .capacity = PIXELS, .for_blend = true};
    assert_ok(amb_batch_create(pair.field, &def, &batch));
    assert_ok(amb_batch_set_positions(batch, 0, PIXELS, positions[0], 12));
    const amb_sample_options options = reach_options(150, AMB_ALL_CHANNELS);
    float former[PIXELS * 3] = {0};
    for (uint32_t side = 20; side < 23; side++) {
        free(add_hills(&pair, side, 60).heights);
        float *wanted = sample_all(pair.field, options, positions[0], PIXELS);
        assert_memory_not_equal(wanted, former, sizeof former);
        assert_ok(amb_field_sample_raster(pair.field, &options, &raster, former));
        assert_memory_equal(former, wanted, sizeof former);
        assert_ok(amb_batch_submit(batch, &options, PIXELS));
        assert_ok(amb_batch_get_results(batch, 0, PIXELS, former));
        assert_memory_equal(former, wanted, sizeof former);
        free(wanted);
    }
    amb_batch_destroy(batch);
    field_pair_destroy(&pair);
}

TEST(textures_colour_the_samples) {
    field_pair pair = scattered_sources(path_device(), 100);
    const amb_sample_options options = reach_options(150, 1);
    float samples[PIXELS];
    amb_color greys[PIXELS];
    amb_color mixed[PIXELS];
    amb_texture_style style;
    amb_texture_style_init(&style, sizeof style);
    assert_ok(amb_field_sample_raster(pair.field, &options, &raster, samples));
    assert_ok(amb_field_fill_texture(pair.field, &options, &raster, &style, greys));
    style.layers = (const amb_texture_layer[]){{{9, 9, 9, 0}, 0}, {{0, 200, 0, 0}, 1}, {{0}, 0}};
    style.layer_count = 3;
    assert_ok(amb_field_fill_texture(pair.field, &options, &raster, &style, mixed));
    for (int i = 0; i < PIXELS; i++) {
        const bool is_on_map = i % WIDTH > 0 && i % WIDTH < WIDTH - 1;
        const double share = is_on_map ? fminf(samples[i], 1) : 0;
        assert_near(greys[i].r, 255 * share, 0.51);
        assert_near(mixed[i].g, 200 * share, 0.51);
        assert_true(mixed[i].r == 0 && mixed[i].a == 255 * is_on_map && greys[i].a == mixed[i].a);
    }
    field_pair_destroy(&pair);
}

TEST(the_listed_cells_add_up_to_the_sample) {
    field_pair pair = scattered_sources(path_device(), 100);
    free(add_hills(&pair, 50, 40).heights);
    const amb_sample_options options = reach_options(200, 0);
    const float position[] = {-430, 1.7f, 120};
    amb_reach_cell cells[250];
    uint64_t count = 0;
    assert_refused(amb_field_get_reach(pair.field, &options, position, cells, 5, &count), AMB_FULL,
                   "room for 5");
    assert_in_range(count, 100, COUNT_OF(cells));
    assert_ok(amb_field_get_reach(pair.field, &options, position, cells, count, &count));
    double sum = 0;
    for (uint64_t i = 0; i < count; i++) {
        sum += pair.reference.values[cells[i].cell] * cells[i].weight * cells[i].transmission;
    }
    float sample = 0;
    assert_ok(amb_field_sample(pair.field, &options, position, 1, &sample));
    assert_true(sum > 0);
    assert_near(sample, sum, 1e-3 * sum);
    field_pair_destroy(&pair);
}

TEST(a_reach_outside_its_limits_is_refused) {
    field_pair pair = field_pair_create(path_device(), field_def(4, 40, 1), 1);
    static const float wrong[] = {0, -1, 1280.1f, NAN, INFINITY};
    float result = 0;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        const amb_sample_options options = reach_options(wrong[i], 0);
        assert_refused(amb_field_sample(pair.field, &options, (float[3]){0}, 1, &result),
                       AMB_INVALID_ARGUMENT, "128 cells, which is 1280 m");
    }
    const amb_sample_options tiny = reach_options(1e-30f, 0);
    assert_ok(amb_field_sample(pair.field, &tiny, (float[]){5, 2, 5}, 1, &result));
    assert_true(result == pair.reference.values[10]);
    field_pair_destroy(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_ground_is_within_the_error_bound),
        cmocka_unit_test(the_worked_cases),
        cmocka_unit_test(shadows_are_close_to_512_steps_and_to_the_host),
        cmocka_unit_test(a_walk_over_hills_has_no_jumps),
        cmocka_unit_test(a_plateau_changes_nothing_and_heights_may_be_the_worlds),
        cmocka_unit_test(rasters_and_batches_give_the_same_samples_and_follow_the_terrain),
        cmocka_unit_test(textures_colour_the_samples),
        cmocka_unit_test(the_listed_cells_add_up_to_the_sample),
        cmocka_unit_test(a_reach_outside_its_limits_is_refused),
    };
    return run_on_every_path(tests, COUNT_OF(tests));
}
