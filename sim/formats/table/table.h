/* The one reader of tables, in whatever form they were saved (docs/tables.md). It streams, so
 * memory does not grow with the rows. Every table has a position in each row, and may have other
 * columns that the caller names. Errors begin "FILE:LINE:COLUMN: ". */
#ifndef AMBIENCE_SIM_TABLE_H
#define AMBIENCE_SIM_TABLE_H

#include "base/problem.h"

#include <stddef.h>

typedef enum up_axis { UP_Y, UP_Z } up_axis;
typedef enum decimal_mark { DECIMAL_AUTO, DECIMAL_POINT, DECIMAL_COMMA } decimal_mark;
typedef enum table_delimiter {
    DELIMITER_AUTO,
    DELIMITER_COMMA,
    DELIMITER_SEMICOLON,
    DELIMITER_TAB
} table_delimiter;
typedef enum text_encoding {
    ENCODING_AUTO,
    ENCODING_UTF8,
    ENCODING_UTF16LE,
    ENCODING_UTF16BE,
    ENCODING_WINDOWS_1252
} text_encoding;

/* What the user says about their tables. All zero is the defaults. */
typedef struct table_options {
    up_axis up;
    double unit; /* metres in one unit of a coordinate; 0 for 1 */
    decimal_mark decimal;
    table_delimiter delimiter;
    text_encoding encoding;
} table_options;

/* Turns `lon` and `lat` columns, in degrees, into metres; false for a place that it cannot. */
typedef struct table_projection {
    bool (*to_map)(const void *context, double longitude, double latitude, double *x, double *z);
    const void *context;
} table_projection;

typedef enum column_type {
    COLUMN_FLOAT, /* a finite number, correctly rounded to float32 */
    COLUMN_DOUBLE,
    COLUMN_TEXT /* UTF-8 without its padding; NULL if it is optional, and absent or empty */
} column_type;

typedef struct table_column {
    const char *name; /* NULL ends the list */
    column_type type;
    bool optional;
    double fallback;       /* an optional number's value, where the table has no such column */
    const char *spellings; /* all the names that it may have, such as "wkt|geom"; NULL for one */
} table_column;

enum { MAX_NAMED_COLUMNS = 4 };

typedef struct table_def {
    table_column columns[MAX_NAMED_COLUMNS]; /* besides the position's */
    bool on_ground;                          /* the height column is not read */
    bool without_position;                   /* for a table of shapes, which are in a text column */
    table_projection projection;             /* all zero where there is none */
} table_def;

typedef struct table_row {
    float x; /* metres east, up and north, whatever the table's axes and unit */
    float y;
    float z;
    double numbers[MAX_NAMED_COLUMNS];    /* by place in table_def.columns */
    const char *texts[MAX_NAMED_COLUMNS]; /* valid until the next row */
} table_row;

typedef struct table table;

/* Settles the table's form and finds its header. "-" is standard input; NULL options are the
 * defaults. Returns NULL on failure. */
table *table_open(const char *path, const table_def *def, const table_options *options,
                  problem *error);

/* The same for bytes in memory, which must outlive the table. `name` is for messages. */
table *table_open_memory(const char *name, const void *bytes, size_t count, const table_def *def,
                         const table_options *options, problem *error);

/* Accepts NULL. */
void table_close(table *reader);

typedef enum table_step { TABLE_ROW, TABLE_END, TABLE_FAILED } table_step;

table_step table_next(table *reader, table_row *row, problem *error);

/* For a caller that wants every column: their number, and a cell of the last row (of the header,
 * before the first) as UTF-8 without its padding, to be freed. */
size_t table_width(const table *reader);
char *table_copy_cell(const table *reader, size_t column);

/* Puts the place of the last row's cell in a named column before the caller's own error. */
void table_add_place(const table *reader, size_t column, problem *error);

#endif
