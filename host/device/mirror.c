#include "device/mirror.h"

#include "base/error.h"
#include "base/minmax.h"

#include <assert.h>

void ambi_mirror_init(ambi_mirror *mirror) {
    *mirror = (ambi_mirror){0};
    ambi_mutex_init(&mirror->lock);
}

void ambi_mirror_destroy(ambi_mirror *mirror) {
    ambi_mirror_drop(mirror);
    ambi_mutex_destroy(&mirror->lock);
}

void ambi_mirror_mark_stale(ambi_mirror *mirror, size_t first, size_t end) {
    assert(first < end);
    const bool was_current = mirror->stale_end == 0;
    mirror->stale_first = was_current ? first : (size_t)ambi_min(first, mirror->stale_first);
    mirror->stale_end = (size_t)ambi_max(end, mirror->stale_end);
}

static void end_transfers(ambi_mirror *mirror, bool succeeded) {
    ambi_marker_release(mirror->transfers);
    mirror->transfers = NULL;
    if (!succeeded) {
        ambi_mirror_mark_stale(mirror, 0, SIZE_MAX);
    }
}

static amb_status follow_transfers(ambi_mirror *mirror, ambi_queue *queue) {
    bool are_done = false;
    const amb_status status = ambi_marker_poll(mirror->transfers, &are_done);
    if (status == AMB_OK && !are_done) {
        return ambi_queue_follow(queue, mirror->transfers);
    }
    end_transfers(mirror, are_done || ambi_marker_wait(mirror->transfers));
    return status;
}

static amb_status update(const ambi_mirrored *source, ambi_compute *compute, ambi_queue *queue) {
    assert(source->first + source->count <= source->length);
    ambi_mirror *mirror = source->mirror;
    if (mirror->buffer == NULL) {
        mirror->is_in_place = ambi_compute_works_in_place(compute);
        AMBI_TRY(ambi_buffer_create(compute,
                                    mirror->is_in_place ? AMBI_BUFFER_INPUT : AMBI_BUFFER_DEVICE,
                                    mirror->is_in_place ? source->array : NULL,
                                    source->length * sizeof(float), &mirror->buffer));
        ambi_mirror_mark_stale(mirror, 0, SIZE_MAX);
    }
    AMBI_TRY(mirror->transfers != NULL ? follow_transfers(mirror, queue) : AMB_OK);
    if (mirror->stale_end > 0 && !mirror->is_in_place) {
        const size_t first = mirror->stale_first;
        const uint64_t count = ambi_min(mirror->stale_end, source->length) - first;
        AMBI_TRY(ambi_buffer_write(queue, mirror->buffer, first * sizeof(float),
                                   count * sizeof(float), source->array + first));
        AMBI_TRY(ambi_queue_mark(queue, &mirror->transfers));
        mirror->stale_end = 0;
    }
    return AMB_OK;
}

/* After a failure a transfer may have no marker, so it must end before the reader leaves. */
static amb_status unlock(ambi_mirror *mirror, ambi_queue *queue, amb_status status) {
    if (status != AMB_OK) {
        (void)ambi_queue_finish(queue, status);
    }
    ambi_mutex_unlock(&mirror->lock);
    return status;
}

amb_status ambi_mirror_use(const ambi_mirrored *source, ambi_compute *compute, ambi_queue *queue,
                           ambi_buffer **buffer) {
    ambi_mutex_lock(&source->mirror->lock);
    const amb_status status = update(source, compute, queue);
    *buffer = source->mirror->buffer;
    return unlock(source->mirror, queue, status);
}

static amb_status copy(const ambi_mirrored *source, ambi_compute *compute, ambi_queue *queue,
                       ambi_buffer *to) {
    AMBI_TRY(update(source, compute, queue));
    AMBI_TRY(ambi_buffer_copy(queue, source->mirror->buffer, source->first * sizeof(float),
                              source->count * sizeof(float), to));
    return ambi_queue_mark(queue, &source->mirror->transfers);
}

amb_status ambi_mirror_copy(const ambi_mirrored *source, ambi_compute *compute, ambi_queue *queue,
                            ambi_buffer *to) {
    ambi_mutex_lock(&source->mirror->lock);
    return unlock(source->mirror, queue, copy(source, compute, queue, to));
}

void ambi_mirror_drop(ambi_mirror *mirror) {
    ambi_buffer_release(ambi_mirror_begin_change(mirror));
    mirror->buffer = NULL;
}

ambi_buffer *ambi_mirror_begin_change(ambi_mirror *mirror) {
    if (mirror->transfers != NULL) {
        end_transfers(mirror, ambi_marker_wait(mirror->transfers));
    }
    /* A driver may cache the memory under a buffer, so OpenCL forbids changing it directly. */
    if (mirror->is_in_place) {
        ambi_buffer_release(mirror->buffer);
        mirror->buffer = NULL;
    }
    return mirror->buffer;
}
