#ifndef AMBIENCE_SIM_SUGGEST_H
#define AMBIENCE_SIM_SUGGEST_H

#include <stddef.h>

/* The one of `names` that `typed` is most likely a slip for, or NULL if none is close. */
const char *closest_name(const char *typed, const char *const *names, size_t count);

/* Writes "a, b or c", cut short if it does not fit. */
void list_names(char *text, size_t capacity, const char *const *names, size_t count);

#endif
