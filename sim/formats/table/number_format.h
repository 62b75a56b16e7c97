/* Numbers as text, whatever the locale. */
#ifndef AMBIENCE_SIM_NUMBER_FORMAT_H
#define AMBIENCE_SIM_NUMBER_FORMAT_H

#include <stddef.h>

/* The room that format_float needs; the text itself is at most 15 bytes. */
enum { FLOAT_TEXT_BYTES = 32 };

/* Writes digits that read back as the same float32, nearly always the fewest that do, and a
 * terminator, whose place it returns. */
char *format_float(char *text, float value);

/* The same for many, each followed by `after`, in FLOAT_TEXT_BYTES of room for each. */
char *format_floats(char *text, const float *values, size_t count, char after);

#endif
