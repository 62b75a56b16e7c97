/* The consumers' side: each segment's buffer, and the emergency queue. */
#include "base/error.h"
#include "radio/state.h"

#include <assert.h>
#include <string.h>

static void remove_at(ambi_tag_list *list, uint32_t index) {
    assert(index < list->count);
    list->count--;
    memmove(list->tags + index, list->tags + index + 1, (list->count - index) * sizeof *list->tags);
}

void ambi_radio_buffer(amb_radio *radio, const amb_radio_tag *tag) {
    ambi_tag_list *buffer = &radio->segments[tag->segment];
    uint32_t equal = 0;
    while (equal < buffer->count &&
           (buffer->tags[equal].event != tag->event || buffer->tags[equal].target != tag->target)) {
        equal++;
    }
    if (equal < buffer->count) {
        remove_at(buffer, equal);
    } else if (buffer->count == buffer->capacity) {
        remove_at(buffer, 0);
        radio->counters.displaced++;
    }
    buffer->tags[buffer->count++] = *tag;
}

static amb_status start_pop(const amb_radio *radio, amb_segment segment, amb_radio_tag *tag) {
    AMBI_REQUIRE(tag);
    *tag = (amb_radio_tag){0};
    AMBI_REQUIRE(radio);
    return ambi_radio_check_segment(segment);
}

static amb_bool pop(amb_radio *radio, ambi_tag_list *list, bool newest, amb_radio_tag *tag) {
    ambi_radio_lock(radio);
    const bool found = list->count > 0;
    if (found) {
        const uint32_t index = newest ? list->count - 1 : 0;
        *tag = list->tags[index];
        remove_at(list, index);
    }
    ambi_radio_unlock(radio);
    return found;
}

amb_bool amb_radio_pop_newest(amb_radio *radio, amb_segment segment, amb_radio_tag *tag) {
    return start_pop(radio, segment, tag) == AMB_OK &&
           pop(radio, &radio->segments[segment], true, tag);
}

amb_bool amb_radio_pop_oldest(amb_radio *radio, amb_segment segment, amb_radio_tag *tag) {
    return start_pop(radio, segment, tag) == AMB_OK &&
           pop(radio, &radio->segments[segment], false, tag);
}

amb_bool amb_radio_pop_emergency(amb_radio *radio, amb_radio_tag *tag) {
    return start_pop(radio, AMB_SEGMENT_EMERGENCY, tag) == AMB_OK &&
           pop(radio, &radio->emergencies, false, tag);
}

amb_status amb_radio_flush(amb_radio *radio, amb_segment segment) {
    AMBI_REQUIRE(radio);
    AMBI_TRY(ambi_radio_check_segment(segment));
    ambi_radio_lock(radio);
    radio->segments[segment].count = 0;
    ambi_radio_unlock(radio);
    return AMB_OK;
}

static amb_status peek(const amb_radio *radio, const ambi_tag_list *list, amb_radio_tag *tags,
                       uint32_t capacity, uint32_t *count) {
    AMBI_REQUIRE(count);
    AMBI_REQUIRE_ITEMS(tags, capacity);
    ambi_radio_lock(radio);
    *count = list->count;
    for (uint32_t i = 0; i < list->count && i < capacity; i++) {
        tags[i] = list->tags[i];
    }
    ambi_radio_unlock(radio);
    return AMB_OK;
}

amb_status amb_radio_peek(const amb_radio *radio, amb_segment segment, amb_radio_tag *tags,
                          uint32_t capacity, uint32_t *count) {
    AMBI_REQUIRE(radio);
    AMBI_TRY(ambi_radio_check_segment(segment));
    return peek(radio, &radio->segments[segment], tags, capacity, count);
}

amb_status amb_radio_peek_emergencies(const amb_radio *radio, amb_radio_tag *tags,
                                      uint32_t capacity, uint32_t *count) {
    AMBI_REQUIRE(radio);
    return peek(radio, &radio->emergencies, tags, capacity, count);
}
