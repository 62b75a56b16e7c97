/* What the fuzz targets share. */
#ifndef AMBIENCE_TESTS_FUZZ_H
#define AMBIENCE_TESTS_FUZZ_H

#include "base/problem.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A promise that must hold for any input. */
#define fuzz_require(condition)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            (void)fprintf(stderr, "%s:%d: broken promise: %s\n", __FILE__, __LINE__, #condition);  \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* A note_sink that keeps the fuzzer's output clean. */
static inline void drop_note(void *context, note_level level, const char *text) {
    (void)context, (void)level;
    fuzz_require(text[0] != '\0');
}

#endif
