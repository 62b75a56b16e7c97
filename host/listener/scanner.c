#include "listener/scanner.h"

#include "base/error.h"
#include "listener/decimal.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static size_t remaining(const ambi_scanner *scan) {
    return (size_t)(scan->end - scan->next);
}

static bool is_newline(char character) {
    return character == '\n' || character == '\r';
}

static bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

/* Moves past `length` bytes, and past the blanks after them. */
static void advance(ambi_scanner *scan, size_t length) {
    assert(length <= remaining(scan));
    scan->next += length;
    while (remaining(scan) > 0 && is_blank(*scan->next)) {
        scan->next++;
    }
}

ambi_scanner ambi_scan_begin(const char *text, size_t length) {
    const size_t byte_order_mark = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    ambi_scanner scan = {
        .begin = text + byte_order_mark, .next = text + byte_order_mark, .end = text + length};
    advance(&scan, 0);
    return scan;
}

void ambi_scan_locate_error(const ambi_scanner *scan, const char *place) {
    assert(place >= scan->begin && place <= scan->end);
    unsigned long line = 1;
    unsigned long column = 1;
    for (const char *next = scan->begin; next < place; next++) {
        if (is_newline(*next)) {
            line += *next == '\r' || next == scan->begin || next[-1] != '\r';
            column = 1;
        } else {
            column += (*next & 0xC0) != 0x80; /* characters, not bytes */
        }
    }
    char cause[1024];
    (void)snprintf(cause, sizeof cause, "%s", amb_last_error());
    ambi_set_error("%lu:%lu: %s", line, column, cause);
}

bool ambi_scan_at_line_end(const ambi_scanner *scan) {
    return remaining(scan) == 0 || *scan->next == '#' || is_newline(*scan->next);
}

bool ambi_scan_skip_empty_lines(ambi_scanner *scan) {
    while (remaining(scan) > 0 && ambi_scan_at_line_end(scan)) {
        while (remaining(scan) > 1 && !is_newline(*scan->next)) {
            scan->next++;
        }
        advance(scan, 1);
    }
    return remaining(scan) > 0;
}

bool ambi_scan_character(ambi_scanner *scan, char character) {
    const bool found = remaining(scan) > 0 && *scan->next == character;
    advance(scan, found);
    return found;
}

size_t ambi_scan_word_length(const ambi_scanner *scan) {
    size_t length = 0;
    for (; length < remaining(scan); length++) {
        const char next = scan->next[length];
        if (!((next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z') ||
              (next >= '0' && next <= '9') || next == '_' || next == '-')) {
            break;
        }
    }
    return length;
}

bool ambi_scan_word(ambi_scanner *scan, const char *word) {
    const size_t length = ambi_scan_word_length(scan);
    const bool found = length == strlen(word) && memcmp(scan->next, word, length) == 0;
    advance(scan, found ? length : 0);
    return found;
}

bool ambi_scan_number(ambi_scanner *scan, float *value) {
    const size_t length = ambi_decimal_read(scan->next, remaining(scan), value);
    advance(scan, length);
    return length > 0;
}

/* For any other character it gives -256, so that a pair of digits with one is negative too. */
static int hex_digit(char character) {
    static const char digits[] = "0123456789ABCDEF0123456789abcdef";
    const char *found = memchr(digits, character, sizeof digits - 1);
    return found != NULL ? (int)(found - digits) % 16 : -256;
}

amb_status ambi_scan_name(ambi_scanner *scan, char name[AMB_MAX_CHANNEL_NAME + 1]) {
    const char *first = scan->next;
    size_t length = 0;
    while (remaining(scan) > 0 && *scan->next != ']' && !is_newline(*scan->next)) {
        int byte = (uint8_t)*scan->next;
        const bool escaped = byte == '%';
        if (escaped) {
            byte = remaining(scan) >= 3 ? hex_digit(scan->next[1]) * 16 + hex_digit(scan->next[2])
                                        : -1;
        }
        if (byte <= 0) {
            return AMBI_SCAN_FAIL(scan, scan->next,
                                  "a name holds no zero byte, and '%%' needs two hexadecimal "
                                  "digits; write %%25 for the sign itself");
        }
        if (length == AMB_MAX_CHANNEL_NAME) {
            return AMBI_SCAN_FAIL(scan, first,
                                  "a channel's name is at most %d bytes, and ends at ']'",
                                  AMB_MAX_CHANNEL_NAME);
        }
        name[length++] = (char)byte;
        scan->next += escaped ? 3 : 1;
    }
    name[length] = '\0';
    return length > 0 ? AMB_OK : AMBI_SCAN_FAIL(scan, first, "expected a channel's name");
}
