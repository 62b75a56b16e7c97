#include "table/number_format.h"

#include "table/powers_of_ten.h"

#include <endian.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { DIGITS = 9, FRACTION_BITS = 23, LEAST_FIXED_EXPONENT = -4 };

/* digits * 10^(exponent - 8), with 9 digits of which the first is not 0. */
typedef struct decimal {
    uint32_t digits;
    int exponent;
} decimal;

/* Scales the number so that the gap to its neighbours is from 1 to 10. What reads back as it is
 * then a span that holds the nearest whole number, and at most one multiple of ten, which is
 * shorter. Doubles are within 1e-7 of the truth here, so a margin keeps clear of the span's ends.
 */
static decimal shortest_decimal(float magnitude, uint32_t bits) {
    const int stored_exponent = (int)(bits >> FRACTION_BITS);
    /* Below a power of two the gap is half as wide. */
    const bool narrow = (bits & ((1u << FRACTION_BITS) - 1)) == 0 && stored_exponent > 1;
    const int gap_exponent = (stored_exponent > 0 ? stored_exponent : 1) - 150 - narrow;
    const int scale = -((gap_exponent * 78913) >> 18); /* -floor(gap_exponent * log10(2)) */
    const uint64_t half_gap_bits = (uint64_t)(gap_exponent - 1 + 1023) << 52;
    double half_gap;
    memcpy(&half_gap, &half_gap_bits, sizeof half_gap);

    const double scaled = (double)magnitude * power_of_ten(scale);
    const double reach = half_gap * power_of_ten(scale) - 1e-6;
    const uint32_t tens = (uint32_t)(scaled + reach) / 10 * 10;
    const uint32_t nearest = ((uint32_t)(scaled * 2) + 1) / 2;
    const uint32_t use_tens = -(uint32_t)(tens > (uint32_t)(scaled - reach));
    decimal result = {(tens & use_tens) | (nearest & ~use_tens), DIGITS - 1 - scale};
    while (result.digits < 1000000) {
        result.digits *= 10;
        result.exponent--;
    }
    /* These digits are as good as random, so no branch depends on them. */
    static const uint32_t shifts[] = {1, 10, 100};
    const int missing = (result.digits < 100000000) + (result.digits < 10000000);
    return (decimal){result.digits * shifts[missing], result.exponent - missing};
}

/* One digit in each byte, the first in the lowest, by halving the fields three times. */
static uint64_t spread_digits(uint32_t eight_digits) {
    const uint64_t fours = eight_digits / 10000 | (uint64_t)(eight_digits % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007Fu;
    const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000Fu;
    return tens | (twos - tens * 10) << 8;
}

static void put_digits(char *text, uint64_t digits) {
    const uint64_t characters = htole64(digits | 0x3030303030303030u);
    memcpy(text, &characters, sizeof characters);
}

char *format_float(char *text, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (!isfinite(value)) {
        return text + snprintf(text, FLOAT_TEXT_BYTES, "%f", (double)value);
    }
    *text = '-';
    text += bits >> 31;
    bits &= 0x7FFFFFFF;
    if (bits == 0) {
        *text = '0';
        return text + 1;
    }
    const decimal number = shortest_decimal(fabsf(value), bits);
    const int exponent = number.exponent;
    const char first = (char)('0' + number.digits / 100000000);
    const uint64_t rest = spread_digits(number.digits % 100000000);
    const int rest_count = rest == 0 ? 0 : 8 - __builtin_clzll(rest) / 8;

    if (exponent < 0 && exponent >= LEAST_FIXED_EXPONENT) {
        put_digits(text, 0);
        text[1] = '.';
        text += 1 - exponent;
        *text = first;
        put_digits(text + 1, rest);
        return text + 1 + rest_count;
    }
    const bool is_fixed = exponent >= 0 && exponent < DIGITS - 1;
    const int whole = is_fixed ? exponent : 0; /* how many of the rest precede the point */
    *text = first;
    put_digits(text + 1, rest);
    text[1 + whole] = '.';
    put_digits(text + 2 + whole, rest >> 8 * whole);
    text += rest_count > whole ? 2 + rest_count : 1 + whole;
    if (is_fixed) {
        return text;
    }
    const int size = exponent < 0 ? -exponent : exponent;
    *text++ = 'e';
    *text++ = exponent < 0 ? '-' : '+';
    *text++ = (char)('0' + size / 10);
    *text++ = (char)('0' + size % 10);
    return text;
}
