/* The readers of options' values. */
#include "cli/flags/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The end of the finite decimal number that begins `text`, or NULL. */
static const char *scan_number(const char *text, double *number) {
    text += strspn(text, " ");
    char *end = NULL;
    *number = strtod(text, &end);
    const size_t length = (size_t)(end - text);
    const bool is_decimal = length > 0 && length <= strspn(text, "0123456789+-.eE");
    return is_decimal && isfinite(*number) ? end + strspn(end, " ") : NULL;
}

bool option_read_flag(const option *self, const char *text, void *value, problem *error) {
    (void)self, (void)text, (void)error;
    *(bool *)value = true;
    return true;
}

bool option_read_text(const option *self, const char *text, void *value, problem *error) {
    *(const char **)value = text;
    return text[0] != '\0' || FAIL_CALL(error, "%s is empty", self->value_name);
}

bool option_read_whole(const option *self, const char *text, void *value, problem *error) {
    /* A long double holds every 64-bit number, and lets 1e6 be typed. */
    double rough = 0;
    const char *end = scan_number(text, &rough);
    const long double number = strtold(text, NULL);
    const long double most = fminl(self->high, self->bytes == 4 ? UINT32_MAX : UINT64_MAX);
    if (end == NULL || *end != '\0' || number != floorl(number) || number < self->low ||
        number > most) {
        return FAIL_CALL(error, "'%s' is not a whole number from %.0f to %.0Lf", text, self->low,
                         most);
    }
    if (self->bytes == sizeof(uint32_t)) {
        *(uint32_t *)value = (uint32_t)number;
    } else {
        *(uint64_t *)value = (uint64_t)number;
    }
    return true;
}

bool option_read_number(const option *self, const char *text, void *value, problem *error) {
    double number = 0;
    const char *end = scan_number(text, &number);
    if (end == NULL || *end != '\0') {
        return FAIL_CALL(error, "'%s' is not a finite number%s", text,
                         strchr(text, ',') != NULL ? "; write it like 1234.5" : "");
    }
    if (number < self->low || number > self->high) {
        return FAIL_CALL(error, "%s is out of range; give a number from %.10g to %.10g", text,
                         self->low, self->high);
    }
    if (self->bytes == sizeof(float)) {
        *(float *)value = strtof(text, NULL);
    } else {
        *(double *)value = number;
    }
    return true;
}

bool option_read_choice(const option *self, const char *text, void *value, problem *error) {
    const char *word = self->value_name;
    for (int choice = 0; *word != '\0'; choice++) {
        const size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncasecmp(word, text, length) == 0) {
            memcpy(value, &choice, sizeof choice);
            return true;
        }
        word += length + (word[length] == '|');
    }
    return FAIL_CALL(error, "'%s' is not one of %s", text, self->value_name);
}

bool option_read_size(const option *self, const char *text, void *value, problem *error) {
    const char *at = text;
    for (int i = 0; i < 2; i++) {
        const size_t digits = strspn(at, "0123456789");
        const double side = (double)strtoull(at, NULL, 10);
        const bool ends_well = i == 0 ? at[digits] == 'x' || at[digits] == 'X' : at[digits] == '\0';
        if (digits == 0 || !ends_well || side < self->low || side > self->high) {
            return FAIL_CALL(error, "'%s' is not a size such as 800x600, each from %.0f to %.0f",
                             text, self->low, self->high);
        }
        ((uint32_t *)value)[i] = (uint32_t)side;
        at += digits + 1;
    }
    return true;
}

bool option_read_numbers(const option *self, const char *text, double *numbers, size_t count,
                         problem *error) {
    const char *at = text;
    for (size_t i = 0; i < count; i++) {
        at = scan_number(at, &numbers[i]);
        if (at == NULL || *at != (i + 1 < count ? ',' : '\0')) {
            return FAIL_CALL(error, "'%s' is not %s: give %zu finite numbers with commas between",
                             text, self->value_name, count);
        }
        at++;
    }
    return true;
}
