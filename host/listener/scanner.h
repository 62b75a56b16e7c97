/* Steps through settings text, and words its errors with their line and column. */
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

/* Skips a byte-order mark. */
ambi_scanner ambi_scan_begin(const char *text, size_t length);

/* Puts "LINE:COLUMN: " of `place` before the thread's error text. */
void ambi_scan_locate(const ambi_scanner *scan, const char *place);

#define AMBI_SCAN_FAIL(scan, place, ...)                                                           \
    (ambi_set_error(__VA_ARGS__), ambi_scan_locate(scan, place), (amb_status)AMB_BAD_DATA)

/* Passes empty lines and comments; false at the end of the text. */
bool ambi_scan_to_content(ambi_scanner *scan);

/* Whether only a comment is left of the line. */
bool ambi_scan_at_line_end(const ambi_scanner *scan);

/* Each takes what it names if that comes next, and tells whether it did. */
bool ambi_scan_mark(ambi_scanner *scan, char mark);
bool ambi_scan_word(ambi_scanner *scan, const char *word);
bool ambi_scan_number(ambi_scanner *scan, float *value);

/* The length of the run of letters, digits, '_' and '-' that comes next. */
size_t ambi_scan_word_length(const ambi_scanner *scan);

/* Takes a channel's name, up to but not including ']'. */
amb_status ambi_scan_name(ambi_scanner *scan, char name[AMB_MAX_CHANNEL_NAME + 1]);

#endif
