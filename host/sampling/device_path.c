#include "sampling/device_path.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/minmax.h"
#include "sampling/stage.h"

#include <string.h>

/* While the device works on one stage, the host and the bus serve the other. */
enum { STAGES = 2, STAGE_POSITIONS = 1 << 17, STAGE_RESULTS = 1 << 19 };

/* The mirrors that follow the one for each plane. */
enum { INTERLEAVED = AMB_MAX_CHANNELS, ALL_PLANES, TERRAIN, MIRRORS };

struct ambi_device_sampler {
    ambi_queue *queue;         /* for work in place */
    ambi_stage stages[STAGES]; /* for staged work */
    ambi_mirror mirrors[MIRRORS];
};

static amb_status launch_in_place(const ambi_job *part, ambi_compute *compute, ambi_queue *queue,
                                  ambi_job_buffers *buffers, ambi_marker **kernel) {
    if (part->positions != NULL) {
        const uint64_t floats = (part->count - 1) * part->query.stride + 3;
        AMBI_TRY(ambi_buffer_create(compute, AMBI_BUFFER_INPUT, part->positions,
                                    floats * sizeof(float), &buffers->positions));
    }
    const uint64_t bytes = part->count * part->outputs * sizeof(float);
    AMBI_TRY(
        ambi_buffer_create(compute, AMBI_BUFFER_OUTPUT, part->results, bytes, &buffers->results));
    AMBI_TRY(ambi_job_launch(part, compute, queue, *buffers, kernel));
    return ambi_buffer_publish(queue, buffers->results, bytes);
}

static amb_status run_in_place(const ambi_job *job, ambi_device_sampler *sampler,
                               ambi_compute *compute, ambi_job_buffers shared) {
    if (sampler->queue == NULL) {
        AMBI_TRY(ambi_queue_create(compute, &sampler->queue));
    }
    const uint64_t widest = job->outputs > job->query.stride ? job->outputs : job->query.stride;
    const uint64_t fitting = ambi_compute_info(compute)->max_buffer_bytes / sizeof(float) / widest;
    const uint64_t length = ambi_min(fitting > 0 ? fitting : 1, ambi_job_longest_part(job));
    for (uint64_t first = 0; first < job->count; first += length) {
        const ambi_job part = ambi_job_part(job, first, length);
        ambi_job_buffers buffers = shared;
        ambi_marker *kernel = NULL;
        amb_status status = launch_in_place(&part, compute, sampler->queue, &buffers, &kernel);
        status = ambi_kernel_finish(sampler->queue, &kernel, status);
        ambi_buffer_release(buffers.positions);
        ambi_buffer_release(buffers.results);
        AMBI_TRY(status);
    }
    return AMB_OK;
}

static amb_status start_stage(ambi_stage *stage, ambi_job part, ambi_compute *compute,
                              ambi_job_buffers buffers) {
    if (part.positions != NULL) {
        ambi_pack_positions(stage->positions.on_host, part.positions, part.query.stride,
                            part.count);
        part.query.stride = 3;
        AMBI_TRY(ambi_stage_send_positions(stage, 0, part.count));
    }
    buffers.positions = stage->positions.on_device;
    buffers.results = stage->results.on_device;
    AMBI_TRY(ambi_job_launch(&part, compute, stage->queue, buffers, &stage->kernel));
    AMBI_TRY(ambi_stage_fetch_results(stage, 0, part.count * part.outputs));
    return ambi_queue_start(stage->queue);
}

static amb_status run_staged(const ambi_job *job, ambi_device_sampler *sampler,
                             ambi_compute *compute, ambi_job_buffers shared) {
    const uint64_t limit = ambi_compute_info(compute)->max_buffer_bytes;
    const uint64_t positions = ambi_min(STAGE_POSITIONS, limit / AMBI_POSITION_BYTES);
    const uint64_t results = ambi_min(STAGE_RESULTS, limit / sizeof(float));
    for (int i = 0; i < STAGES; i++) {
        if (sampler->stages[i].queue == NULL) {
            AMBI_TRY(ambi_stage_create(&sampler->stages[i], compute, positions, results));
        }
    }
    const uint64_t length =
        ambi_min(ambi_min(positions, results / job->outputs), ambi_job_longest_part(job));
    const uint64_t parts = (job->count + length - 1) / length;
    for (uint64_t turn = 0; turn < parts + STAGES; turn++) {
        ambi_stage *stage = &sampler->stages[turn % STAGES];
        if (turn >= STAGES) {
            const ambi_job done = ambi_job_part(job, (turn - STAGES) * length, length);
            AMBI_TRY(ambi_kernel_finish(stage->queue, &stage->kernel, AMB_OK));
            memcpy(done.results, stage->results.on_host,
                   (size_t)done.count * done.outputs * sizeof(float));
        }
        if (turn < parts) {
            AMBI_TRY(
                start_stage(stage, ambi_job_part(job, turn * length, length), compute, shared));
        }
    }
    return AMB_OK;
}

static amb_status run_with_inputs(const ambi_job *job, amb_field *field, ambi_compute *compute,
                                  const ambi_snapshot *snapshot, ambi_mirror *mixed,
                                  ambi_mirror *table) {
    ambi_device_sampler *sampler = field->sampler;
    const bool in_place = ambi_compute_works_in_place(compute);
    const ambi_buffer_kind kind = in_place ? AMBI_BUFFER_INPUT : AMBI_BUFFER_COPY;
    ambi_mirror *values = job->variant.output == OUTPUT_COMPOSITE ? mixed
                          : job->variant.output == OUTPUT_BLEND   ? &sampler->mirrors[INTERLEAVED]
                          : job->outputs > 1                      ? &sampler->mirrors[ALL_PLANES]
                                                                  : &sampler->mirrors[job->channel];
    AMBI_TRY(ambi_mirror_update(values, compute, kind, ambi_job_values(job, field, snapshot),
                                snapshot->slot.revision));
    if (job->terrain != NULL) {
        table = &sampler->mirrors[TERRAIN];
        AMBI_TRY(ambi_mirror_update(table, compute, AMBI_BUFFER_COPY, job->table,
                                    job->terrain->slot.revision));
    } else if (job->table.items != NULL) {
        AMBI_TRY(ambi_mirror_update(table, compute, AMBI_BUFFER_COPY, job->table, 0));
    }
    const ambi_job_buffers shared = {.values = values->buffer, .table = table->buffer};
    if (in_place) {
        return run_in_place(job, sampler, compute, shared);
    }
    amb_status status = run_staged(job, sampler, compute, shared);
    for (int i = 0; i < STAGES && status != AMB_OK; i++) {
        status = ambi_kernel_finish(sampler->stages[i].queue, &sampler->stages[i].kernel, status);
    }
    return status;
}

static void release_sampler(amb_field *field) {
    ambi_device_sampler *sampler = field->sampler;
    ambi_queue_release(sampler->queue);
    for (int i = 0; i < STAGES; i++) {
        ambi_stage_release(&sampler->stages[i]);
    }
    for (int i = 0; i < MIRRORS; i++) {
        ambi_buffer_release(sampler->mirrors[i].buffer);
    }
    ambi_release(&field->allocator, sampler);
}

amb_status ambi_device_path(const ambi_job *job, amb_field *field, ambi_compute *compute,
                            const ambi_snapshot *snapshot) {
    ambi_mutex_lock(&field->sampling);
    const double start = ambi_os_seconds();
    if (field->sampler == NULL) {
        field->sampler = ambi_allocate(&field->allocator, 1, sizeof *field->sampler);
        field->release_sampler = release_sampler;
    }
    ambi_mirror mixed = {0};
    ambi_mirror table = {0};
    const amb_status status = field->sampler != NULL
                                  ? run_with_inputs(job, field, compute, snapshot, &mixed, &table)
                                  : AMB_OUT_OF_MEMORY;
    ambi_buffer_release(mixed.buffer);
    ambi_buffer_release(table.buffer);
    ambi_compute_add_time(compute, ambi_os_seconds() - start);
    ambi_mutex_unlock(&field->sampling);
    return status;
}
