#include <ambience/batch.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"
#include "sampling/stage.h"

#include <inttypes.h>
#include <string.h>

struct amb_batch {
    amb_batch_def def;
    amb_allocator allocator;
    amb_field *field;
    uint32_t outputs; /* room for each position */
    ambi_job job;     /* the last one submitted; its count is 0 if there are no results */

    /* For the host path, which may have to take over at any time. */
    float *positions;
    float *results;

    ambi_compute *compute; /* NULL on the host path */
    ambi_stage stage;
    ambi_mirror values; /* a copy, so that sweeps may go on while the kernel runs */
    ambi_mirror terrain;
    uint64_t moved_first; /* the positions that the device has yet to see */
    uint64_t moved_end;
    ambi_marker *in_flight;
};

static const amb_batch_def defaults = {.capacity = 65536};

void amb_batch_def_init(amb_batch_def *def, uint32_t size) {
    ambi_sized_give(def, size, &defaults, sizeof defaults);
}

static void leave_device(amb_batch *batch) {
    ambi_stage_release(&batch->stage);
    ambi_marker_release(batch->in_flight);
    ambi_buffer_release(batch->values.buffer);
    ambi_buffer_release(batch->terrain.buffer);
    batch->in_flight = NULL;
    batch->values = batch->terrain = (ambi_mirror){0};
    batch->compute = NULL;
}

static amb_status run_on_host(amb_batch *batch) {
    if (batch->results == NULL) {
        batch->results =
            ambi_allocate(&batch->allocator, batch->def.capacity, batch->outputs * sizeof(float));
    }
    if (batch->results == NULL) {
        batch->job.count = 0;
        return AMB_OUT_OF_MEMORY;
    }
    batch->job.results = batch->results;
    const ambi_snapshot *snapshot = ambi_job_hold(&batch->job, batch->field);
    ambi_job_run_on_host(&batch->job, batch->field,
                         ambi_job_values(&batch->job, batch->field, snapshot).items);
    ambi_job_release(&batch->job, snapshot);
    return AMB_OK;
}

/* Ends whatever a failure has left in flight, and lets the host take over if it may. */
static amb_status settle(amb_batch *batch, amb_status status) {
    if (status == AMB_OK) {
        return AMB_OK;
    }
    status = ambi_kernel_finish(batch->stage.queue, &batch->stage.kernel, status);
    if (ambi_device_hands_over(batch->field->device, status)) {
        leave_device(batch);
        return run_on_host(batch);
    }
    ambi_marker_release(batch->in_flight);
    batch->in_flight = NULL;
    batch->job.count = 0;
    batch->moved_first = 0;
    batch->moved_end = batch->def.capacity;
    return status;
}

static amb_status enter_device(amb_batch *batch) {
    const amb_device_info *info = ambi_compute_info(batch->compute);
    const uint64_t capacity = batch->def.capacity;
    if (capacity * (batch->outputs > 3 ? batch->outputs : 3) * sizeof(float) >
        info->max_buffer_bytes) {
        return AMBI_FAIL(AMB_OUT_OF_MEMORY,
                         "a batch of %" PRIu64 " positions does not fit in one buffer of %s",
                         capacity, info->name);
    }
    batch->moved_end = capacity;
    return ambi_stage_create(&batch->stage, batch->compute, capacity, capacity * batch->outputs);
}

static amb_status set_up(amb_batch *batch) {
    batch->positions = ambi_allocate(&batch->allocator, batch->def.capacity, AMBI_POSITION_BYTES);
    if (batch->positions == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    AMBI_TRY(ambi_job_init(&batch->job, batch->field, NULL, true));
    batch->compute = ambi_field_compute(batch->field, AMBI_OPENING_BATCH);
    return batch->compute != NULL ? settle(batch, enter_device(batch)) : run_on_host(batch);
}

amb_status amb_batch_create(const amb_field *field, const amb_batch_def *def, amb_batch **batch) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE(batch);
    amb_batch_def taken = defaults;
    amb_allocator allocator;
    AMBI_TRY(ambi_sized_take(&taken, sizeof taken, def, "amb_batch_def"));
    AMBI_TRY(ambi_allocator_choose(taken.allocator, &allocator));
    if (taken.capacity < 1 || taken.capacity > AMB_MAX_BATCH_CAPACITY) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "a batch's capacity must be 1 to %d, not %u",
                         AMB_MAX_BATCH_CAPACITY, taken.capacity);
    }
    amb_batch *made = ambi_allocate(&allocator, 1, sizeof *made);
    if (made == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    made->def = taken;
    made->allocator = allocator;
    made->field = ambi_field_inner(field);
    made->outputs = taken.for_blend ? (uint32_t)field->settings.grid.channels : 1;
    const amb_status status = set_up(made);
    if (status != AMB_OK) {
        amb_batch_destroy(made);
        return status;
    }
    *batch = made;
    return AMB_OK;
}

void amb_batch_destroy(amb_batch *batch) {
    if (batch == NULL) {
        return;
    }
    leave_device(batch);
    ambi_release(&batch->allocator, batch->positions);
    ambi_release(&batch->allocator, batch->results);
    ambi_release(&batch->allocator, batch);
}

amb_status amb_batch_wait(amb_batch *batch) {
    AMBI_REQUIRE(batch);
    if (batch->in_flight == NULL) {
        return AMB_OK;
    }
    bool reached = false;
    amb_status status = ambi_kernel_finish(batch->stage.queue, &batch->stage.kernel, AMB_OK);
    status = status == AMB_OK ? ambi_marker_poll(batch->in_flight, &reached) : status;
    ambi_marker_release(batch->in_flight);
    batch->in_flight = NULL;
    return settle(batch, status);
}

amb_status amb_batch_poll(amb_batch *batch, amb_bool *done) {
    AMBI_REQUIRE(batch);
    AMBI_REQUIRE(done);
    bool reached = false;
    if (batch->in_flight != NULL) {
        AMBI_TRY(settle(batch, ambi_marker_poll(batch->in_flight, &reached)));
    }
    AMBI_TRY(reached ? amb_batch_wait(batch) : AMB_OK);
    *done = batch->in_flight == NULL;
    return AMB_OK;
}

static amb_status check_idle(amb_batch *batch) {
    amb_bool done = false;
    AMBI_TRY(amb_batch_poll(batch, &done));
    return done ? AMB_OK : AMBI_FAIL(AMB_BUSY, "the batch has work in flight; wait for it first");
}

static amb_status check_range(uint64_t first, uint64_t count, uint64_t limit, const char *what) {
    if (first > limit || count > limit - first) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "%" PRIu64 " positions from %" PRIu64 " on are beyond the batch's %" PRIu64
                         " %s",
                         count, first, limit, what);
    }
    return AMB_OK;
}

amb_status amb_batch_set_positions(amb_batch *batch, uint64_t first, uint64_t count,
                                   const float *positions, uint32_t stride) {
    AMBI_REQUIRE(batch);
    AMBI_REQUIRE_ITEMS(positions, count);
    AMBI_TRY(ambi_check_stride(stride));
    AMBI_TRY(check_range(first, count, batch->def.capacity, "places"));
    AMBI_TRY(check_idle(batch));
    if (count > 0) {
        ambi_pack_positions(batch->positions + first * 3, positions, stride / sizeof(float), count);
        const bool none_moved = batch->moved_first == batch->moved_end;
        batch->moved_first = none_moved || first < batch->moved_first ? first : batch->moved_first;
        batch->moved_end = first + count > batch->moved_end ? first + count : batch->moved_end;
    }
    return AMB_OK;
}

static amb_status start_on_device(amb_batch *batch) {
    ambi_stage *stage = &batch->stage;
    const ambi_job *job = &batch->job;
    const ambi_snapshot *snapshot = ambi_job_hold(&batch->job, batch->field);
    amb_status status =
        ambi_mirror_update(&batch->values, batch->compute, AMBI_BUFFER_COPY,
                           ambi_job_values(job, batch->field, snapshot), snapshot->slot.revision);
    if (status == AMB_OK && job->terrain != NULL) {
        status = ambi_mirror_update(&batch->terrain, batch->compute, AMBI_BUFFER_COPY, job->table,
                                    job->terrain->slot.revision);
    }
    ambi_job_release(&batch->job, snapshot);
    AMBI_TRY(status);

    const uint64_t first = batch->moved_first;
    const uint64_t moved = batch->moved_end - first;
    if (moved > 0 && job->positions != NULL) {
        ambi_pack_positions(stage->positions.on_host + first * 3, job->positions + first * 3, 3,
                            moved);
        AMBI_TRY(ambi_stage_send_positions(stage, first, moved));
        batch->moved_first = batch->moved_end = 0;
    }
    const ambi_job_buffers buffers = {.values = batch->values.buffer,
                                      .table = batch->terrain.buffer,
                                      .positions = stage->positions.on_device,
                                      .results = stage->results.on_device};
    AMBI_TRY(ambi_job_launch(job, batch->compute, stage->queue, buffers, &stage->kernel));
    if (!batch->def.keep_results_on_device) {
        AMBI_TRY(ambi_stage_fetch_results(stage, 0, job->count * job->outputs));
    }
    return ambi_queue_mark(stage->queue, &batch->in_flight);
}

static amb_status submit(amb_batch *batch, const ambi_job *job) {
    AMBI_TRY(check_range(0, job->count, batch->def.capacity, "places"));
    if (job->outputs > batch->outputs) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "sampling every channel needs a batch made with `for_blend`");
    }
    AMBI_TRY(check_idle(batch));
    batch->job = *job;
    if (job->count == 0) {
        return AMB_OK;
    }
    return batch->compute != NULL ? settle(batch, start_on_device(batch)) : run_on_host(batch);
}

amb_status amb_batch_submit(amb_batch *batch, const amb_sample_options *options, uint64_t count) {
    AMBI_REQUIRE(batch);
    ambi_job job;
    AMBI_TRY(ambi_job_init(&job, batch->field, options, true));
    job.positions = batch->positions;
    job.query.stride = 3;
    job.count = count;
    return submit(batch, &job);
}

amb_status amb_batch_submit_raster(amb_batch *batch, const amb_sample_options *options,
                                   const amb_raster *raster) {
    AMBI_REQUIRE(batch);
    AMBI_REQUIRE(raster);
    ambi_job job;
    AMBI_TRY(ambi_job_init(&job, batch->field, options, true));
    AMBI_TRY(ambi_job_set_raster(&job, raster));
    return submit(batch, &job);
}

amb_status amb_batch_get_results(amb_batch *batch, uint64_t first, uint64_t count, float *results) {
    AMBI_REQUIRE(batch);
    AMBI_REQUIRE_ITEMS(results, count);
    AMBI_TRY(amb_batch_wait(batch));
    AMBI_TRY(check_range(first, count, batch->job.count, "sampled ones"));
    if (count == 0) {
        return AMB_OK;
    }
    const uint64_t offset = first * batch->job.outputs;
    const uint64_t floats = count * batch->job.outputs;
    if (batch->compute != NULL && batch->def.keep_results_on_device) {
        const amb_status status = ambi_stage_fetch_results(&batch->stage, offset, floats);
        AMBI_TRY(settle(batch, ambi_queue_finish(batch->stage.queue, status)));
    }
    const float *from = batch->compute != NULL ? batch->stage.results.on_host : batch->results;
    memcpy(results, from + offset, (size_t)floats * sizeof(float));
    return AMB_OK;
}
