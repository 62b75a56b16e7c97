/* Copies of the structs that begin with their `size`, between the caller's layout and ours. */
#ifndef AMBIENCE_BASE_SIZED_H
#define AMBIENCE_BASE_SIZED_H

#include <ambience/base.h>

/* Lays the caller's bytes over `ours`, which holds the defaults; NULL leaves them. A longer struct,
 * from a later release, is taken if the part that we do not know is zero. */
amb_status ambi_sized_take(void *ours, uint32_t our_size, const void *given, const char *type_name);

/* Fills the caller's `size` bytes from `ours`, with zeros past its end, and sets their `size`. */
void ambi_sized_give(void *given, uint32_t size, const void *ours, uint32_t our_size);

#endif
