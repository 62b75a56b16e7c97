/* Allocator hooks that count, and can refuse one allocation. Safe from many threads. */
#ifndef AMBIENCE_TESTS_COUNTING_ALLOCATOR_H
#define AMBIENCE_TESTS_COUNTING_ALLOCATOR_H

#include <ambience/base.h>

#include <stdatomic.h>

typedef struct counting_allocator {
    amb_allocator hooks;
    _Atomic uint64_t calls;
    _Atomic uint64_t live_bytes;
    _Atomic uint64_t peak_bytes;
    uint64_t failing_call; /* counted from 1; 0 for none */
} counting_allocator;

void counting_allocator_init(counting_allocator *counter);

#endif
