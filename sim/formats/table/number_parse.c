#include "formats/table/number_parse.h"

#include "base/memory.h"
#include "formats/table/powers_of_ten.h"

#include <endian.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { MOST_QUICK_DIGITS = 19, GROUP_DIGITS = 3 };

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* Appends the digits at `at` to a number, eight at a time, since a loop over bytes would
 * mispredict the end of each run. See Daniel Lemire, "Number Parsing at a Gigabyte per Second". */
static inline const char *add_digits(const char *at, uint64_t *number) {
    static const uint32_t shifts[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    const uint64_t ones = 0x0101010101010101u;
    for (;;) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ (ones * '0');
        const uint64_t others = (word | (word + ones * (0x80 - 10))) & (ones * 0x80);
        const int count = others != 0 ? __builtin_ctzll(others) / 8 : 8;
        /* With zeros before them, neighbours are joined into twos, fours and then all eight. */
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFu;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFu;
        *number = *number * shifts[count] + (uint32_t)(word * 10000 + (word >> 32));
        at += count;
        if (others != 0) {
            return at;
        }
    }
}

/* The product is within 3 units in the last place of the exact value. That decides the nearest
 * float32, unless it lies about halfway between two. */
static bool scale_to_float(uint64_t digits, int exponent, double *value) {
    if (exponent < LEAST_POWER_OF_TEN || exponent > GREATEST_POWER_OF_TEN) {
        return false;
    }
    const double product = (double)digits * power_of_ten(exponent);
    uint64_t bits;
    memcpy(&bits, &product, sizeof bits);
    const uint64_t half = 1u << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
    const uint64_t margin = 8;
    if ((bits & (2 * half - 1)) - (half - margin) <= 2 * margin || product > FLT_MAX ||
        (product < FLT_MIN && digits != 0)) {
        return false;
    }
    *value = (float)product;
    return true;
}

/* Clinger's fast path: one operation on exact doubles is correctly rounded. */
static bool scale_to_double(uint64_t digits, int exponent, double *value) {
    if (digits >> DBL_MANT_DIG != 0 || abs(exponent) > GREATEST_EXACT_POWER_OF_TEN) {
        return false;
    }
    *value = exponent < 0 ? (double)digits / power_of_ten(-exponent)
                          : (double)digits * power_of_ten(exponent);
    return true;
}

bool number_parse_quickly(const char *text, size_t length, char mark, bool as_float,
                          double *value) {
    const char *end = text + length;
    const bool negative = *text == '-';
    const char *first = text + (negative | (*text == '+'));
    uint64_t digits = 0;
    const char *at = add_digits(first, &digits);
    ptrdiff_t count = at - first;
    ptrdiff_t exponent = 0;
    if (at < end && *at == mark) {
        const char *fraction = at + 1;
        at = add_digits(fraction, &digits);
        exponent = fraction - at;
        count -= exponent;
    }
    if (at < end && (*at == 'e' || *at == 'E')) {
        const char *power_text = at + 1 + (at[1] == '-' || at[1] == '+');
        uint64_t power = 0;
        const char *power_end = add_digits(power_text, &power);
        if (power_end == power_text || power_end - power_text > 3) {
            return false;
        }
        exponent += at[1] == '-' ? -(ptrdiff_t)power : (ptrdiff_t)power;
        at = power_end;
    }
    double magnitude = 0;
    if (at != end || count == 0 || count > MOST_QUICK_DIGITS ||
        !(as_float ? scale_to_float(digits, (int)exponent, &magnitude)
                   : scale_to_double(digits, (int)exponent, &magnitude))) {
        return false;
    }
    static const double signs[] = {1, -1};
    *value = magnitude * signs[negative];
    return true;
}

typedef struct scanner {
    const char *at;
    const char *end;
    normalized_number *number;
} scanner;

static bool skip(scanner *scan, const char *expected) {
    const size_t length = strlen(expected);
    if ((size_t)(scan->end - scan->at) < length || memcmp(scan->at, expected, length) != 0) {
        return false;
    }
    scan->at += length;
    return true;
}

static void put(scanner *scan, char byte) {
    scan->number->text[scan->number->length++] = byte;
}

static void take_sign(scanner *scan) {
    /* The minus sign, and the en dash that word processors put for it. */
    if (skip(scan, "-") || skip(scan, "\xE2\x88\x92") || skip(scan, "\xE2\x80\x93")) {
        put(scan, '-');
    } else if (skip(scan, "+")) {
        put(scan, '+');
    }
}

static size_t take_digits(scanner *scan) {
    const char *first = scan->at;
    while (scan->at < scan->end && is_digit(*scan->at)) {
        put(scan, *scan->at++);
    }
    return (size_t)(scan->at - first);
}

/* Groups of three digits, each after the same separator. False for a group of another length. */
static bool take_groups(scanner *scan, char mark) {
    /* After the space and the apostrophe: no-break, thin and narrow spaces, and a curly quote. */
    const char *const separators[] = {
        mark == '.' ? "," : ".", " ",           "'", "\xC2\xA0", "\xE2\x80\x89",
        "\xE2\x80\xAF",          "\xE2\x80\x99"};
    for (size_t i = 0; i < COUNT_OF(separators) && !scan->number->has_groups; i++) {
        while (skip(scan, separators[i])) {
            scan->number->has_groups = true;
            if (take_digits(scan) != GROUP_DIGITS) {
                return false;
            }
        }
    }
    return true;
}

bool number_normalize(const char *text, size_t length, char mark, normalized_number *number) {
    number->length = 0;
    number->has_mark = number->has_groups = false;
    if (length > MAX_NUMBER_BYTES) {
        return false;
    }
    scanner scan = {text, text + length, number};
    take_sign(&scan);
    const char *first = scan.at;
    size_t digits = take_digits(&scan);
    if (digits > 0 && digits <= GROUP_DIGITS && *first != '0' && !take_groups(&scan, mark)) {
        return false;
    }
    if (skip(&scan, (const char[]){mark, '\0'})) {
        number->has_mark = true;
        put(&scan, '.');
        digits += take_digits(&scan);
    }
    if (skip(&scan, "e") || skip(&scan, "E")) {
        put(&scan, scan.at[-1]);
        take_sign(&scan);
        if (number->has_groups || take_digits(&scan) == 0) {
            return false;
        }
    }
    memset(number->text + number->length, '\0', NUMBER_PADDING);
    return digits > 0 && scan.at == scan.end;
}

/* The programs never set LC_NUMERIC, so strtod takes a decimal point. */
double normalized_value(const normalized_number *number, bool as_float) {
    double value = 0;
    if (number_parse_quickly(number->text, number->length, '.', as_float, &value)) {
        return value;
    }
    return as_float ? strtof(number->text, NULL) : strtod(number->text, NULL);
}

bool parse_number(const char *text, size_t length, double *value) {
    normalized_number number;
    if (!number_normalize(text, length, '.', &number) || number.has_groups) {
        return false;
    }
    *value = normalized_value(&number, false);
    return isfinite(*value);
}

bool parse_hour(const char *text, float *hour) {
    const size_t length = strcspn(text, ":");
    const char *rest = text + length;
    const bool has_minutes = strspn(text, "0123456789") == length && strlen(rest) == 3 &&
                             is_digit(rest[1]) && is_digit(rest[2]);
    const int minutes = has_minutes ? (rest[1] - '0') * 10 + (rest[2] - '0') : 0;
    double hours = 0;
    if (!parse_number(text, length, &hours) || (*rest != '\0' && !has_minutes) || minutes >= 60 ||
        hours < 0 || hours + minutes / 60.0 > 24) {
        return false;
    }
    *hour = (float)(hours + minutes / 60.0);
    return true;
}
