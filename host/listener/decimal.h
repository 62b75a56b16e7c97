/* Floats as text with a '.', whatever locale the game has set. */
#ifndef AMBIENCE_LISTENER_DECIMAL_H
#define AMBIENCE_LISTENER_DECIMAL_H

#include <stddef.h>

enum { AMBI_DECIMAL_BYTES = 32 };

/* Reads the number that begins `text`, correctly rounded, and gives its length; 0 if there is none
 * or it has over 100 digits. One too large for a float is infinite. */
size_t ambi_decimal_read(const char *text, size_t length, float *value);

/* Writes a finite value with as few digits as read back to the same bits, and a terminator. */
void ambi_decimal_write(float value, char text[AMBI_DECIMAL_BYTES]);

#endif
