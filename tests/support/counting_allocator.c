#include "support/counting_allocator.h"

#include <stdlib.h>
#include <string.h>

/* Holds a block's size, and is as large as any alignment that the library asks for. */
enum { HEADER_BYTES = 128 };

#ifdef _WIN32
#define posix_memalign(block, alignment, size)                                                     \
    ((*(block) = _aligned_malloc(size, alignment)) == NULL)
#define free_aligned _aligned_free
#else
#define free_aligned free
#endif

static void *counted_allocate(void *context, uint64_t size, uint64_t alignment) {
    counting_allocator *counter = context;
    void *block = NULL;
    if (++counter->calls == counter->failing_call || alignment > HEADER_BYTES ||
        posix_memalign(&block, HEADER_BYTES, HEADER_BYTES + size) != 0) {
        return NULL;
    }
    memcpy(block, &size, sizeof size);
    const uint64_t live = atomic_fetch_add(&counter->live_bytes, size) + size;
    uint64_t peak = counter->peak_bytes;
    while (live > peak && !atomic_compare_exchange_weak(&counter->peak_bytes, &peak, live)) {
    }
    return (char *)block + HEADER_BYTES;
}

static void counted_release(void *context, void *memory) {
    counting_allocator *counter = context;
    void *block = (char *)memory - HEADER_BYTES;
    uint64_t size = 0;
    memcpy(&size, block, sizeof size);
    counter->live_bytes -= size;
    free_aligned(block);
}

void counting_allocator_init(counting_allocator *counter) {
    *counter = (counting_allocator){.hooks = {counted_allocate, counted_release, counter}};
}
