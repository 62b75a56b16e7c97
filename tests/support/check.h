/* cmocka with the headers that it needs first, and assertions on the library's statuses. */
#ifndef AMBIENCE_TESTS_CHECK_H
#define AMBIENCE_TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <ambience/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka's failure does not return, but does not say so to analysers. */
#define fail_now(...)                                                                              \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != AMB_OK) {                                                                    \
            fail_now("%s failed: %s", #call, amb_last_error());                                    \
        }                                                                                          \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (strstr(text, part) == NULL) {                                                          \
            fail_now("\"%s\" does not contain \"%s\"", text, part);                                \
        }                                                                                          \
    } while (0)

/* cmocka's own comparison of floats passes NaN. This one fails it, and works in double. */
#undef assert_float_equal
#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        const double near_value = (value);                                                         \
        const double near_expected = (expected);                                                   \
        if (!(fabs(near_value - near_expected) <= (tolerance))) {                                  \
            fail_now("%s is %.9g, not %.9g", #value, near_value, near_expected);                   \
        }                                                                                          \
    } while (0)

/* The call fails with `status`, and the error text has `words` in it. */
#define assert_refused(call, status, words)                                                        \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_contains(amb_last_error(), words);                                                  \
    } while (0)

#endif
