/* The one reader of tables, in whatever form they were saved (docs/tables.md). It streams, so
 * memory does not grow with the rows. Every table has a position in each row, and may have other
 * columns that the caller names. Errors begin "FILE:LINE:COLUMN: ". */
#ifndef AMBIENCE_SIM_TABLE_H
#define AMBIENCE_SIM_TABLE_H

#include "formats/table/table_def.h"

typedef struct table_row {
    float x; /* metres east, up and north, whatever the table's axes and unit */
    float y;
    float z;
    double numbers[MAX_NAMED_COLUMNS];    /* by place in table_def.columns */
    const char *texts[MAX_NAMED_COLUMNS]; /* valid until the next row */
} table_row;

typedef struct table table;

/* Detects the table's form and finds its header. "-" is standard input; NULL options are the
 * defaults. Returns NULL on failure. */
table *table_open(const char *path, const table_def *def, const table_options *options,
                  problem *error);

/* The same for an open input, which it takes over. */
table *table_open_input(input source, const table_def *def, const table_options *options,
                        problem *error);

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
