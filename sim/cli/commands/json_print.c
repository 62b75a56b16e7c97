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

bool json_print(json_t *value, problem *error) {
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    json_decref(value);
    if (text == NULL) {
        return FAIL(error, "out of memory");
    }
    (void)puts(text);
    free(text);
    return true;
}
