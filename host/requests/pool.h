/* The slots that hold requests, and the ids that name them. */
#ifndef AMBIENCE_REQUESTS_POOL_H
#define AMBIENCE_REQUESTS_POOL_H

#include <ambience/requests.h>

#define AMBI_NO_SLOT UINT32_MAX

/* Open slots form a doubly linked list, oldest first. Free slots are linked through `next`. */
typedef struct ambi_request_slot {
    uint64_t value;
    uint32_t generation; /* rises when the slot is freed */
    uint32_t previous;
    uint32_t next;
    amb_request_record record;
    amb_request_state state; /* 0 when free */
} ambi_request_slot;

typedef struct ambi_request_pool {
    ambi_request_slot *slots;
    uint32_t capacity;
    uint32_t slot_count; /* open or free */
    uint32_t open_count;
    uint32_t oldest;
    uint32_t newest;
    uint32_t first_free;
} ambi_request_pool;

void ambi_pool_init(ambi_request_pool *pool);
amb_status ambi_pool_reserve(ambi_request_pool *pool, const amb_allocator *allocator,
                             uint64_t slot_count);

/* Takes a free or new slot, and appends it to the open list. */
amb_status ambi_pool_open(ambi_request_pool *pool, const amb_allocator *allocator, uint32_t *index);

/* Appends a slot that is in neither list to the open list. */
void ambi_pool_append(ambi_request_pool *pool, uint32_t index);

void ambi_pool_close(ambi_request_pool *pool, ambi_request_slot *slot);

amb_status ambi_pool_find(const ambi_request_pool *pool, amb_request_id id,
                          ambi_request_slot **slot);
amb_request_entry ambi_pool_entry(const ambi_request_pool *pool, const ambi_request_slot *slot);

#endif
