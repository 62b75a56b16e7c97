/* Waiting for the open writers, and sorting the closed ones for an update. */
#include "base/error.h"
#include "base/memory.h"
#include "radio/state.h"

#include <assert.h>

static uint32_t count_open(const ambi_intake *intake, uint64_t cutoff) {
    uint32_t count = 0;
    for (const amb_radio_writer *writer = intake->first;
         writer != NULL && writer->sequence < cutoff; writer = writer->next) {
        count += writer->is_open;
    }
    return count;
}

amb_status ambi_intake_wait(amb_radio *radio, uint32_t timeout_ms, uint64_t *cutoff) {
    ambi_intake *intake = &radio->intake;
    *cutoff = intake->next_sequence;
    /* A direct push during the wait comes after this call, so it needs a new writer. */
    intake->direct[AMB_RADIO_INPUT_NORMAL] = NULL;
    intake->direct[AMB_RADIO_INPUT_EMERGENCY] = NULL;
    if (intake->open_count == 0) {
        return AMB_OK;
    }
    const double deadline = ambi_os_seconds() + timeout_ms / 1000.0;
    for (uint32_t open = count_open(intake, *cutoff); open > 0;
         open = count_open(intake, *cutoff)) {
        const double left = timeout_ms == AMB_WAIT_FOREVER ? 1 : deadline - ambi_os_seconds();
        if (left <= 0) {
            return AMBI_FAIL(AMB_BUSY, "the radio is busy: %u %s still open after %u ms", open,
                             open == 1 ? "writer is" : "writers are", timeout_ms);
        }
        ambi_condition_wait(&radio->writer_closed, &radio->mutex, left);
    }
    return AMB_OK;
}

static uint32_t live_tags(const amb_radio_writer *writer) {
    return atomic_load_explicit(&writer->is_cancelled, memory_order_relaxed) ? 0 : writer->count;
}

void ambi_intake_count(const ambi_intake *intake, uint64_t cutoff, uint64_t *counts) {
    for (const amb_radio_writer *writer = intake->first;
         writer != NULL && writer->sequence < cutoff; writer = writer->next) {
        counts[writer->input] += live_tags(writer);
    }
}

/* Unlinks the first `count` writers of a list, and merge-sorts them by key. Equal keys keep their
 * order. */
static amb_radio_writer *take_sorted(amb_radio_writer **list, uint64_t count) {
    amb_radio_writer *sorted = NULL;
    if (count == 1) {
        assert(*list != NULL);
        sorted = *list;
        *list = sorted->next;
        sorted->next = NULL;
    } else if (count > 1) {
        amb_radio_writer *earlier = take_sorted(list, count / 2);
        amb_radio_writer *later = take_sorted(list, count - count / 2);
        amb_radio_writer **end = &sorted;
        while (earlier != NULL && later != NULL) {
            amb_radio_writer **smaller = later->key < earlier->key ? &later : &earlier;
            *end = *smaller;
            end = &(*smaller)->next;
            *smaller = *end;
        }
        *end = earlier != NULL ? earlier : later;
    }
    return sorted;
}

amb_radio_writer *ambi_intake_take(ambi_intake *intake, uint64_t cutoff) {
    uint64_t count = 0;
    for (amb_radio_writer *writer = intake->first; writer != NULL && writer->sequence < cutoff;
         writer = writer->next) {
        assert(!writer->is_open); /* ambi_intake_wait gave `cutoff` */
        writer->count = live_tags(writer);
        intake->direct_tags[writer->input] -= writer->is_direct ? writer->count : 0;
        count++;
    }
    amb_radio_writer *taken = take_sorted(&intake->first, count);
    if (intake->first == NULL) {
        intake->last = NULL;
    }
    return taken;
}

void ambi_intake_recycle(ambi_intake *intake, amb_radio_writer *writers) {
    amb_radio_writer **end = &writers;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = intake->spare;
    intake->spare = writers;
}

void ambi_intake_cancel(ambi_intake *intake) {
    for (amb_radio_writer *writer = intake->first; writer != NULL; writer = writer->next) {
        atomic_store_explicit(&writer->is_cancelled, true, memory_order_relaxed);
    }
    for (int input = 0; input < AMBI_RADIO_INPUT_COUNT; input++) {
        intake->direct[input] = NULL;
        intake->direct_tags[input] = 0;
    }
}

void ambi_intake_free(amb_radio *radio) {
    ambi_intake_recycle(&radio->intake, radio->intake.first);
    amb_radio_writer *next = NULL;
    for (amb_radio_writer *writer = radio->intake.spare; writer != NULL; writer = next) {
        next = writer->next;
        ambi_release(&radio->allocator, writer->tags);
        ambi_release(&radio->allocator, writer);
    }
}
