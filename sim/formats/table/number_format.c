#include "formats/table/number_format.h"

#include "formats/table/powers_of_ten.h"

#include <endian.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 9, FRACTION_BITS = 23, LEAST_FIXED_EXPONENT = -4, BLOCK = 32 };

/* A number on its way to text: digits * 10^(exponent - 8). */
typedef struct decimal {
    uint32_t digits;
    int exponent;
    uint64_t rest; /* the digits after the first, as they are split off */
} decimal;

/* The idea is that of Raffaello Giulietti's Schubfach. The number is scaled by a power of ten so
 * that the gap to the next float is from 1 to 10. The interval that reads back as the number then
 * holds the nearest whole number, and at most one multiple of ten, which has a digit fewer. Doubles
 * are exact to 1e-7 here, so the interval is narrowed by 1e-6. */
static decimal shortest_decimal(float value) {
    const float magnitude = fabsf(value);
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    if (bits == 0 || !isfinite(value)) {
        return (decimal){0};
    }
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
    decimal result = {.digits = (tens & use_tens) | (nearest & ~use_tens),
                      .exponent = DIGITS - 1 - scale};
    while (result.digits < 1000000) {
        result.digits *= 10;
        result.exponent--;
    }
    return result;
}

/* Leaves the first digit in `digits`, and four more in each half of `rest`. The digits are as good
 * as random, so no branch depends on how many there are. */
static void split_digits(decimal *number) {
    static const uint32_t shifts[] = {1, 10, 100};
    const int missing = (number->digits < 100000000) + (number->digits < 10000000);
    const uint32_t nine = number->digits * shifts[missing];
    number->exponent -= nine != 0 ? missing : 0;
    number->digits = nine / 100000000;
    number->rest = (nine / 10000 - number->digits * 10000) | (uint64_t)(nine % 10000) << 32;
}

/* One digit in each byte, the first in the lowest, by halving the fields twice more. */
static uint64_t spread_digits(uint64_t fours) {
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007Fu;
    const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000Fu;
    return tens | (twos - tens * 10) << 8;
}

static void put_digits(char *text, uint64_t digits) {
    const uint64_t characters = htole64(digits | 0x3030303030303030u);
    memcpy(text, &characters, sizeof characters);
}

static char *lay_out(char *text, float value, const decimal *number) {
    if (!isfinite(value)) {
        return text + snprintf(text, FLOAT_TEXT_BYTES, "%f", (double)value);
    }
    *text = '-';
    text += signbit(value) != 0;
    const int exponent = number->exponent;
    const uint64_t rest = number->rest;
    const int rest_count =
        (64 + 6 - __builtin_clzll(rest << 1 | 1)) / 8; /* up to the last that is not 0 */
    const char first = (char)('0' + number->digits);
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

/* One number is a long chain of steps that each wait for the last. Taking a block through each step
 * in turn lets the processor work on several at once. */
char *format_floats(char *text, const float *values, size_t count, char after) {
    decimal numbers[BLOCK];
    for (size_t done = 0; done < count; done += BLOCK) {
        const size_t part = count - done < BLOCK ? count - done : BLOCK;
        for (size_t i = 0; i < part; i++) {
            numbers[i] = shortest_decimal(values[done + i]);
        }
        for (size_t i = 0; i < part; i++) {
            split_digits(&numbers[i]);
        }
        for (size_t i = 0; i < part; i++) {
            numbers[i].rest = spread_digits(numbers[i].rest);
        }
        for (size_t i = 0; i < part; i++) {
            text = lay_out(text, values[done + i], &numbers[i]);
            *text++ = after;
        }
    }
    return text;
}

char *format_float(char *text, float value) {
    return format_floats(text, &value, 1, '\0') - 1;
}

char *format_double(char *text, double value) {
    const int length = snprintf(text, FLOAT_TEXT_BYTES, "%.15g", value);
    return text + (strtod(text, NULL) == value ? length
                                               : snprintf(text, FLOAT_TEXT_BYTES, "%.17g", value));
}
