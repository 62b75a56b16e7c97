/* Steps through settings text, and adds the line and column to its errors. */
#ifndef AMBIENCE_LISTENER_SCANNER_H
#define AMBIENCE_LISTENER_SCANNER_H

#include <ambience/field.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct ambi_scanner {
    const char *begin;
    const char *next; /* never at a space or a tab */
    const char *end;
} ambi_scanner;

/* Starts at the first character, after a byte-order mark if there is one. */
ambi_scanner ambi_scan_begin(const char *text, size_t length);

/* Puts "LINE:COLUMN: " of `place` before the thread's error text. */
void ambi_scan_locate_error(const ambi_scanner *scan, const char *place);

#define AMBI_SCAN_FAIL(scan, place, ...)                                                           \
    (ambi_set_error(__VA_ARGS__), ambi_scan_locate_error(scan, place), (amb_status)AMB_BAD_DATA)

/* Skips comments too. Returns false at the end of the text. */
bool ambi_scan_skip_empty_lines(ambi_scanner *scan);

/* Whether only a comment is left of the line. */
bool ambi_scan_at_line_end(const ambi_scanner *scan);

/* If the character, the word or a number comes next, these move past it and return true. */
bool ambi_scan_character(ambi_scanner *scan, char character);
bool ambi_scan_word(ambi_scanner *scan, const char *word);
bool ambi_scan_number(ambi_scanner *scan, float *value);

/* The length of the run of letters, digits, '_' and '-' that comes next. */
size_t ambi_scan_word_length(const ambi_scanner *scan);

/* Reads a channel's name, decoding escapes such as %5D, up to but not including ']'. */
amb_status ambi_scan_name(ambi_scanner *scan, char name[AMB_MAX_CHANNEL_NAME + 1]);

#endif
