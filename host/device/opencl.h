/* What the files behind compute.h share. */
#ifndef AMBIENCE_DEVICE_OPENCL_H
#define AMBIENCE_DEVICE_OPENCL_H

#include "base/error.h"
#include "base/os.h"
#include "device/compute.h"

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

typedef struct ambi_program ambi_program;

struct ambi_compute {
    amb_allocator allocator;
    amb_device_info info;
    bool works_in_place;
    cl_device_id id;
    cl_context context;
    ambi_mutex lock; /* over the list of programs and the statistics */
    ambi_program *programs;
    amb_device_stats stats;
};

const char *ambi_opencl_status_name(cl_int code);

static inline amb_status ambi_opencl_check(cl_int code, const char *call) {
    return code == CL_SUCCESS ? AMB_OK
                              : AMBI_FAIL(AMB_DEVICE_FAILED, "OpenCL's %s failed with %s (%d)",
                                          call, ambi_opencl_status_name(code), code);
}

/* Calls an OpenCL function that returns its status. */
#define AMBI_CL(function, ...) ambi_opencl_check(function(__VA_ARGS__), #function)

/* Finds and describes the device at `index`, or the best one for -1. */
amb_status ambi_opencl_find(int32_t index, cl_device_id *id, amb_device_info *info);

void ambi_programs_release(ambi_compute *compute);

#endif
