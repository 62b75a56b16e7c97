#include "sampling/stage.h"

#include "base/error.h"

#include <string.h>

static amb_status create_array(ambi_stage_array *array, ambi_compute *compute, ambi_queue *queue,
                               uint64_t bytes) {
    AMBI_TRY(ambi_buffer_create(compute, AMBI_BUFFER_DEVICE, NULL, bytes, &array->on_device));
    AMBI_TRY(ambi_buffer_create(compute, AMBI_BUFFER_PINNED, NULL, bytes, &array->pinned));
    void *memory = NULL;
    AMBI_TRY(ambi_buffer_map(queue, array->pinned, bytes, &memory));
    array->on_host = memory;
    return AMB_OK;
}

amb_status ambi_stage_create(ambi_stage *stage, ambi_compute *compute, uint64_t positions,
                             uint64_t results) {
    *stage = (ambi_stage){0};
    amb_status status = ambi_queue_create(compute, &stage->queue);
    if (status == AMB_OK) {
        status =
            create_array(&stage->positions, compute, stage->queue, positions * AMBI_POSITION_BYTES);
    }
    if (status == AMB_OK) {
        status = create_array(&stage->results, compute, stage->queue, results * sizeof(float));
    }
    if (status != AMB_OK) {
        ambi_stage_release(stage);
    }
    return status;
}

void ambi_stage_release(ambi_stage *stage) {
    ambi_buffer_unmap(stage->queue, stage->positions.pinned, stage->positions.on_host);
    ambi_buffer_unmap(stage->queue, stage->results.pinned, stage->results.on_host);
    ambi_queue_release(stage->queue);
    ambi_marker_release(stage->kernel);
    ambi_buffer_release(stage->positions.on_device);
    ambi_buffer_release(stage->positions.pinned);
    ambi_buffer_release(stage->results.on_device);
    ambi_buffer_release(stage->results.pinned);
    *stage = (ambi_stage){0};
}

amb_status ambi_stage_send_positions(ambi_stage *stage, uint64_t first, uint64_t count) {
    return ambi_buffer_write(stage->queue, stage->positions.on_device, first * AMBI_POSITION_BYTES,
                             count * AMBI_POSITION_BYTES, stage->positions.on_host + first * 3);
}

amb_status ambi_stage_fetch_results(ambi_stage *stage, uint64_t first, uint64_t count) {
    return ambi_buffer_read(stage->queue, stage->results.on_device, first * sizeof(float),
                            count * sizeof(float), stage->results.on_host + first);
}

void ambi_pack_positions(float *packed, const float *positions, size_t stride, uint64_t count) {
    if (stride == 3) {
        memcpy(packed, positions, (size_t)count * AMBI_POSITION_BYTES);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(packed + i * 3, positions + i * stride, AMBI_POSITION_BYTES);
    }
}
