/* The C library does the rounding. Only the decimal point depends on the locale, so strtof is given
 * numbers without one, and snprintf's is dropped. */
#include "listener/decimal.h"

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

/* Reads such as "e-7", and gives its length; 0 if there is none. */
static size_t read_exponent(const char *text, size_t length, int *exponent) {
    if (length < 2 || (text[0] != 'e' && text[0] != 'E')) {
        return 0;
    }
    const size_t first = 1 + sign_length(text + 1, length - 1);
    size_t end = first;
    int size = 0;
    for (; end < length && is_digit(text[end]); end++) {
        size = size < 10000 ? size * 10 + (text[end] - '0') : size;
    }
    *exponent = text[1] == '-' ? -size : size;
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
    const float size = strtof(digits, NULL);
    *value = text[0] == '-' ? -size : size;
    return end;
}

static void write_rounded(float value, int count, char text[AMBI_DECIMAL_BYTES]) {
    char printed[64];
    (void)snprintf(printed, sizeof printed, "%.*e", count - 1, fabs((double)value));
    const char *mark = strrchr(printed, 'e');
    const int exponent = (int)strtol(mark + 1, NULL, 10);
    const char *later_digits = mark - (count - 1);

    char *end = text;
    if (signbit(value)) {
        *end++ = '-';
    }
    /* A place is a power of ten; the point stands after place 0. */
    const bool plain = exponent >= -5 && exponent < FLOAT_DIGITS;
    const int first = plain ? exponent : 0;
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
    if (!plain) {
        (void)snprintf(end, EXPONENT_ROOM, "e%d", exponent);
    }
}

void ambi_decimal_write(float value, char text[AMBI_DECIMAL_BYTES]) {
    for (int count = 1; count <= FLOAT_DIGITS; count++) {
        write_rounded(value, count, text);
        float read_back = 0;
        if (ambi_decimal_read(text, strlen(text), &read_back) > 0 && read_back == value) {
            return;
        }
    }
}
