#include "opencl_faults.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

opencl_faults faults;

static bool fails(const char *name, cl_int *code) {
    if (++faults.calls != faults.failing_call) {
        return false;
    }
    faults.failed_name = name;
    if (code != NULL) {
        *code = CL_OUT_OF_RESOURCES;
    }
    return true;
}

static const char **chosen_source(const char **source) {
    static const char *broken = "__kernel void sample() { no_such_name = 1; }";
    return faults.breaks_source ? &broken : source;
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

#define CALL(name, arguments, ...)                                                                 \
    WRAP(cl_int, name, __VA_ARGS__) {                                                              \
        return fails(#name, NULL) ? CL_OUT_OF_RESOURCES : __real_##name arguments;                 \
    }

#define CREATE(type, name, arguments, ...)                                                         \
    WRAP(type, name, __VA_ARGS__, cl_int *code) {                                                  \
        type made = fails(#name, code) ? NULL : __real_##name arguments;                           \
        faults.live_objects += made != NULL;                                                       \
        return made;                                                                               \
    }

#define RELEASE(name, type)                                                                        \
    WRAP(cl_int, name, type object) {                                                              \
        faults.live_objects--;                                                                     \
        return __real_##name(object);                                                              \
    }

#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event

CALL(clGetPlatformIDs, (room, ids, count), cl_uint room, cl_platform_id *ids, cl_uint *count)
CALL(clGetDeviceIDs, (platform, type, room, ids, count), cl_platform_id platform,
     cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count)
CALL(clGetDeviceInfo, (id, key, size, value, used), cl_device_id id, cl_device_info key,
     size_t size, void *value, size_t *used)
CALL(clGetPlatformInfo, (id, key, size, value, used), cl_platform_id id, cl_platform_info key,
     size_t size, void *value, size_t *used)
CALL(clBuildProgram, (program, count, ids, options, notify, data), cl_program program,
     cl_uint count, const cl_device_id *ids, const char *options, void *notify, void *data)
CALL(clSetKernelArg, (kernel, index, size, value), cl_kernel kernel, cl_uint index, size_t size,
     const void *value)
CALL(clFlush, (queue), cl_command_queue queue)
CALL(clFinish, (queue), cl_command_queue queue)
CALL(clEnqueueReadBuffer, (queue, buffer, wait, offset, size, to, waits, wait_list, event),
     cl_command_queue queue, cl_mem buffer, cl_bool wait, size_t offset, size_t size, void *to,
     EVENTS)
CALL(clEnqueueWriteBuffer, (queue, buffer, wait, offset, size, from, waits, wait_list, event),
     cl_command_queue queue, cl_mem buffer, cl_bool wait, size_t offset, size_t size,
     const void *from, EVENTS)
CALL(clEnqueueUnmapMemObject, (queue, buffer, memory, waits, wait_list, event),
     cl_command_queue queue, cl_mem buffer, void *memory, EVENTS)

CREATE(cl_context, clCreateContext, (properties, count, ids, notify, data, code),
       const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
       void *notify, void *data)
CREATE(cl_command_queue, clCreateCommandQueue, (context, id, properties, code), cl_context context,
       cl_device_id id, cl_command_queue_properties properties)
CREATE(cl_mem, clCreateBuffer, (context, flags, size, host, code), cl_context context,
       cl_mem_flags flags, size_t size, void *host)
CREATE(cl_kernel, clCreateKernel, (program, name, code), cl_program program, const char *name)
CREATE(cl_program, clCreateProgramWithSource,
       (context, count, chosen_source(source), lengths, code), cl_context context, cl_uint count,
       const char **source, const size_t *lengths)

RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseEvent, cl_event)

WRAP(cl_int, clEnqueueMarkerWithWaitList, cl_command_queue queue, EVENTS) {
    if (fails("clEnqueueMarkerWithWaitList", NULL)) {
        return CL_OUT_OF_RESOURCES;
    }
    faults.live_objects++;
    return __real_clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
}

WRAP(cl_int, clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint rank,
     const size_t *offset, const size_t *items, const size_t *group, EVENTS) {
    if (fails("clEnqueueNDRangeKernel", NULL)) {
        return CL_OUT_OF_RESOURCES;
    }
    faults.live_objects++;
    if (faults.kernels_die) {
        return __real_clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    }
    return __real_clEnqueueNDRangeKernel(queue, kernel, rank, offset, items, group, waits,
                                         wait_list, event);
}

WRAP(cl_int, clGetEventInfo, cl_event event, cl_event_info key, size_t size, void *value,
     size_t *used) {
    if (faults.kernels_die) {
        *(cl_int *)value = CL_OUT_OF_RESOURCES;
        return CL_SUCCESS;
    }
    return fails("clGetEventInfo", NULL) ? CL_OUT_OF_RESOURCES
                                         : __real_clGetEventInfo(event, key, size, value, used);
}

WRAP(void *, clEnqueueMapBuffer, cl_command_queue queue, cl_mem buffer, cl_bool wait,
     cl_map_flags flags, size_t offset, size_t size, EVENTS, cl_int *code) {
    return fails("clEnqueueMapBuffer", code)
               ? NULL
               : __real_clEnqueueMapBuffer(queue, buffer, wait, flags, offset, size, waits,
                                           wait_list, event, code);
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
