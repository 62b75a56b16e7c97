/* Numbers as text, whatever the locale. docs/tables.md has the measurement that justifies a
 * printer of our own. */
#ifndef AMBIENCE_SIM_NUMBER_FORMAT_H
#define AMBIENCE_SIM_NUMBER_FORMAT_H

#include <stddef.h>

/* The room that one number needs. The text of a float is at most 15 bytes. */
enum { FLOAT_TEXT_BYTES = 32 };

/* Writes digits that read back as the same float32, nearly always the fewest that do, and a
 * terminator, whose place it returns. */
char *format_float(char *text, float value);

/* The same for a double, with 15 digits if they read back and otherwise 17. */
char *format_double(char *text, double value);

/* format_float for many, each followed by `after`, in FLOAT_TEXT_BYTES of room for each. */
char *format_floats(char *text, const float *values, size_t count, char after);

#endif
