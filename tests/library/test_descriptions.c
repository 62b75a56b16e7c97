/* The calls that describe the library, its statuses and the machine's devices. */
#include "support/check.h"

#include <ambience/device.h>

#include <stdio.h>

TEST(the_version_is_that_of_the_header) {
    char expected[32];
    (void)snprintf(expected, sizeof expected, "%d.%d.%d", AMB_VERSION_MAJOR, AMB_VERSION_MINOR,
                   AMB_VERSION_PATCH);
    assert_string_equal(amb_version(), expected);
}

TEST(each_status_has_its_name) {
    static const char *const names[] = {
        "ok",   "invalid argument", "out of memory", "no device", "device failed", "busy",
        "full", "wrong state",      "stale handle",  "bad data",  "newer version", "unavailable"};
    for (amb_status status = AMB_OK; status <= AMB_UNAVAILABLE; status++) {
        assert_string_equal(amb_status_name(status), names[status]);
    }
    assert_string_equal(amb_status_name(-1), "unknown status");
    assert_string_equal(amb_status_name(AMB_UNAVAILABLE + 1), "unknown status");
}

TEST(a_device_is_described_as_it_describes_itself_once_made) {
    for (uint32_t index = 0; index < amb_device_count(); index++) {
        amb_device_info described;
        assert_ok(amb_device_describe(index, &described, sizeof described));
        assert_int_equal(described.size, sizeof described);
        assert_int_equal(described.index, index);
        assert_int_not_equal(described.kind, AMB_DEVICE_KIND_HOST);
        assert_int_not_equal(described.shape, AMB_KERNEL_SHAPE_AUTO);
        assert_true(described.lanes > 0 && described.compute_units > 0);
        assert_true(described.memory_bytes > 0 && described.max_buffer_bytes > 0);
        assert_true(described.name[0] != '\0' && described.platform[0] != '\0');
        assert_contains(described.version, "OpenCL");

        amb_device_def def;
        amb_device_def_init(&def, sizeof def);
        def.choice = AMB_DEVICE_INDEX;
        def.index = index;
        amb_device *device = NULL;
        amb_device_info made;
        assert_ok(amb_device_create(&def, &device));
        assert_ok(amb_device_get_info(device, &made, sizeof made));
        amb_device_destroy(device);
        assert_string_equal(described.name, made.name);
        assert_int_equal(described.kind, made.kind);
        assert_int_equal(described.shape, made.shape);
        assert_int_equal(described.lanes, made.lanes);

        /* A caller with a shorter struct gets only the bytes that it has. */
        memset(&described, 0xEE, sizeof described);
        assert_ok(amb_device_describe(index, &described, offsetof(amb_device_info, shape)));
        assert_int_equal(described.index, index);
        assert_int_equal((uint32_t)described.shape, 0xEEEEEEEE);
    }
}

TEST(a_device_past_the_last_cannot_be_described) {
    amb_device_info info;
    assert_refused(amb_device_describe(amb_device_count(), &info, sizeof info), AMB_NO_DEVICE,
                   "OpenCL");
    if (amb_device_count() > 0) {
        assert_refused(amb_device_describe(0, NULL, sizeof info), AMB_INVALID_ARGUMENT, "NULL");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_is_that_of_the_header),
        cmocka_unit_test(each_status_has_its_name),
        cmocka_unit_test(a_device_is_described_as_it_describes_itself_once_made),
        cmocka_unit_test(a_device_past_the_last_cannot_be_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
