/* What the files behind compute.h share. */
#ifndef AMBIENCE_DEVICE_OPENCL_H
#define AMBIENCE_DEVICE_OPENCL_H

#include "base/error.h"
#include "base/os.h"
#include "device/compute.h"
#include "device/opencl_loader.h"

typedef struct ambi_program ambi_program;

struct ambi_compute {
    amb_allocator allocator;
    amb_device_info info;
    bool works_in_place;
    cl_device_id id;
    cl_context context;
    ambi_mutex lock; /* guards the list of programs and the statistics */
    ambi_program *programs;
    amb_device_stats stats;
};

struct ambi_queue {
    ambi_compute *compute;
    cl_command_queue id;
};

const char *ambi_opencl_status_name(cl_int code);

/* Turns the result of a call into a status and an error text. */
amb_status ambi_opencl_check(cl_int code, const char *call);

/* Evaluates to the code that an OpenCL function returns. After a fork the driver's threads are
 * gone and a call could wait for them for ever, so none is made. */
#define AMBI_CL_CODE(function, ...)                                                                \
    (ambi_opencl.is_forked ? CL_DEVICE_NOT_AVAILABLE : ambi_opencl.function(__VA_ARGS__))

/* The same, as a status. */
#define AMBI_CL(function, ...) ambi_opencl_check(AMBI_CL_CODE(function, __VA_ARGS__), #function)

/* Calls an OpenCL function that returns an object, and stores its code in the variable `code`. */
#define AMBI_CL_CREATE(code, function, ...)                                                        \
    ((code) = CL_DEVICE_NOT_AVAILABLE,                                                             \
     ambi_opencl.is_forked ? NULL : ambi_opencl.function(__VA_ARGS__, &(code)))

/* Accepts NULL. A failure leaves nothing that a caller could act on. */
#define AMBI_CL_RELEASE(function, object)                                                          \
    ((object) != NULL ? (void)AMBI_CL_CODE(function, object) : (void)0)

/* Finds and describes the device at `index`, or the best one for -1. */
amb_status ambi_opencl_find(int32_t index, cl_device_id *id, amb_device_info *info);

void ambi_programs_release(ambi_compute *compute);

#endif
