/* Giving a job to the sampling kernel. */
#ifndef AMBIENCE_SAMPLING_LAUNCH_H
#define AMBIENCE_SAMPLING_LAUNCH_H

#include "sampling/job.h"

/* A buffer of values that is kept until they change. */
typedef struct ambi_mirror {
    ambi_buffer *buffer;
    ambi_floats values;
    uint64_t revision;
} ambi_mirror;

amb_status ambi_mirror_update(ambi_mirror *mirror, ambi_compute *compute, ambi_buffer_kind kind,
                              ambi_floats values, uint64_t revision);

/* `table` and `positions` may be NULL where the job has none. */
typedef struct ambi_job_buffers {
    ambi_buffer *values;
    ambi_buffer *table;
    ambi_buffer *positions;
    ambi_buffer *results;
    ambi_offsets offsets;
} ambi_job_buffers;

/* Queues the kernel for a job of at most AMBI_LONGEST_PART positions. */
amb_status ambi_job_launch(const ambi_job *job, ambi_compute *compute, ambi_queue *queue,
                           ambi_job_buffers buffers, ambi_marker **kernel);

#endif
