/* AMB_DEVICE_AUTO chooses between the host and OpenCL by the work in a batch, not by its length. */
#include "support/paths.h"
#include "support/reach_reference.h"

static bool goes_to_opencl(const amb_device *device, const amb_field *field, amb_mode mode,
                           float reach, uint64_t count) {
    float *positions = allocate(count, 3 * sizeof(float));
    float *results = allocate(count, sizeof(float));
    amb_sample_options options = sample_options(mode, false, 0, INFINITY);
    options.reach = reach;
    amb_device_stats before;
    amb_device_stats after;
    assert_ok(amb_device_get_stats(device, &before, sizeof before));
    assert_ok(amb_field_sample(field, &options, positions, count, results));
    assert_ok(amb_device_get_stats(device, &after, sizeof after));
    free(positions);
    free(results);
    return after.kernel_launches > before.kernel_launches;
}

TEST(the_same_positions_go_to_an_opened_device_only_when_they_are_costly) {
    amb_device *device = NULL;
    assert_ok(amb_device_create(NULL, &device));
    assert_ok(amb_device_open(device));
    field_pair pair = field_pair_create(device, field_def(8, 128, 1), 1);
    assert_false(goes_to_opencl(device, pair.field, AMB_MODE_FAR, 0, 16384));
    assert_false(goes_to_opencl(device, pair.field, AMB_MODE_REACH, 32, 16384));

    const reference_terrain hills = reference_hills(&pair.reference, 8, 20, 1);
    assert_ok(amb_field_set_terrain(pair.field, hills.heights, 8, 8, NULL));
    assert_false(goes_to_opencl(device, pair.field, AMB_MODE_REACH, 256, 100));
    assert_true(goes_to_opencl(device, pair.field, AMB_MODE_REACH, 32, 16384));
    free(hills.heights);
    field_pair_destroy(&pair);
    amb_device_destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_positions_go_to_an_opened_device_only_when_they_are_costly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
