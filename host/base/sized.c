#include "base/sized.h"

#include "base/error.h"
#include "base/minmax.h"

#include <assert.h>
#include <string.h>

/* Far larger than any struct, so a `size` above it must be uninitialised memory. */
enum { LARGEST_SIZE = 4096 };

amb_status ambi_sized_take(void *ours, uint32_t our_size, const void *given,
                           const char *type_name) {
    assert(our_size >= sizeof(uint32_t) && our_size <= LARGEST_SIZE);
    if (given == NULL) {
        return AMB_OK;
    }
    uint32_t size = 0;
    memcpy(&size, given, sizeof size);
    if (size < sizeof size || size > LARGEST_SIZE || size % sizeof size != 0) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "%s has a size of %u; fill it with %s_init first",
                         type_name, size, type_name);
    }
    for (uint32_t offset = our_size; offset < size; offset++) {
        if (((const uint8_t *)given)[offset] != 0) {
            return AMBI_FAIL(AMB_NEWER_VERSION, "%s has a setting that Ambience %s does not know",
                             type_name, amb_version());
        }
    }
    memcpy(ours, given, (size_t)ambi_min(size, our_size));
    return AMB_OK;
}

void ambi_sized_give(void *given, uint32_t size, const void *ours, uint32_t our_size) {
    if (given == NULL || size < sizeof size) {
        return;
    }
    memset(given, 0, size);
    memcpy(given, ours, (size_t)ambi_min(size, our_size));
    memcpy(given, &size, sizeof size);
}
