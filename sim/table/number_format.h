/* Numbers as text, whatever the locale. */
#ifndef AMBIENCE_SIM_NUMBER_FORMAT_H
#define AMBIENCE_SIM_NUMBER_FORMAT_H

/* The room that format_float needs; the text itself is at most 15 bytes. */
enum { FLOAT_TEXT_BYTES = 32 };

/* Writes digits that read back as the same float32, nearly always the fewest that do, with no
 * terminator. Returns the end. */
char *format_float(char *text, float value);

#endif
