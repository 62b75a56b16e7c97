/* Copies structs that begin with their `size`. The caller may have been compiled against an older
 * or newer header, so its struct may be shorter or longer than the library's. */
#ifndef AMBIENCE_BASE_SIZED_H
#define AMBIENCE_BASE_SIZED_H

#include <ambience/base.h>

/* Copies the caller's struct over `ours`, which holds the defaults. NULL keeps the defaults. A
 * longer struct is accepted only if its extra bytes are zero. */
amb_status ambi_sized_take(void *ours, uint32_t our_size, const void *given, const char *type_name);

/* Copies `ours` into the caller's `size` bytes, zeroes any extra bytes, and sets its `size`. */
void ambi_sized_give(void *given, uint32_t size, const void *ours, uint32_t our_size);

#endif
