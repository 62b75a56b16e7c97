/* Reporting a failure: a status for the caller, and a text for amb_last_error. */
#ifndef AMBIENCE_BASE_ERROR_H
#define AMBIENCE_BASE_ERROR_H

#include <ambience/base.h>

#if defined(__MINGW32__)
#define AMBI_PRINTF __attribute__((format(gnu_printf, 1, 2)))
#elif defined(__GNUC__)
#define AMBI_PRINTF __attribute__((format(printf, 1, 2), cold))
#else
#define AMBI_PRINTF
#endif

void ambi_set_error(const char *format, ...) AMBI_PRINTF;

/* Sets the thread's error text and evaluates to `status`. It is a macro so that static analysers
 * can see the value. */
#define AMBI_FAIL(status, ...) (ambi_set_error(__VA_ARGS__), (amb_status)(status))

/* Returns the status of `call` from the calling function if it is a failure. */
#define AMBI_TRY(call)                                                                             \
    do {                                                                                           \
        const amb_status tried = (call);                                                           \
        if (tried != AMB_OK) {                                                                     \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Returns AMB_INVALID_ARGUMENT from the calling function if a pointer argument is NULL. */
#define AMBI_REQUIRE(pointer)                                                                      \
    do {                                                                                           \
        if ((pointer) == NULL) {                                                                   \
            return AMBI_FAIL(AMB_INVALID_ARGUMENT, "%s: `%s` is NULL", __func__, #pointer);        \
        }                                                                                          \
    } while (0)

/* The same for an array, which may be NULL when it is empty. */
#define AMBI_REQUIRE_ITEMS(pointer, count)                                                         \
    do {                                                                                           \
        if ((count) > 0) {                                                                         \
            AMBI_REQUIRE(pointer);                                                                 \
        }                                                                                          \
    } while (0)

#endif
