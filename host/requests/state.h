/* A request system's private state. */
#ifndef AMBIENCE_REQUESTS_STATE_H
#define AMBIENCE_REQUESTS_STATE_H

#include "requests/pool.h"

/* The counters, in the order in which they are stored. */
enum {
    AMBI_OPENED,
    AMBI_DISPATCHED,
    AMBI_FAILED,
    AMBI_COMPLETED,
    AMBI_CANCELLED,
    AMBI_ABANDONED,
    AMBI_REQUEST_COUNTERS
};

struct amb_requests {
    amb_allocator allocator;
    uint32_t tick_interval;
    uint32_t max_failures;
    uint64_t frame;
    uint64_t counters[AMBI_REQUEST_COUNTERS];
    ambi_request_pool pool;
    uint32_t waiting_count;
    uint32_t due_capacity;
    amb_request_entry *due;
};

#endif
