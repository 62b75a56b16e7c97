/* strtof and snprintf do the rounding. Their decimal point depends on the locale, so it is avoided:
 * strtof is given "1.25" as "125e-2", and only the digits and exponent of snprintf's text are used.
 */
#include "listener/decimal.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 100, EXPONENT_ROOM = 16, FLOAT_DIGITS = 9 };

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static size_t sign_length(const char *text, size_t length) {
    return length > 0 && (text[0] == '-' || text[0] == '+');
}

/* Reads an exponent such as "e-7", and returns its length; 0 if there is none. */
static size_t read_exponent(const char *text, size_t length, int *exponent) {
    if (length < 2 || (text[0] != 'e' && text[0] != 'E')) {
        return 0;
    }
    const size_t first = 1 + sign_length(text + 1, length - 1);
    size_t end = first;
    int magnitude = 0;
    for (; end < length && is_digit(text[end]); end++) {
        magnitude = magnitude < 10000 ? magnitude * 10 + (text[end] - '0') : magnitude;
    }
    *exponent = text[1] == '-' ? -magnitude : magnitude;
    return end > first ? end : 0;
}

size_t ambi_decimal_read(const char *text, size_t length, float *value) {
    char digits[MOST_DIGITS + EXPONENT_ROOM];
    size_t count = 0;
    int after_point = 0;
    bool has_point = false;
    size_t end = sign_length(text, length);
    for (; end < length && (is_digit(text[end]) || (text[end] == '.' && !has_point)); end++) {
        if (text[end] == '.') {
            has_point = true;
        } else if (count == MOST_DIGITS) {
            return 0;
        } else {
            digits[count++] = text[end];
            after_point += has_point;
        }
    }
    if (count == 0) {
        return 0;
    }
    int exponent = 0;
    end += read_exponent(text + end, length - end, &exponent);
    (void)snprintf(digits + count, EXPONENT_ROOM, "e%d", exponent - after_point);
    const float magnitude = strtof(digits, NULL);
    *value = text[0] == '-' ? -magnitude : magnitude;
    return end;
}

/* Writes `count` significant digits, with an exponent only for a very large or small value. */
static void write_rounded(float value, int count, char text[AMBI_DECIMAL_BYTES]) {
    char printed[64];
    (void)snprintf(printed, sizeof printed, "%.*e", count - 1, fabs((double)value));
    const char *letter_e = strrchr(printed, 'e');
    const int exponent = (int)strtol(letter_e + 1, NULL, 10);
    const char *later_digits = letter_e - (count - 1);

    char *end = text;
    if (signbit(value)) {
        *end++ = '-';
    }
    /* The digit at `place` counts 10^place, so the point follows place 0. */
    const bool has_no_exponent = exponent >= -5 && exponent < FLOAT_DIGITS;
    const int first = has_no_exponent ? exponent : 0;
    for (int place = first > 0 ? first : 0; place >= 0 || place > first - count; place--) {
        const int index = first - place;
        if (place == -1) {
            *end++ = '.';
        }
        if (index < 0 || index >= count) {
            *end++ = '0';
        } else {
            *end++ = *(index == 0 ? printed : later_digits + index - 1);
        }
    }
    *end = '\0';
    if (!has_no_exponent) {
        (void)snprintf(end, EXPONENT_ROOM, "e%d", exponent);
    }
}

void ambi_decimal_write(float value, char text[AMBI_DECIMAL_BYTES]) {
    assert(isfinite(value));
    for (int count = 1; count <= FLOAT_DIGITS; count++) {
        write_rounded(value, count, text);
        float read_back = 0;
        if (ambi_decimal_read(text, strlen(text), &read_back) > 0 && read_back == value) {
            return;
        }
    }
}
