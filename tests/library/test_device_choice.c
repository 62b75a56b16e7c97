/* Which device runs what. Made-up platforms stand in for the loader where a test lists some. */
#include "support/basics.h"
#include "support/paths.h"

#include "device/opencl_loader.h"

#include <stdio.h>

/* A platform with one device, or with none if its type is 0. */
typedef struct made_up {
    const char *name;
    cl_device_type type;
    cl_uint compute_units;
    cl_bool shares_memory;
} made_up;

static const made_up *platforms; /* NULL for the real ones */
static cl_uint platform_count;

static ambi_opencl_loader real;

static cl_int made_up_clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    if (platforms == NULL) {
        return real.clGetPlatformIDs(room, ids, count);
    }
    for (*count = 0; *count < platform_count; ++*count) {
        ids[*count] = (cl_platform_id)&platforms[*count];
    }
    return CL_SUCCESS;
}

static cl_int made_up_clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room,
                                     cl_device_id *ids, cl_uint *count) {
    if (platforms == NULL) {
        return real.clGetDeviceIDs(id, type, room, ids, count);
    }
    ids[0] = (cl_device_id)id;
    *count = 1;
    return ((const made_up *)id)->type != 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int made_up_clGetDeviceInfo(cl_device_id id, cl_device_info key, size_t size, void *value,
                                      size_t *used) {
    if (platforms == NULL) {
        return real.clGetDeviceInfo(id, key, size, value, used);
    }
    const made_up *device = (const made_up *)id;
    memset(value, 0, size);
    if (key == CL_DEVICE_NAME) {
        (void)snprintf(value, size, "%s", device->name);
    } else if (key == CL_DEVICE_VERSION) {
        (void)snprintf(value, size, "OpenCL 1.%d", strcmp(device->name, "old card") == 0 ? 1 : 2);
    } else if (key == CL_DEVICE_COMPILER_AVAILABLE) {
        *(cl_bool *)value = CL_TRUE;
    } else if (key == CL_DEVICE_TYPE) {
        *(cl_device_type *)value = device->type;
    } else if (key == CL_DEVICE_MAX_COMPUTE_UNITS || key == CL_DEVICE_HOST_UNIFIED_MEMORY) {
        *(cl_uint *)value =
            key == CL_DEVICE_MAX_COMPUTE_UNITS ? device->compute_units : device->shares_memory;
    }
    return CL_SUCCESS;
}

static cl_int made_up_clGetPlatformInfo(cl_platform_id id, cl_platform_info key, size_t size,
                                        void *value, size_t *used) {
    return platforms == NULL ? real.clGetPlatformInfo(id, key, size, value, used) : CL_SUCCESS;
}

static cl_context made_up_clCreateContext(
    const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
    void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *code) {
    *code = CL_SUCCESS;
    return platforms == NULL ? real.clCreateContext(properties, count, ids, notify, data, code)
                             : NULL;
}

static amb_status create(amb_device_choice choice, uint32_t index, uint64_t max_buffer_bytes,
                         amb_device **device) {
    amb_device_def def;
    amb_device_def_init(&def, sizeof def);
    def.choice = choice;
    def.index = index;
    def.max_buffer_bytes = max_buffer_bytes;
    return amb_device_create(&def, device);
}

static amb_device_info describe(amb_device *device) {
    amb_device_info info;
    assert_ok(amb_device_get_info(device, &info, sizeof info));
    return info;
}

static uint64_t launches(amb_device *device) {
    amb_device_stats stats;
    assert_ok(amb_device_get_stats(device, &stats, sizeof stats));
    return stats.kernel_launches;
}

static void sample_origin(const amb_field *field, uint64_t count) {
    float *floats = allocate(count, 4 * sizeof(float));
    floats[4 * count - 1] = 1;
    assert_ok(amb_field_sample(field, NULL, floats, count, floats + 3 * count));
    assert_true(floats[4 * count - 1] == 0);
    free(floats);
}

static const made_up mixed[] = {{"empty", 0, 0, CL_FALSE},
                                {"processor", CL_DEVICE_TYPE_CPU, 128, CL_TRUE},
                                {"integrated", CL_DEVICE_TYPE_GPU, 96, CL_TRUE},
                                {"card", CL_DEVICE_TYPE_GPU, 20, CL_FALSE},
                                {"accelerator", CL_DEVICE_TYPE_ACCELERATOR, 500, CL_FALSE},
                                {"old card", CL_DEVICE_TYPE_GPU, 64, CL_FALSE}};

TEST(a_gpu_is_preferred_and_empty_platforms_are_skipped) {
    static const char *const best[] = {"processor", "integrated", "card", "card", "card"};
    platforms = mixed;
    amb_device *device = NULL;
    for (platform_count = 2; platform_count <= COUNT_OF(mixed); platform_count++) {
        assert_int_equal(amb_device_count(), platform_count - 1);
        assert_ok(create(AMB_DEVICE_OPENCL, 0, 0, &device));
        assert_string_equal(describe(device).name, best[platform_count - 2]);
        assert_int_equal(describe(device).shape,
                         platform_count == 2 ? AMB_KERNEL_SHAPE_VECTOR : AMB_KERNEL_SHAPE_SCALAR);
        amb_device_destroy(device);
    }
    platform_count = COUNT_OF(mixed);
    assert_ok(create(AMB_DEVICE_INDEX, 1, 0, &device));
    assert_string_equal(describe(device).name, "integrated");
    amb_device_destroy(device);
    assert_refused(create(AMB_DEVICE_INDEX, 5, 0, &device), AMB_NO_DEVICE, "has 5");
}

TEST(with_no_device_auto_runs_on_the_host_and_says_why) {
    platforms = mixed;
    platform_count = 1;
    amb_device *device = NULL;
    amb_field *field = NULL;
    assert_refused(create(AMB_DEVICE_OPENCL, 0, 0, &device), AMB_NO_DEVICE, "no OpenCL device");
    assert_ok(amb_device_create(NULL, &device));
    assert_ok(amb_field_create(device, NULL, &field));
    sample_origin(field, 1 << 20);
    assert_int_equal(describe(device).kind, AMB_DEVICE_KIND_HOST);
    const amb_device_info info = describe(device);
    assert_contains(info.notice, "no OpenCL device");
    amb_field_destroy(field);
    amb_device_destroy(device);
}

TEST(auto_starts_opencl_only_for_large_work) {
    platforms = NULL;
    amb_device *device = NULL;
    amb_field *field = NULL;
    assert_ok(amb_device_create(NULL, &device));
    assert_ok(amb_field_create(device, NULL, &field));
    assert_ok(amb_field_sweep(field));
    sample_origin(field, (1 << 20) - 1);
    assert_int_equal(describe(device).kind, AMB_DEVICE_KIND_HOST);
    sample_origin(field, 1 << 20);
    assert_int_equal(launches(device), 1);
    sample_origin(field, 65536);
    assert_int_equal(launches(device), 1);
    sample_origin(field, 65537);
    assert_int_equal(launches(device), 2);
    amb_field_destroy(field);
    amb_device_destroy(device);
}

TEST(a_field_too_large_for_the_device_fails_or_falls_back) {
    platforms = NULL;
    amb_device *device = NULL;
    amb_field *field = NULL;
    assert_ok(create(AMB_DEVICE_OPENCL, 0, 100000, &device));
    assert_refused(amb_field_create(device, NULL, &field), AMB_OUT_OF_MEMORY, "too large");
    amb_device_destroy(device);

    assert_ok(create(AMB_DEVICE_AUTO, 0, 100000, &device));
    assert_ok(amb_field_create(device, NULL, &field));
    sample_origin(field, 1 << 20);
    assert_int_equal(launches(device), 0);
    const amb_device_info info = describe(device);
    assert_contains(info.notice, "too large");
    amb_field_destroy(field);
    amb_device_destroy(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_is_preferred_and_empty_platforms_are_skipped),
        cmocka_unit_test(with_no_device_auto_runs_on_the_host_and_says_why),
        cmocka_unit_test(auto_starts_opencl_only_for_large_work),
        cmocka_unit_test(a_field_too_large_for_the_device_fails_or_falls_back),
    };
    if (ambi_opencl_load() != AMB_OK) {
        return 1;
    }
    real = ambi_opencl;
    ambi_opencl.clGetPlatformIDs = made_up_clGetPlatformIDs;
    ambi_opencl.clGetDeviceIDs = made_up_clGetDeviceIDs;
    ambi_opencl.clGetDeviceInfo = made_up_clGetDeviceInfo;
    ambi_opencl.clGetPlatformInfo = made_up_clGetPlatformInfo;
    ambi_opencl.clCreateContext = made_up_clCreateContext;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
