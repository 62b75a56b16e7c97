/* Finding OpenCL devices, on every platform. */
#include "device/opencl.h"

#include "base/sized.h"
#include "device/lanes.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 128 };

typedef struct device_list {
    cl_device_id ids[MAX_DEVICES];
    cl_platform_id platforms[MAX_DEVICES];
    uint32_t count;
} device_list;

/* A platform that has no device, or fails to say, is skipped. */
static amb_status list_devices(device_list *list) {
    list->count = 0;
    AMBI_TRY(ambi_opencl_load());
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (ambi_opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) {
        return AMB_OK; /* the loader's answer when no driver is installed */
    }
    for (cl_uint i = 0; i < platform_count && i < MAX_PLATFORMS; i++) {
        cl_uint found = 0;
        if (list->count == MAX_DEVICES ||
            ambi_opencl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES - list->count,
                                       list->ids + list->count, &found) != CL_SUCCESS) {
            continue;
        }
        for (; found > 0 && list->count < MAX_DEVICES; found--) {
            list->platforms[list->count++] = platforms[i];
        }
    }
    return AMB_OK;
}

static amb_status describe(const device_list *list, uint32_t index, amb_device_info *info) {
    cl_device_id id = list->ids[index];
    cl_device_type type = 0;
    cl_uint native_width = 0;
    char name[1024] = "";
    char version[1024] = "";
    char platform[1024] = "";
    *info = (amb_device_info){.size = sizeof *info, .index = (int32_t)index};
    const struct {
        cl_device_info key;
        size_t size;
        void *value;
    } properties[] = {
        {CL_DEVICE_TYPE, sizeof type, &type},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof native_width, &native_width},
        {CL_DEVICE_NAME, sizeof name, name},
        {CL_DEVICE_VERSION, sizeof version, version},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof info->compute_units, &info->compute_units},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof info->memory_bytes, &info->memory_bytes},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof info->max_buffer_bytes, &info->max_buffer_bytes},
    };
    for (size_t i = 0; i < sizeof properties / sizeof properties[0]; i++) {
        AMBI_TRY(AMBI_CL(clGetDeviceInfo, id, properties[i].key, properties[i].size,
                         properties[i].value, NULL));
    }
    AMBI_TRY(AMBI_CL(clGetPlatformInfo, list->platforms[index], CL_PLATFORM_NAME, sizeof platform,
                     platform, NULL));
    (void)snprintf(info->name, sizeof info->name, "%.127s", name);
    (void)snprintf(info->version, sizeof info->version, "%.127s", version);
    (void)snprintf(info->platform, sizeof info->platform, "%.127s", platform);
    info->kind = (type & CL_DEVICE_TYPE_GPU)   ? AMB_DEVICE_KIND_GPU
                 : (type & CL_DEVICE_TYPE_CPU) ? AMB_DEVICE_KIND_CPU
                                               : AMB_DEVICE_KIND_OTHER;
    info->shape =
        info->kind == AMB_DEVICE_KIND_CPU ? AMB_KERNEL_SHAPE_VECTOR : AMB_KERNEL_SHAPE_SCALAR;
    info->lanes = info->kind == AMB_DEVICE_KIND_CPU ? ambi_opencl_lanes(native_width) : 1;
    return AMB_OK;
}

/* The order of preference: a GPU with its own memory, any other GPU, a CPU, anything else, and last
 * a device that cannot build the kernels. Among equals, the one with more compute units wins. */
static amb_status rank(cl_device_id id, const amb_device_info *info, uint64_t *score) {
    cl_bool shares_memory = CL_FALSE;
    AMBI_TRY(AMBI_CL(clGetDeviceInfo, id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof shares_memory,
                     &shares_memory, NULL));
    cl_bool has_compiler = CL_FALSE;
    AMBI_TRY(AMBI_CL(clGetDeviceInfo, id, CL_DEVICE_COMPILER_AVAILABLE, sizeof has_compiler,
                     &has_compiler, NULL));
    const bool is_too_old = strncmp(info->version, "OpenCL 1.", 9) == 0 && info->version[9] < '2';
    const uint64_t tier = !has_compiler || is_too_old         ? 1
                          : info->kind == AMB_DEVICE_KIND_GPU ? (shares_memory ? 4 : 5)
                          : info->kind == AMB_DEVICE_KIND_CPU ? 3
                                                              : 2;
    *score = tier << 32 | info->compute_units;
    return AMB_OK;
}

static amb_status find_best(const device_list *list, amb_device_info *best) {
    amb_status status = AMBI_FAIL(AMB_NO_DEVICE, "no OpenCL device was found; install a driver for "
                                                 "the GPU, or PoCL for the CPU");
    uint64_t best_score = 0;
    for (uint32_t index = 0; index < list->count; index++) {
        amb_device_info info;
        uint64_t score = 0;
        status = describe(list, index, &info);
        status = status == AMB_OK ? rank(list->ids[index], &info, &score) : status;
        if (score > best_score) {
            best_score = score;
            *best = info;
        }
    }
    return best_score > 0 ? AMB_OK : status;
}

amb_status ambi_opencl_find(int32_t index, cl_device_id *id, amb_device_info *info) {
    device_list list;
    AMBI_TRY(list_devices(&list));
    if (index >= (int32_t)list.count) {
        return AMBI_FAIL(AMB_NO_DEVICE, "there is no OpenCL device %d; this machine has %u", index,
                         list.count);
    }
    AMBI_TRY(index < 0 ? find_best(&list, info) : describe(&list, (uint32_t)index, info));
    *id = list.ids[info->index];
    return AMB_OK;
}

uint32_t amb_device_count(void) {
    device_list list;
    return list_devices(&list) == AMB_OK ? list.count : 0;
}

amb_status amb_device_describe(uint32_t index, amb_device_info *info, uint32_t size) {
    AMBI_REQUIRE(info);
    cl_device_id id = NULL;
    amb_device_info found = {0};
    AMBI_TRY(ambi_opencl_find(index > INT32_MAX ? INT32_MAX : (int32_t)index, &id, &found));
    ambi_sized_give(info, size, &found, sizeof found);
    return AMB_OK;
}
