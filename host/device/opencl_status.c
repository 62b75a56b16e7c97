#include "device/opencl.h"

#define NAMED(code)                                                                                \
    case code:                                                                                     \
        return #code

const char *ambi_opencl_status_name(cl_int code) {
    switch (code) {
        NAMED(CL_DEVICE_NOT_FOUND);
        NAMED(CL_DEVICE_NOT_AVAILABLE);
        NAMED(CL_COMPILER_NOT_AVAILABLE);
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAMED(CL_OUT_OF_RESOURCES);
        NAMED(CL_OUT_OF_HOST_MEMORY);
        NAMED(CL_BUILD_PROGRAM_FAILURE);
        NAMED(CL_MAP_FAILURE);
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAMED(CL_INVALID_VALUE);
        NAMED(CL_INVALID_DEVICE);
        NAMED(CL_INVALID_CONTEXT);
        NAMED(CL_INVALID_COMMAND_QUEUE);
        NAMED(CL_INVALID_MEM_OBJECT);
        NAMED(CL_INVALID_BUILD_OPTIONS);
        NAMED(CL_INVALID_KERNEL_ARGS);
        NAMED(CL_INVALID_ARG_SIZE);
        NAMED(CL_INVALID_WORK_GROUP_SIZE);
        NAMED(CL_INVALID_OPERATION);
        NAMED(CL_INVALID_BUFFER_SIZE);
    default:
        return "an unusual status";
    }
}

amb_status ambi_opencl_check(cl_int code, const char *call) {
    if (code == CL_SUCCESS) {
        return AMB_OK;
    }
    AMBI_TRY(ambi_compute_check_process());
    return AMBI_FAIL(AMB_DEVICE_FAILED, "OpenCL's %s failed with %s (%d)", call,
                     ambi_opencl_status_name(code), code);
}
