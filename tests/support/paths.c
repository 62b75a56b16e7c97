#include "support/paths.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const struct {
    const char *name;
    amb_device_def def;
} paths[] = {
    {"host, widest vectors", {.choice = AMB_DEVICE_HOST}},
    {"host, eight lanes", {.choice = AMB_DEVICE_HOST, .max_host_lanes = 8}},
    {"host, four lanes", {.choice = AMB_DEVICE_HOST, .max_host_lanes = 4}},
    {"opencl, widest vectors, in place",
     {.choice = AMB_DEVICE_OPENCL,
      .shape = AMB_KERNEL_SHAPE_VECTOR,
      .transfer = AMB_TRANSFER_IN_PLACE}},
    {"opencl, scalar shape, staged",
     {.choice = AMB_DEVICE_OPENCL,
      .shape = AMB_KERNEL_SHAPE_SCALAR,
      .transfer = AMB_TRANSFER_STAGED}},
};

static size_t current_path;
static amb_device *current_device;

amb_device_def path_definition(void) {
    amb_device_def def = paths[current_path].def;
    def.size = sizeof def;
    /* Smaller stages, since Oclgrind's time goes with the bytes that it tracks. */
    def.max_buffer_bytes = test_is_small() && def.transfer == AMB_TRANSFER_STAGED ? 640 << 10 : 0;
    return def;
}

amb_device *path_device(void) {
    if (current_device == NULL) {
        const amb_device_def def = path_definition();
        assert_ok(amb_device_create(&def, &current_device));
    }
    return current_device;
}

int run_on_every_path(const struct CMUnitTest *tests, size_t count) {
    const char *wanted = getenv("AMBIENCE_TEST_PATHS");
    int failures = 0;
    int runs = 0;
    for (current_path = 0; current_path < COUNT_OF(paths); current_path++) {
        const char *name = paths[current_path].name;
        if (wanted == NULL || strstr(name, wanted) != NULL) {
            print_message("On the path: %s\n", name);
            failures += _cmocka_run_group_tests(name, tests, count, NULL, NULL);
            amb_device_destroy(current_device);
            current_device = NULL;
            runs++;
        }
    }
    return failures > 0 || runs == 0;
}

bool test_is_small(void) {
    return getenv("AMBIENCE_TEST_SMALL") != NULL;
}

uint64_t test_amount(uint64_t usual) {
    return test_is_small() ? usual / 30 + 1 : getenv("AMBIENCE_TEST_FULL") ? usual * 50 : usual;
}

amb_field_def field_def(uint32_t side, float map_size, uint32_t channels) {
    static char names[AMB_MAX_CHANNELS][8];
    static const char *pointers[AMB_MAX_CHANNELS];
    for (int i = 0; i < AMB_MAX_CHANNELS; i++) {
        (void)snprintf(names[i], sizeof names[i], "c%d", i);
        pointers[i] = names[i];
    }
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    def.cells_per_side = side;
    def.map_size = map_size;
    def.channel_count = channels;
    def.channel_names = pointers;
    return def;
}

amb_field_info info_of(const amb_field *field) {
    amb_field_info info;
    assert_ok(amb_field_get_info(field, &info, sizeof info));
    return info;
}

float value_at(const amb_field *field, uint32_t channel, uint32_t cell) {
    const uint64_t count = (uint64_t)info_of(field).cells_per_side * info_of(field).cells_per_side;
    float *plane = allocate(count, sizeof(float));
    assert_ok(amb_field_get_values(field, channel, plane, count));
    const float value = plane[cell];
    free(plane);
    return value;
}

static float awkward_value(random_stream *random) {
    switch (random_below(random, 40)) {
    case 0:
        return random_between(random, -1e4f, 1e4f);
    case 1:
    case 2:
        return random_between(random, -3, 0);
    default:
        return random_below(random, 3) == 0 ? 0 : random_between(random, 0, 3);
    }
}

field_pair field_pair_create(amb_device *device, amb_field_def def, uint64_t seed) {
    field_pair pair = {.random = {seed}};
    assert_ok(amb_field_create(device, &def, &pair.field));
    reference_init(&pair.reference, &def);
    const uint64_t count = reference_value_count(&pair.reference);
    for (uint64_t i = 0; i < count; i++) {
        pair.reference.values[i] = awkward_value(&pair.random);
    }
    assert_ok(amb_field_set_values(pair.field, AMB_ALL_CHANNELS, pair.reference.values, count));
    return pair;
}

void field_pair_destroy(field_pair *pair) {
    amb_field_destroy(pair->field);
    reference_free(&pair->reference);
}

amb_sample_options sample_options(amb_mode mode, bool smooth, float near_weight, float cap) {
    amb_sample_options options;
    amb_sample_options_init(&options, sizeof options);
    options.mode = mode;
    options.smooth = smooth;
    options.near_weight = near_weight;
    options.max_per_cell = cap;
    return options;
}

static float awkward_coordinate(field_pair *pair, float origin) {
    random_stream *random = &pair->random;
    const int side = pair->reference.side;
    const int beside_border = (int)random_below(random, 9) - 4;
    const uint32_t zone = random_below(random, 4);
    const int cell = zone == 0   ? beside_border
                     : zone == 1 ? side + beside_border
                                 : (int)random_below(random, (uint32_t)side);
    const float edge = reference_line(&pair->reference, origin, cell);
    const float centre = reference_line(&pair->reference, origin, cell + 0.5);
    /* A denormal may count as 0, so steps beside 0 stay clear of them. */
    const float step = fmaxf(nextafterf(fabsf(edge), INFINITY) - fabsf(edge), 1e-30f);
    const float choices[] = {edge, edge - step, edge + step, centre,
                             centre + random_between(random, -12, 12)};
    const uint32_t choice = random_below(random, 9);
    return choice < COUNT_OF(choices) ? choices[choice]
                                      : edge + random_unit(random) * pair->reference.cell_size;
}

float *awkward_positions(field_pair *pair, uint64_t count) {
    static const float extremes[] = {NAN,  INFINITY, -INFINITY, 3e38f, -1000000064.0f,
                                     1e9f, -1e9f,    -0.0f,     1e7f,  __builtin_nansf("")};
    float *positions = allocate(count * 3, sizeof(float));
    const uint64_t run = count > 1000 ? 200 : 32;
    bool stays_on_map = false;
    for (uint64_t index = 0; index < count; index++) {
        float *at = positions + 3 * index;
        at[0] = awkward_coordinate(pair, pair->reference.west);
        at[1] = random_below(&pair->random, 3) == 0
                    ? 0
                    : powf(10, random_between(&pair->random, -2, 6)) - 1;
        at[2] = awkward_coordinate(pair, pair->reference.south);
        /* The fast kernels take only whole vectors of positions on the map, so half the runs of
         * positions stay on it. */
        if (index % run == 0) {
            stays_on_map = random_below(&pair->random, 2) == 0;
        }
        if (stays_on_map) {
            while (amb_field_cell_at(pair->field, at[0], at[2]) < 0) {
                at[0] = awkward_coordinate(pair, pair->reference.west);
                at[2] = awkward_coordinate(pair, pair->reference.south);
            }
            at[1] = random_below(&pair->random, 50) == 0 ? -1e9f : at[1];
        } else if (random_below(&pair->random, 25) == 0) {
            const float extreme = extremes[random_below(&pair->random, COUNT_OF(extremes))];
            at[random_below(&pair->random, 3)] = extreme;
        }
    }
    return positions;
}

void assert_results(const field_pair *pair, const amb_sample_options *options,
                    const float *positions, uint64_t count, const float *results) {
    uint64_t where = 0;
    const double worst =
        reference_worst_error(&pair->reference, options, positions, count, 1, results, &where);
    if (worst > 1) {
        const float *at = positions + where * (options->position_stride / 4);
        fail_now("%.3g times the allowed error at position %" PRIu64 " of %" PRIu64
                 " (%.9g, %.9g, %.9g): grid %d, cell %g, mode %d, smooth %d, weight %g, cap %g",
                 worst, where, count, at[0], at[1], at[2], pair->reference.side,
                 pair->reference.cell_size, options->mode, options->smooth, options->near_weight,
                 options->max_per_cell);
    }
}

void assert_samples(const field_pair *pair, const amb_sample_options *options,
                    const float *positions, uint64_t count) {
    enum { GUARD = 16 };
    const uint64_t length =
        count * (options->mode == AMB_MODE_BLEND ? (uint64_t)pair->reference.channels : 1);
    /* One float in, so that nothing may count on more than a float's alignment. */
    float *memory = allocate(1 + length + GUARD, sizeof(float));
    for (uint64_t i = 0; i < 1 + length + GUARD; i++) {
        memory[i] = NAN;
    }
    assert_ok(amb_field_sample(pair->field, options, positions, count, memory + 1));
    assert_results(pair, options, positions, count, memory + 1);
    assert_true(isnan(memory[0]));
    for (uint64_t i = 0; i < GUARD; i++) {
        assert_true(isnan(memory[1 + length + i]));
    }
    free(memory);
}
