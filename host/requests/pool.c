#include "requests/pool.h"

#include "base/error.h"
#include "base/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#define MAX_SLOTS 0x80000000u

void ambi_pool_init(ambi_request_pool *pool) {
    *pool = (ambi_request_pool){
        .oldest = AMBI_NO_SLOT, .newest = AMBI_NO_SLOT, .first_free = AMBI_NO_SLOT};
}

amb_status ambi_pool_reserve(ambi_request_pool *pool, const amb_allocator *allocator,
                             uint64_t slot_count) {
    if (slot_count <= pool->capacity) {
        return AMB_OK;
    }
    if (slot_count > MAX_SLOTS) {
        return AMBI_FAIL(AMB_FULL, "a system holds at most %u requests", MAX_SLOTS);
    }
    uint32_t capacity = 16;
    while (capacity < slot_count) {
        capacity *= 2;
    }
    ambi_request_slot *slots = ambi_allocate(allocator, capacity, sizeof *slots);
    if (slots == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    if (pool->slot_count > 0) {
        memcpy(slots, pool->slots, pool->slot_count * sizeof *slots);
    }
    ambi_release(allocator, pool->slots);
    pool->slots = slots;
    pool->capacity = capacity;
    return AMB_OK;
}

/* A slot's `next` link; for AMBI_NO_SLOT, the head of the list. */
static uint32_t *link_after(ambi_request_pool *pool, uint32_t index) {
    return index != AMBI_NO_SLOT ? &pool->slots[index].next : &pool->oldest;
}

static uint32_t *link_before(ambi_request_pool *pool, uint32_t index) {
    return index != AMBI_NO_SLOT ? &pool->slots[index].previous : &pool->newest;
}

void ambi_pool_append(ambi_request_pool *pool, uint32_t index) {
    assert(index < pool->slot_count && pool->open_count < pool->slot_count);
    pool->slots[index].previous = pool->newest;
    pool->slots[index].next = AMBI_NO_SLOT;
    *link_after(pool, pool->newest) = index;
    pool->newest = index;
    pool->open_count++;
}

amb_status ambi_pool_open(ambi_request_pool *pool, const amb_allocator *allocator,
                          uint32_t *index) {
    if (pool->first_free != AMBI_NO_SLOT) {
        *index = pool->first_free;
        pool->first_free = pool->slots[*index].next;
    } else {
        AMBI_TRY(ambi_pool_reserve(pool, allocator, (uint64_t)pool->slot_count + 1));
        *index = pool->slot_count++;
    }
    ambi_pool_append(pool, *index);
    return AMB_OK;
}

void ambi_pool_close(ambi_request_pool *pool, ambi_request_slot *slot) {
    assert(slot->state != 0 && pool->open_count > 0);
    *link_after(pool, slot->previous) = slot->next;
    *link_before(pool, slot->next) = slot->previous;
    *slot = (ambi_request_slot){.generation = slot->generation + 1, .next = pool->first_free};
    pool->first_free = (uint32_t)(slot - pool->slots);
    pool->open_count--;
}

/* An id has the generation in its high 32 bits, and the index plus one in its low 32 bits. */
amb_status ambi_pool_find(const ambi_request_pool *pool, amb_request_id id,
                          ambi_request_slot **slot) {
    const uint32_t index = (uint32_t)id - 1;
    if (index >= pool->slot_count || pool->slots[index].state == 0 ||
        pool->slots[index].generation != id >> 32) {
        return AMBI_FAIL(AMB_STALE_HANDLE, "request %" PRIu64 " is closed, or never existed", id);
    }
    *slot = &pool->slots[index];
    return AMB_OK;
}

amb_request_entry ambi_pool_entry(const ambi_request_pool *pool, const ambi_request_slot *slot) {
    const uint64_t index = (uint64_t)(slot - pool->slots);
    return (amb_request_entry){.id = (uint64_t)slot->generation << 32 | (index + 1),
                               .value = slot->value,
                               .record = slot->record,
                               .state = slot->state};
}
