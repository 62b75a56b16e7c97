/* Numbers are read as strtof and strtod read them, and written so that they read back. */
#include "support/check.h"

#include "base/memory.h"
#include "base/random.h"
#include "formats/table/number_format.h"
#include "formats/table/number_parse.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static int trial_count(void) {
    return getenv("AMBIENCE_TEST_FULL") != NULL ? 20000000 : 60000;
}

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool is_same(double first, double second) {
    return first == second && !signbit(first) == !signbit(second);
}

static const char *written(float value) {
    static char text[FLOAT_TEXT_BYTES];
    const char *end = format_float(text, value);
    assert_ptr_equal(end, text + strlen(text));
    return text;
}

static void expect_read_as_by_libc(const char *text) {
    normalized_number number;
    assert_true(number_normalize(text, strlen(text), '.', &number));
    if (!is_same(normalized_value(&number, true), strtof(text, NULL)) ||
        !is_same(normalized_value(&number, false), strtod(text, NULL))) {
        fail_now("%s is misread", text);
    }
}

static int significant_digits(const char *text) {
    int count = 0;
    int zeros = 0;
    for (text += strspn(text, "-0."); *text != '\0' && *text != 'e'; text++) {
        zeros += *text == '0';
        if (*text > '0') {
            count += zeros + 1;
            zeros = 0;
        }
    }
    return count;
}

/* Through a double too, as Python reads it. */
static void expect_read_back(float value) {
    const char *text = written(value);
    if (!is_same(strtof(text, NULL), value) || !is_same((float)strtod(text, NULL), value) ||
        strlen(text) > 15) {
        fail_now("%a is written as %s", value, text);
    }
}

TEST(floats_are_written_as_people_would) {
    const struct {
        float value;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0f, "-0"},
                 {1, "1"},
                 {0.1f, "0.1"},
                 {-1200, "-1200"},
                 {7165.6206f, "7165.6206"},
                 {0.0001f, "0.0001"},
                 {0.00001f, "1e-05"},
                 {16777216, "16777216"},
                 {1e8f, "1e+08"},
                 {FLT_MAX, "3.4028235e+38"},
                 {FLT_TRUE_MIN, "1e-45"},
                 {INFINITY, "inf"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(written(cases[i].value), cases[i].text);
    }
}

TEST(many_floats_are_written_as_each_is_alone) {
    enum { COUNT = 100 };
    random_stream random = {4};
    float values[COUNT];
    char expected[COUNT * FLOAT_TEXT_BYTES];
    char *end = expected;
    for (int i = 0; i < COUNT; i++) {
        values[i] = i % 7 == 0 ? 0 : float_of((uint32_t)random_next(&random));
        end = stpcpy(stpcpy(end, written(values[i])), ";");
    }
    char text[sizeof expected];
    *format_floats(text, values, COUNT, ';') = '\0';
    assert_string_equal(text, expected);
}

TEST(floats_at_every_power_of_two_and_ten_read_back) {
    for (uint32_t exponent = 0; exponent < 255; exponent++) {
        for (uint32_t step = 0; step < 40; step++) {
            expect_read_back(float_of((exponent << 23) + step));
            expect_read_back(-float_of((exponent << 23) + 0x7FFFFF - step));
        }
    }
    for (int exponent = -45; exponent <= 38; exponent++) {
        const float power = (float)pow(10, exponent);
        expect_read_back(nextafterf(power, 0));
        expect_read_back(power);
        expect_read_back(nextafterf(power, INFINITY));
    }
}

TEST(random_floats_read_back_and_have_no_digit_to_spare) {
    random_stream random = {1};
    for (int i = 0; i < trial_count(); i++) {
        const float value = float_of(random_below(&random, 0x7F800000));
        expect_read_back(value);
        /* A large whole number may be shorter by landing exactly halfway to its neighbour. */
        const int digits = significant_digits(written(value));
        char shorter[32];
        (void)snprintf(shorter, sizeof shorter, "%.*e", digits > 1 ? digits - 2 : 0, value);
        const double half_gap = (nextafterf(value, INFINITY) - (double)value) / 2;
        if (digits > 1 && fabs(strtod(shorter, NULL) - value) < half_gap * 0.99999 &&
            strtof(shorter, NULL) == value) {
            fail_now("%s could be %s", written(value), shorter);
        }
    }
}

TEST(random_numbers_are_correctly_rounded) {
    random_stream random = {2};
    char text[MAX_NUMBER_BYTES];
    for (int i = 0; i < trial_count(); i++) {
        const double value =
            random_between(&random, -1, 1) * pow(10, random_between(&random, -48, 40));
        const int digits = (int)random_below(&random, 22);
        (void)snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", digits,
                       i % 2 ? value : fmod(value, 1e5));
        expect_read_as_by_libc(text);
    }
}

/* These are what rounding to a double first gets wrong. */
TEST(numbers_halfway_between_floats_are_correctly_rounded) {
    random_stream random = {3};
    char text[MAX_NUMBER_BYTES];
    for (int i = 0; i < trial_count(); i++) {
        const float below = float_of(random_below(&random, 0x7F7FFFFF));
        const double halfway = ((double)below + nextafterf(below, INFINITY)) / 2;
        (void)snprintf(text, sizeof text, "%.*e", 13 + i % 8, halfway);
        expect_read_as_by_libc(text);
    }
    const char *const edges[] = {"16777217",
                                 "16777219",
                                 "16777217.000000000000000000001",
                                 "3.4028235677973366e38",
                                 "3.4028235677973367e38",
                                 "7.0064923216240853e-46",
                                 "7.0064923216240854e-46",
                                 "9007199254740993",
                                 "18446744073709551617",
                                 "-0",
                                 "0e999",
                                 "1e-999",
                                 "1e999",
                                 "1e99999999999999999999",
                                 "5.",
                                 ".5"};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        expect_read_as_by_libc(edges[i]);
    }
}

TEST(people_s_spellings_become_c_s) {
    const char *const cases[][3] = {
        {",", "1.234,5", "1234.5"},  {".", "-1,234,567.5", "-1234567.5"},
        {",", "1 234,5", "1234.5"},  {".", "1'234", "1234"},
        {",", "1\u202F234", "1234"}, {",", "\u22121,5E\u22123", "-1.5E-3"},
        {".", "+.5", "+.5"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        normalized_number number;
        assert_true(number_normalize(cases[i][1], strlen(cases[i][1]), cases[i][0][0], &number));
        assert_string_equal(number.text, cases[i][2]);
    }
}

TEST(what_is_not_a_number_is_refused) {
    const char *const texts[] = {"",         "-",         ".",       "e5",   "1e",     "1e+",
                                 "--1",      "1-",        "1.2.3",   "1,23", "1,2345", "0,123",
                                 "1234,567", "1,234 567", "1,234e5", "0x10", "1f",     "nan",
                                 "inf",      "1 2",       "5%"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        normalized_number number;
        double value = 0;
        char padded[16 + NUMBER_PADDING] = "";
        memcpy(padded, texts[i], strlen(texts[i]) + 1);
        if (number_normalize(texts[i], strlen(texts[i]), '.', &number) ||
            number_parse_quickly(padded, strlen(texts[i]), '.', true, &value)) {
            fail_now("'%s' is taken for a number", texts[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_written_as_people_would),
        cmocka_unit_test(many_floats_are_written_as_each_is_alone),
        cmocka_unit_test(floats_at_every_power_of_two_and_ten_read_back),
        cmocka_unit_test(random_floats_read_back_and_have_no_digit_to_spare),
        cmocka_unit_test(random_numbers_are_correctly_rounded),
        cmocka_unit_test(numbers_halfway_between_floats_are_correctly_rounded),
        cmocka_unit_test(people_s_spellings_become_c_s),
        cmocka_unit_test(what_is_not_a_number_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
