#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

size_t utf8_character_length(const char *bytes, size_t available) {
    const unsigned char *at = (const unsigned char *)bytes;
    if (available == 0 || at[0] < 0x80) {
        return available > 0;
    }
    const size_t length = at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : 4;
    if (at[0] < 0xC2 || at[0] > 0xF4 || length > available) {
        return 0;
    }
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    const bool overlong = (at[0] == 0xE0 && at[1] < 0xA0) || (at[0] == 0xF0 && at[1] < 0x90);
    const bool no_character = (at[0] == 0xED && at[1] > 0x9F) || (at[0] == 0xF4 && at[1] > 0x8F);
    return overlong || no_character ? 0 : length;
}

bool utf8_is_text(const char *bytes, size_t count) {
    for (size_t at = 0, step = 0; at < count; at += step) {
        step = utf8_character_length(bytes + at, count - at);
        if (step == 0 || bytes[at] == '\0') {
            return false;
        }
    }
    return true;
}

static bool is_control(const unsigned char *at) {
    return at[0] < 0x20 || at[0] == 0x7F || (at[0] == 0xC2 && at[1] < 0xA0);
}

void text_escape(char *escaped, size_t capacity, const char *text) {
    enum { LONGEST_PIECE = 4 };
    const char *end = text + strlen(text);
    size_t used = 0;
    while (text < end && used + LONGEST_PIECE < capacity) {
        const size_t length = utf8_character_length(text, (size_t)(end - text));
        if (length == 0 || is_control((const unsigned char *)text)) {
            (void)snprintf(escaped + used, capacity - used, "\\x%02X", (unsigned char)*text++);
            used += LONGEST_PIECE;
        } else {
            memcpy(escaped + used, text, length);
            used += length;
            text += length;
        }
    }
    escaped[used] = '\0';
}

bool has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path);
    const size_t tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}
