#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"
#include "requests/state.h"

#include <assert.h>
#include <inttypes.h>
#include <stdbool.h>

static const amb_requests_def defaults = {.size = sizeof defaults, .tick_interval = 16};

void amb_requests_def_init(amb_requests_def *def, uint32_t size) {
    ambi_sized_give(def, size, &defaults, sizeof defaults);
}

amb_status amb_requests_create(const amb_requests_def *def, amb_requests **requests) {
    AMBI_REQUIRE(requests);
    *requests = NULL;
    amb_requests_def settings = defaults;
    amb_allocator allocator;
    AMBI_TRY(ambi_sized_take(&settings, sizeof settings, def, "amb_requests_def"));
    if (settings.tick_interval == 0) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "tick_interval is 0; it must be at least 1");
    }
    if (settings.max_failures > UINT8_MAX) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "max_failures is %u; it must be from 0 to 255",
                         settings.max_failures);
    }
    if (settings.reserved != 0) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "amb_requests_def: `reserved` must be 0");
    }
    AMBI_TRY(ambi_allocator_choose(settings.allocator, &allocator));
    amb_requests *made = ambi_allocate(&allocator, 1, sizeof *made);
    if (made == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    made->allocator = allocator;
    made->tick_interval = settings.tick_interval;
    made->max_failures = settings.max_failures;
    ambi_pool_init(&made->pool);
    *requests = made;
    return AMB_OK;
}

void amb_requests_destroy(amb_requests *requests) {
    if (requests != NULL) {
        ambi_release(&requests->allocator, requests->pool.slots);
        ambi_release(&requests->allocator, requests->due);
        ambi_release(&requests->allocator, requests);
    }
}

amb_status amb_requests_get_info(const amb_requests *requests, amb_requests_info *info,
                                 uint32_t size) {
    AMBI_REQUIRE(requests);
    AMBI_REQUIRE(info);
    const amb_requests_info ours = {
        .tick_interval = requests->tick_interval,
        .max_failures = requests->max_failures,
        .open_count = requests->pool.open_count,
        .waiting_count = requests->waiting_count,
        .dispatched_count = requests->pool.open_count - requests->waiting_count,
        .frame = requests->frame,
        .opened = requests->counters[AMBI_OPENED],
        .dispatched = requests->counters[AMBI_DISPATCHED],
        .failed = requests->counters[AMBI_FAILED],
        .completed = requests->counters[AMBI_COMPLETED],
        .cancelled = requests->counters[AMBI_CANCELLED],
        .abandoned = requests->counters[AMBI_ABANDONED],
    };
    ambi_sized_give(info, size, &ours, sizeof ours);
    return AMB_OK;
}

amb_status amb_requests_open(amb_requests *requests, amb_bool reversed, uint64_t value,
                             amb_request_id *id) {
    AMBI_REQUIRE(id);
    *id = 0;
    AMBI_REQUIRE(requests);
    uint32_t index = 0;
    AMBI_TRY(ambi_pool_open(&requests->pool, &requests->allocator, &index));
    ambi_request_slot *slot = &requests->pool.slots[index];
    slot->value = value;
    slot->record.flags = reversed ? AMB_REQUEST_FLAG_REVERSED : 0;
    slot->state = AMB_REQUEST_WAITING;
    requests->waiting_count++;
    requests->counters[AMBI_OPENED]++;
    *id = ambi_pool_entry(&requests->pool, slot).id;
    return AMB_OK;
}

static amb_status reserve_due(amb_requests *requests) {
    if (requests->waiting_count > requests->due_capacity) {
        const uint32_t capacity = requests->pool.capacity;
        amb_request_entry *due = ambi_allocate(&requests->allocator, capacity, sizeof *due);
        if (due == NULL) {
            return AMB_OUT_OF_MEMORY;
        }
        ambi_release(&requests->allocator, requests->due);
        requests->due = due;
        requests->due_capacity = capacity;
    }
    return AMB_OK;
}

/* Whether the record was due at any of the ticks. The loop stops once the cooldown is 0, since
 * further ticks change nothing. */
static bool tick_repeatedly(amb_request_record *record, uint64_t ticks) {
    bool due = false;
    for (uint64_t i = 0; i < ticks && !(due && record->cooldown == 0); i++) {
        due |= amb_request_record_tick(record) != 0;
    }
    return due;
}

amb_status amb_requests_update(amb_requests *requests, uint64_t frame,
                               const amb_request_entry **due, uint32_t *count) {
    AMBI_REQUIRE(due);
    AMBI_REQUIRE(count);
    *due = NULL;
    *count = 0;
    AMBI_REQUIRE(requests);
    if (frame < requests->frame) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "frame %" PRIu64 " is before the last update's, %" PRIu64, frame,
                         requests->frame);
    }
    const uint64_t interval = requests->tick_interval;
    const uint64_t ticks =
        requests->waiting_count > 0 ? frame / interval - requests->frame / interval : 0;
    if (ticks > 0) {
        AMBI_TRY(reserve_due(requests));
        const ambi_request_pool *pool = &requests->pool;
        for (uint32_t i = pool->oldest; i != AMBI_NO_SLOT; i = pool->slots[i].next) {
            ambi_request_slot *slot = &pool->slots[i];
            if (slot->state == AMB_REQUEST_WAITING && tick_repeatedly(&slot->record, ticks)) {
                assert(*count < requests->due_capacity);
                requests->due[(*count)++] = ambi_pool_entry(pool, slot);
            }
        }
    }
    requests->frame = frame;
    *due = requests->due;
    return AMB_OK;
}

static void close_slot(amb_requests *requests, ambi_request_slot *slot, int counter) {
    assert(slot->state != AMB_REQUEST_WAITING || requests->waiting_count > 0);
    requests->waiting_count -= slot->state == AMB_REQUEST_WAITING;
    requests->counters[counter]++;
    ambi_pool_close(&requests->pool, slot);
}

amb_status amb_requests_dispatch(amb_requests *requests, amb_request_id id) {
    AMBI_REQUIRE(requests);
    ambi_request_slot *slot = NULL;
    AMBI_TRY(ambi_pool_find(&requests->pool, id, &slot));
    if (slot->state != AMB_REQUEST_WAITING) {
        return AMBI_FAIL(AMB_WRONG_STATE, "request %" PRIu64 " is already dispatched", id);
    }
    slot->state = AMB_REQUEST_DISPATCHED;
    requests->waiting_count--;
    requests->counters[AMBI_DISPATCHED]++;
    return AMB_OK;
}

amb_status amb_requests_fail(amb_requests *requests, amb_request_id id,
                             amb_request_entry *outcome) {
    AMBI_REQUIRE(requests);
    ambi_request_slot *slot = NULL;
    AMBI_TRY(ambi_pool_find(&requests->pool, id, &slot));
    AMBI_TRY(amb_request_record_fail(&slot->record));
    requests->waiting_count += slot->state != AMB_REQUEST_WAITING;
    requests->counters[AMBI_FAILED]++;
    slot->state = AMB_REQUEST_WAITING;
    amb_request_entry entry = ambi_pool_entry(&requests->pool, slot);
    if (requests->max_failures != 0 && slot->record.fail_count >= requests->max_failures) {
        entry.state = AMB_REQUEST_ABANDONED;
        close_slot(requests, slot, AMBI_ABANDONED);
    }
    if (outcome != NULL) {
        *outcome = entry;
    }
    return AMB_OK;
}

amb_status amb_requests_complete(amb_requests *requests, amb_request_id id) {
    AMBI_REQUIRE(requests);
    ambi_request_slot *slot = NULL;
    AMBI_TRY(ambi_pool_find(&requests->pool, id, &slot));
    if (slot->state != AMB_REQUEST_DISPATCHED) {
        return AMBI_FAIL(AMB_WRONG_STATE,
                         "request %" PRIu64 " is still waiting: dispatch it first, or cancel it",
                         id);
    }
    close_slot(requests, slot, AMBI_COMPLETED);
    return AMB_OK;
}

amb_status amb_requests_cancel(amb_requests *requests, amb_request_id id) {
    AMBI_REQUIRE(requests);
    ambi_request_slot *slot = NULL;
    AMBI_TRY(ambi_pool_find(&requests->pool, id, &slot));
    close_slot(requests, slot, AMBI_CANCELLED);
    return AMB_OK;
}

amb_status amb_requests_retry_now(amb_requests *requests, amb_request_id id) {
    AMBI_REQUIRE(requests);
    ambi_request_slot *slot = NULL;
    AMBI_TRY(ambi_pool_find(&requests->pool, id, &slot));
    slot->record.flags |= AMB_REQUEST_FLAG_SKIP_COOLDOWN;
    return AMB_OK;
}

amb_status amb_requests_get(const amb_requests *requests, amb_request_id id,
                            amb_request_entry *entry) {
    AMBI_REQUIRE(requests);
    AMBI_REQUIRE(entry);
    ambi_request_slot *slot = NULL;
    AMBI_TRY(ambi_pool_find(&requests->pool, id, &slot));
    *entry = ambi_pool_entry(&requests->pool, slot);
    return AMB_OK;
}

amb_status amb_requests_list(const amb_requests *requests, amb_request_entry *entries,
                             uint32_t capacity, uint32_t *count) {
    AMBI_REQUIRE(requests);
    AMBI_REQUIRE(count);
    AMBI_REQUIRE_ITEMS(entries, capacity);
    const ambi_request_pool *pool = &requests->pool;
    uint32_t copied = 0;
    for (uint32_t i = pool->oldest; i != AMBI_NO_SLOT && copied < capacity;
         i = pool->slots[i].next) {
        entries[copied++] = ambi_pool_entry(pool, &pool->slots[i]);
    }
    *count = pool->open_count;
    return AMB_OK;
}
