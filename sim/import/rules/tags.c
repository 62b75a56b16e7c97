#include "import/rules/tags.h"

#include "formats/table/number_parse.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define FOOT 0.3048

void text_list_free(text_list *texts) {
    for (size_t i = 0; i < texts->count; i++) {
        free(texts->items[i]);
    }
    ARRAY_FREE(*texts);
}

/* Unescapes the quoted text at *at in place, and moves past it. */
static const char *take_quoted(char **at) {
    if (**at != '"') {
        return NULL;
    }
    char *const start = *at + 1;
    char *from = start;
    char *to = start;
    for (; *from != '"'; from++) {
        from += *from == '\\';
        if (*from == '\0') {
            return NULL;
        }
        *to++ = *from;
    }
    *to = '\0';
    *at = from + 1;
    return start;
}

bool tags_unpack(char *text, tag_list *tags) {
    while (*text != '\0') {
        const char *key = take_quoted(&text);
        if (key == NULL || strncmp(text, "=>", 2) != 0) {
            return false;
        }
        text += 2;
        const char *value = take_quoted(&text);
        if (value == NULL) {
            return false;
        }
        ARRAY_PUSH(*tags, (tag){key, value});
        text += strspn(text, ", ");
    }
    return true;
}

/* Returns what follows the number and its padding, or NULL if there is no number. */
static const char *take_number(const char *text, double *number) {
    text += strspn(text, " +");
    if (!isdigit((unsigned char)*text)) {
        return NULL;
    }
    char digits[64];
    size_t length = strspn(text, "0123456789.,");
    if (text[length] == 'e' || text[length] == 'E') {
        length += 1 + strspn(text + length + 1, "0123456789+-");
    }
    (void)snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    char *comma = strchr(digits, ',');
    if (comma != NULL) {
        *comma = '.';
    }
    return parse_number(digits, strlen(digits), number) ? text + length + strspn(text + length, " ")
                                                        : NULL;
}

static bool ends_value(const char *rest) {
    return *rest == '\0' || *rest == ';' || *rest == '-';
}

bool tag_read_count(const char *text, double *count) {
    const char *rest = take_number(text, count);
    return rest != NULL && ends_value(rest);
}

bool tag_read_metres(const char *text, double *metres) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1}, {"meters", 1}, {"metres", 1}, {"ft", FOOT}, {"feet", FOOT}};
    const char *rest = take_number(text, metres);
    if (rest == NULL || ends_value(rest)) {
        return rest != NULL;
    }
    if (*rest == '\'') {
        double inches = 0;
        (void)take_number(rest + 1, &inches);
        *metres = (*metres + inches / 12) * FOOT;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcasecmp(rest, units[i].name) == 0) {
            *metres *= units[i].metres;
            return true;
        }
    }
    return false;
}
