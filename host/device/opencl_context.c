/* Opening an OpenCL device. */
#include "device/opencl.h"

#include "base/memory.h"
#include "device/lanes.h"

#include <string.h>

static amb_status apply_definition(ambi_compute *compute, const amb_device_def *def) {
    amb_device_info *info = &compute->info;
    cl_bool shares_memory = CL_FALSE;
    AMBI_TRY(AMBI_CL(clGetDeviceInfo, compute->id, CL_DEVICE_HOST_UNIFIED_MEMORY,
                     sizeof shares_memory, &shares_memory, NULL));
    /* Only PoCL is known to take memory of any alignment as it is. Intel's runtime copies such
     * memory instead, far more slowly than staging does. */
    const bool takes_any_memory =
        shares_memory && strcmp(info->platform, "Portable Computing Language") == 0;
    compute->works_in_place = def->transfer == AMB_TRANSFER_AUTO
                                  ? takes_any_memory
                                  : def->transfer == AMB_TRANSFER_IN_PLACE;
    if (def->shape != AMB_KERNEL_SHAPE_AUTO) {
        info->shape = def->shape;
        info->lanes = def->shape == AMB_KERNEL_SHAPE_VECTOR ? ambi_opencl_lanes(info->lanes) : 1;
    }
    if (def->max_buffer_bytes > 0 && def->max_buffer_bytes < info->max_buffer_bytes) {
        info->max_buffer_bytes = def->max_buffer_bytes;
    }
    return AMB_OK;
}

static amb_status create_context(ambi_compute *compute) {
    cl_platform_id platform = NULL;
    AMBI_TRY(AMBI_CL(clGetDeviceInfo, compute->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                     &platform, NULL));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int code = CL_SUCCESS;
    compute->context =
        AMBI_CL_CREATE(code, clCreateContext, properties, 1, &compute->id, NULL, NULL);
    return ambi_opencl_check(code, "clCreateContext");
}

amb_status ambi_compute_open(const amb_device_def *def, int32_t index,
                             const amb_allocator *allocator, ambi_compute **compute) {
    ambi_compute *made = ambi_allocate(allocator, 1, sizeof *made);
    if (made == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    made->allocator = *allocator;
    ambi_mutex_init(&made->lock);
    amb_status status = ambi_opencl_find(index, &made->id, &made->info);
    status = status == AMB_OK ? apply_definition(made, def) : status;
    status = status == AMB_OK ? create_context(made) : status;
    if (status != AMB_OK) {
        ambi_compute_close(made);
        return status;
    }
    *compute = made;
    return AMB_OK;
}

void ambi_compute_close(ambi_compute *compute) {
    if (compute == NULL) {
        return;
    }
    ambi_programs_release(compute);
    AMBI_CL_RELEASE(clReleaseContext, compute->context);
    ambi_mutex_destroy(&compute->lock);
    ambi_release(&compute->allocator, compute);
}

const amb_device_info *ambi_compute_info(const ambi_compute *compute) {
    return &compute->info;
}

bool ambi_compute_works_in_place(const ambi_compute *compute) {
    return compute->works_in_place;
}
