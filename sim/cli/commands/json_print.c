#include "cli/commands/json_print.h"

#include "base/text.h"

json_t *json_any_text(const char *text) {
    json_t *value = text != NULL ? json_string(text) : json_null();
    if (value == NULL) {
        char escaped[2048];
        text_escape(escaped, sizeof escaped, text);
        value = json_string(escaped);
    }
    return value;
}

void json_print(json_t *value) {
    (void)json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    (void)putchar('\n');
    json_decref(value);
}
