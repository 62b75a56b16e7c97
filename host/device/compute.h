/* The thin layer over OpenCL. Nothing outside this folder sees its types or calls it. */
#ifndef AMBIENCE_DEVICE_COMPUTE_H
#define AMBIENCE_DEVICE_COMPUTE_H

#include <ambience/device.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct ambi_compute ambi_compute; /* an open OpenCL device */
typedef struct ambi_queue ambi_queue;     /* runs its commands in order */
typedef struct ambi_buffer ambi_buffer;
typedef struct ambi_marker ambi_marker; /* a place in a queue */

/* The device at `index`, or the best one for -1, with the definition's limits applied. */
amb_status ambi_compute_open(const amb_device_def *def, int32_t index,
                             const amb_allocator *allocator, ambi_compute **compute);
void ambi_compute_close(ambi_compute *compute);
const amb_device_info *ambi_compute_info(const ambi_compute *compute);
bool ambi_compute_works_in_place(const ambi_compute *compute);
void ambi_compute_get_stats(ambi_compute *compute, amb_device_stats *stats);
void ambi_compute_add_time(ambi_compute *compute, double seconds);

/* Every release accepts NULL. A queue finishes its commands first. */
amb_status ambi_queue_create(ambi_compute *compute, ambi_queue **queue);
void ambi_queue_release(ambi_queue *queue);

/* Waits until nothing in the queue touches the host's memory. Returns `status` if that is a
 * failure, and keeps its error text, so it can end any sequence of commands. */
amb_status ambi_queue_finish(ambi_queue *queue, amb_status status);

/* Each starts what is in the queue, without waiting for it. */
amb_status ambi_queue_start(ambi_queue *queue);
amb_status ambi_queue_mark(ambi_queue *queue, ambi_marker **marker);
amb_status ambi_marker_poll(ambi_marker *marker, bool *reached);
void ambi_marker_release(ambi_marker *marker);

typedef enum ambi_buffer_kind {
    AMBI_BUFFER_DEVICE, /* the device's own memory; `host` is NULL */
    AMBI_BUFFER_PINNED, /* host memory that the device can reach at full speed; `host` is NULL */
    AMBI_BUFFER_COPY,   /* the device's own, filled from `host` now */
    AMBI_BUFFER_INPUT,  /* `host` itself, where the device allows, for kernels to read */
    AMBI_BUFFER_OUTPUT  /* the same, to write; ambi_buffer_publish makes the writes visible */
} ambi_buffer_kind;

amb_status ambi_buffer_create(ambi_compute *compute, ambi_buffer_kind kind, const void *host,
                              uint64_t bytes, ambi_buffer **buffer);
void ambi_buffer_release(ambi_buffer *buffer);

/* Waits for the queue. */
amb_status ambi_buffer_publish(ambi_queue *queue, ambi_buffer *buffer, uint64_t bytes);

/* These only queue their work. */
amb_status ambi_buffer_write(ambi_queue *queue, ambi_buffer *buffer, uint64_t offset,
                             uint64_t bytes, const void *from);
amb_status ambi_buffer_read(ambi_queue *queue, ambi_buffer *buffer, uint64_t offset, uint64_t bytes,
                            void *to);

/* Gives the host a pinned buffer's memory until it is unmapped. */
amb_status ambi_buffer_map(ambi_queue *queue, ambi_buffer *buffer, uint64_t bytes, void **memory);
void ambi_buffer_unmap(ambi_queue *queue, ambi_buffer *buffer, void *memory);

typedef struct ambi_argument {
    const void *value; /* for a buffer, the address of its pointer */
    size_t size;
} ambi_argument;

#define AMBI_VALUE(variable) ((ambi_argument){&(variable), sizeof(variable)})
#define AMBI_BUFFER(variable) ((ambi_argument){&(variable), sizeof(void *)})

typedef struct ambi_launch {
    const char *source; /* static; with `defines` it identifies the program */
    const char *kernel;
    char defines[128];
    const ambi_argument *arguments;
    uint32_t argument_count;
    size_t groups;
    size_t group_size;
} ambi_launch;

/* Queues a kernel, building it on first use. A failed build reports the compiler's log. */
amb_status ambi_compute_launch(ambi_compute *compute, ambi_queue *queue, const ambi_launch *launch,
                               ambi_marker **kernel);

/* ambi_queue_finish, and then the outcome of a launch, whose marker it releases and clears. A
 * driver need not report in any other way that a kernel died. */
static inline amb_status ambi_kernel_finish(ambi_queue *queue, ambi_marker **kernel,
                                            amb_status status) {
    bool reached = false;
    status = ambi_queue_finish(queue, status);
    if (status == AMB_OK && *kernel != NULL) {
        status = ambi_marker_poll(*kernel, &reached);
    }
    ambi_marker_release(*kernel);
    *kernel = NULL;
    return status;
}

/* Made from kernels/ at build time. */
extern const char ambi_sample_source[];
extern const char ambi_reach_source[];
extern const char ambi_sweep_source[];

#endif
