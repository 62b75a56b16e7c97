/* "Did you mean", for every name that the programs look up. */
#ifndef AMBIENCE_SIM_SUGGEST_H
#define AMBIENCE_SIM_SUGGEST_H

#include "base/problem.h"

#include <stddef.h>
#include <stdint.h>

/* The one of `names` that `typed` is most likely a misspelling of, or NULL if none is close. */
const char *closest_name(const char *typed, const char *const *names, size_t count);

/* Writes "a, b or c", cut short if it does not fit. */
void list_names(char *text, size_t capacity, const char *const *names, size_t count);

/* Finds `word` among `names`, which end in NULL, whatever its case, spaces, '-' and '_'. The error
 * suggests one. */
bool name_find(const char *const *names, const char *word, uint32_t *index, problem *error);

#endif
