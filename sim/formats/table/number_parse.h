/* Numbers as people write them, whatever the locale. docs/tables.md has the measurement that
 * justifies a parser of our own. `mark` is the decimal mark, '.' or ','. */
#ifndef AMBIENCE_SIM_NUMBER_PARSE_H
#define AMBIENCE_SIM_NUMBER_PARSE_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_NUMBER_BYTES = 400, NUMBER_PADDING = 8 };

/* A finite number as C writes it in decimal, such as -1.5e3, with nothing around it. Every program
 * reads typed numbers with this. */
bool parse_number(const char *text, size_t length, double *value);

/* A time of day from 0 to 24, such as 18.5 or 18:30. */
bool parse_hour(const char *text, float *hour);

/* The fast path, for a sign, up to 19 digits around a mark, and an exponent. With
 * `as_float` the value is the nearest float32, otherwise the nearest double. False means only that
 * number_normalize must decide. The text must be followed by NUMBER_PADDING bytes that can be read,
 * the first no part of a number. */
bool number_parse_quickly(const char *text, size_t length, char mark, bool as_float, double *value);

/* A number rewritten as C writes it. */
typedef struct normalized_number {
    char text[MAX_NUMBER_BYTES + NUMBER_PADDING];
    size_t length;
    bool has_mark;
    bool has_groups; /* of thousands */
} normalized_number;

/* Takes all that the fast path does, a Unicode minus, and thousands separated by the other mark, a
 * space or an apostrophe. False if the text is not a number. */
bool number_normalize(const char *text, size_t length, char mark, normalized_number *number);

/* Correctly rounded; infinite if it is too large. */
double normalized_value(const normalized_number *number, bool as_float);

#endif
