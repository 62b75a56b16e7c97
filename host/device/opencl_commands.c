/* Queues and buffers. Our handles are OpenCL's own, under other names. */
#include "device/opencl.h"

amb_status ambi_queue_create(ambi_compute *compute, ambi_queue **queue) {
    cl_int code = CL_SUCCESS;
    *queue = (ambi_queue *)clCreateCommandQueue(compute->context, compute->id, 0, &code);
    return ambi_opencl_check(code, "clCreateCommandQueue");
}

void ambi_queue_release(ambi_queue *queue) {
    if (queue != NULL) {
        (void)clFinish((cl_command_queue)queue);
        (void)clReleaseCommandQueue((cl_command_queue)queue);
    }
}

amb_status ambi_queue_finish(ambi_queue *queue, amb_status status) {
    const cl_int code = queue != NULL ? clFinish((cl_command_queue)queue) : CL_SUCCESS;
    if (code != CL_SUCCESS) {
        /* A wait that failed for want of memory may leave a kernel writing to the caller's. */
        (void)clFinish((cl_command_queue)queue);
    }
    return status != AMB_OK ? status : ambi_opencl_check(code, "clFinish");
}

amb_status ambi_queue_mark(ambi_queue *queue, ambi_marker **marker) {
    cl_event event = NULL;
    AMBI_TRY(AMBI_CL(clEnqueueMarkerWithWaitList, (cl_command_queue)queue, 0, NULL, &event));
    *marker = (ambi_marker *)event;
    return ambi_queue_start(queue);
}

amb_status ambi_queue_start(ambi_queue *queue) {
    return AMBI_CL(clFlush, (cl_command_queue)queue);
}

amb_status ambi_marker_poll(ambi_marker *marker, bool *reached) {
    cl_int progress = CL_QUEUED;
    AMBI_TRY(AMBI_CL(clGetEventInfo, (cl_event)marker, CL_EVENT_COMMAND_EXECUTION_STATUS,
                     sizeof progress, &progress, NULL));
    *reached = progress == CL_COMPLETE;
    return ambi_opencl_check(progress < 0 ? progress : CL_SUCCESS, "queued work");
}

void ambi_marker_release(ambi_marker *marker) {
    if (marker != NULL) {
        (void)clReleaseEvent((cl_event)marker);
    }
}

amb_status ambi_buffer_create(ambi_compute *compute, ambi_buffer_kind kind, const void *host,
                              uint64_t bytes, ambi_buffer **buffer) {
    static const cl_mem_flags flags[] = {
        [AMBI_BUFFER_DEVICE] = CL_MEM_READ_WRITE,
        [AMBI_BUFFER_PINNED] = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
        [AMBI_BUFFER_COPY] = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
        [AMBI_BUFFER_INPUT] = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
        /* Not write-only: what a kernel leaves alone must keep its value. */
        [AMBI_BUFFER_OUTPUT] = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
    };
    cl_int code = CL_SUCCESS;
    *buffer = (ambi_buffer *)clCreateBuffer(compute->context, flags[kind], (size_t)bytes,
                                            (void *)host, &code);
    return ambi_opencl_check(code, "clCreateBuffer");
}

void ambi_buffer_release(ambi_buffer *buffer) {
    if (buffer != NULL) {
        (void)clReleaseMemObject((cl_mem)buffer);
    }
}

/* It waits, because Mesa's rusticl refuses to unmap what it has not yet mapped. */
static amb_status map(ambi_queue *queue, ambi_buffer *buffer, cl_map_flags flags, uint64_t bytes,
                      void **memory) {
    cl_int code = CL_SUCCESS;
    *memory = clEnqueueMapBuffer((cl_command_queue)queue, (cl_mem)buffer, CL_TRUE, flags, 0,
                                 (size_t)bytes, 0, NULL, NULL, &code);
    return ambi_opencl_check(code, "clEnqueueMapBuffer");
}

/* A driver never frees a buffer that is still mapped, so a failure is worth a second try. */
static cl_int unmap(ambi_queue *queue, ambi_buffer *buffer, void *memory) {
    cl_int code = CL_OUT_OF_RESOURCES;
    for (int tries = 0; tries < 2 && code != CL_SUCCESS; tries++) {
        code =
            clEnqueueUnmapMemObject((cl_command_queue)queue, (cl_mem)buffer, memory, 0, NULL, NULL);
    }
    return code;
}

/* Mapping is what brings a device's writes back to the memory that the buffer lies over. */
amb_status ambi_buffer_publish(ambi_queue *queue, ambi_buffer *buffer, uint64_t bytes) {
    void *memory = NULL;
    AMBI_TRY(map(queue, buffer, CL_MAP_READ, bytes, &memory));
    return ambi_opencl_check(unmap(queue, buffer, memory), "clEnqueueUnmapMemObject");
}

amb_status ambi_buffer_write(ambi_queue *queue, ambi_buffer *buffer, uint64_t offset,
                             uint64_t bytes, const void *from) {
    return AMBI_CL(clEnqueueWriteBuffer, (cl_command_queue)queue, (cl_mem)buffer, CL_FALSE,
                   (size_t)offset, (size_t)bytes, from, 0, NULL, NULL);
}

amb_status ambi_buffer_read(ambi_queue *queue, ambi_buffer *buffer, uint64_t offset, uint64_t bytes,
                            void *to) {
    return AMBI_CL(clEnqueueReadBuffer, (cl_command_queue)queue, (cl_mem)buffer, CL_FALSE,
                   (size_t)offset, (size_t)bytes, to, 0, NULL, NULL);
}

amb_status ambi_buffer_map(ambi_queue *queue, ambi_buffer *buffer, uint64_t bytes, void **memory) {
    return map(queue, buffer, CL_MAP_READ | CL_MAP_WRITE, bytes, memory);
}

void ambi_buffer_unmap(ambi_queue *queue, ambi_buffer *buffer, void *memory) {
    if (memory != NULL) {
        (void)unmap(queue, buffer, memory);
    }
}
