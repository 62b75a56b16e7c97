/* Splits one row of delimited text into cells, without copying or changing it. */
#ifndef AMBIENCE_SIM_RECORD_H
#define AMBIENCE_SIM_RECORD_H

#include "formats/table/text_stream.h"

enum { MAX_COLUMNS = 16384 };

/* What reading a cell has shown. A plain number is written as in C, except that its decimal mark
 * may be a comma. */
typedef enum cell_content { CELL_UNREAD, CELL_NUMBER, CELL_PLAIN_NUMBER } cell_content;

typedef struct cell {
    const char *text; /* within its quotes, if it has them; otherwise without its padding */
    uint32_t length;
    bool quoted;     /* so a quote in the text is written twice */
    uint8_t content; /* a cell_content */
} cell;

typedef struct record {
    cell *cells;    /* room for MAX_COLUMNS */
    size_t count;   /* after a fault, the cells before it */
    uint32_t lines; /* line ends passed, those within quotes included */
    const char *next;
} record;

typedef enum split_result {
    SPLIT_DONE,
    SPLIT_NEEDS_MORE, /* the row goes on past the stream's text */
    SPLIT_OPEN_QUOTE,
    SPLIT_TEXT_AFTER_QUOTE,
    SPLIT_TOO_LONG,
    SPLIT_TOO_WIDE
} split_result;

/* The row that begins at `at`, within the stream's text. */
split_result record_split(record *row, const text_stream *stream, const char *at, char delimiter);

/* Fills the problem with why the row at `line` could not be split, and gives false. */
bool record_fail(const record *row, const text_stream *stream, split_result fault, uint64_t line,
                 problem *error);

/* The cell without leading and trailing spaces, even if they are within its quotes. */
cell cell_trimmed(cell padded);

/* Whether it is a number with either decimal mark. */
bool cell_is_number(cell padded);

/* Whether the cells from `first` on are all empty. */
bool record_is_blank_from(const record *row, size_t first);

/* Past the end of the line that `at` is in. */
const char *skip_line(const char *at);

/* For "%.*s" in a message: enough of a cell to recognise it. */
#define CELL_EXCERPT(shown) ((shown).length < 60 ? (int)(shown).length : 60), (shown).text

#endif
