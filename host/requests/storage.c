/* Writes and reads a whole system; docs/systems.md has the layout. Every slot is stored once, the
 * open ones by age and the free ones in the order of reuse, because those orders decide later ids.
 */
#include "base/error.h"
#include "requests/state.h"

#include <stddef.h>

/* An index and a generation. */
enum { SLOT_HEAD_BYTES = 8 };

static void write_slots(const ambi_request_pool *pool, uint32_t first, amb_writer *writer) {
    for (uint32_t i = first; i != AMBI_NO_SLOT; i = pool->slots[i].next) {
        const ambi_request_slot *slot = &pool->slots[i];
        amb_write_u32(writer, i);
        amb_write_u32(writer, slot->generation);
        if (slot->state != 0) {
            amb_write_u64(writer, slot->value);
            amb_write_u8(writer, slot->state);
            (void)amb_request_record_write(&slot->record, writer);
        }
    }
}

amb_status amb_requests_write(const amb_requests *requests, amb_writer *writer) {
    AMBI_REQUIRE(requests);
    AMBI_REQUIRE(writer);
    const ambi_request_pool *pool = &requests->pool;
    amb_write_u32(writer, requests->tick_interval);
    amb_write_u32(writer, requests->max_failures);
    amb_write_u64(writer, requests->frame);
    for (int i = 0; i < AMBI_REQUEST_COUNTERS; i++) {
        amb_write_u64(writer, requests->counters[i]);
    }
    amb_write_u32(writer, pool->open_count);
    amb_write_u32(writer, pool->slot_count - pool->open_count);
    write_slots(pool, pool->oldest, writer);
    write_slots(pool, pool->first_free, writer);
    return amb_writer_check(writer);
}

static amb_status read_slot_head(amb_reader *reader, ambi_request_pool *pool, uint32_t *index) {
    *index = amb_read_u32(reader);
    const uint32_t generation = amb_read_u32(reader);
    AMBI_TRY(reader->status);
    /* A slot that has not been read has both links 0. One that has been read cannot, because slot 0
     * cannot be both before and after it. */
    if (*index >= pool->slot_count || pool->slots[*index].next != 0 ||
        pool->slots[*index].previous != 0) {
        return AMBI_FAIL(AMB_BAD_DATA, "request slot %u is stored twice, or is not among the %u",
                         *index, pool->slot_count);
    }
    pool->slots[*index] = (ambi_request_slot){
        .generation = generation, .previous = AMBI_NO_SLOT, .next = AMBI_NO_SLOT};
    return AMB_OK;
}

static amb_status read_open_slot(amb_reader *reader, amb_requests *requests) {
    uint32_t index = 0;
    AMBI_TRY(read_slot_head(reader, &requests->pool, &index));
    ambi_request_slot *slot = &requests->pool.slots[index];
    slot->value = amb_read_u64(reader);
    slot->state = amb_read_u8(reader);
    AMBI_TRY(amb_request_record_read(reader, &slot->record));
    if (slot->state != AMB_REQUEST_WAITING && slot->state != AMB_REQUEST_DISPATCHED) {
        return AMBI_FAIL(AMB_BAD_DATA, "request slot %u has the unknown state %u", index,
                         slot->state);
    }
    if (requests->max_failures != 0 && slot->record.fail_count >= requests->max_failures) {
        return AMBI_FAIL(AMB_BAD_DATA, "request slot %u is open after %u failures; the limit is %u",
                         index, slot->record.fail_count, requests->max_failures);
    }
    requests->waiting_count += slot->state == AMB_REQUEST_WAITING;
    ambi_pool_append(&requests->pool, index);
    return AMB_OK;
}

static amb_status read_contents(amb_reader *reader, amb_requests *requests) {
    ambi_request_pool *pool = &requests->pool;
    requests->frame = amb_read_u64(reader);
    for (int i = 0; i < AMBI_REQUEST_COUNTERS; i++) {
        requests->counters[i] = amb_read_u64(reader);
    }
    const uint32_t open_count = amb_read_u32(reader);
    const uint32_t free_count = amb_read_u32(reader);
    const uint64_t slot_count = (uint64_t)open_count + free_count;
    AMBI_TRY(amb_reader_expect(reader, slot_count, SLOT_HEAD_BYTES));
    AMBI_TRY(ambi_pool_reserve(pool, &requests->allocator, slot_count));
    pool->slot_count = (uint32_t)slot_count;
    for (uint32_t i = 0; i < open_count; i++) {
        AMBI_TRY(read_open_slot(reader, requests));
    }
    uint32_t *link = &pool->first_free;
    for (uint32_t i = 0; i < free_count; i++) {
        AMBI_TRY(read_slot_head(reader, pool, link));
        link = &pool->slots[*link].next;
    }
    return AMB_OK;
}

static amb_status read_system(amb_reader *reader, const amb_allocator *allocator,
                              amb_requests **requests) {
    amb_requests_def def = {.size = sizeof def, .allocator = allocator};
    def.tick_interval = amb_read_u32(reader);
    def.max_failures = amb_read_u32(reader);
    AMBI_TRY(reader->status);
    if (def.tick_interval == 0 || def.max_failures > UINT8_MAX) {
        return AMBI_FAIL(AMB_BAD_DATA,
                         "no request system has a tick interval of %u and a limit of %u failures",
                         def.tick_interval, def.max_failures);
    }
    AMBI_TRY(amb_requests_create(&def, requests));
    return read_contents(reader, *requests);
}

amb_status amb_requests_read(amb_reader *reader, const amb_allocator *allocator,
                             amb_requests **requests) {
    AMBI_REQUIRE(requests);
    *requests = NULL;
    AMBI_REQUIRE(reader);
    reader->status = read_system(reader, allocator, requests);
    if (reader->status != AMB_OK) {
        amb_requests_destroy(*requests);
        *requests = NULL;
    }
    return reader->status;
}
