/* JSON for standard output. */
#ifndef AMBIENCE_SIM_JSON_PRINT_H
#define AMBIENCE_SIM_JSON_PRINT_H

#include <jansson.h>

/* Null for NULL. Text that is not UTF-8, as a driver may give, has its bytes escaped. */
json_t *json_any_text(const char *text);

/* Prints a value in ASCII, with every digit of its numbers, and releases it. */
void json_print(json_t *value);

#endif
