/* The inside of a table reader, for the files of this folder. */
#ifndef AMBIENCE_SIM_TABLE_READER_H
#define AMBIENCE_SIM_TABLE_READER_H

#include "base/memory.h"
#include "formats/table/layout.h"
#include "formats/table/number_form.h"

struct table {
    text_stream stream;
    table_def def;
    table_options options;

    char delimiter;
    layout plan;
    size_t width; /* cells in each row */
    uint64_t header_line;
    number_form numbers;

    record row;    /* the header, until the first row is read */
    uint64_t line; /* where it begins */
    uint64_t next_line;
    ARRAY(char) texts[MAX_NAMED_COLUMNS];
};

/* table_open for an input, which it takes over. */
table *table_open_input(input source, const table_def *def, const table_options *options,
                        problem *error);

/* Finds the delimiter, the header and the form of the numbers, and moves past the header. */
bool table_settle_form(table *reader, problem *error);

/* Reports why the row at `line` could not be split. */
bool table_fail_to_split(const table *reader, split_result fault, uint64_t line, problem *error);

#endif
