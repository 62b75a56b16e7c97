/* A table reader's private state, for the files of this folder. */
#ifndef AMBIENCE_SIM_TABLE_READER_H
#define AMBIENCE_SIM_TABLE_READER_H

#include "base/memory.h"
#include "formats/table/layout.h"
#include "formats/table/number_form.h"
#include "formats/table/up_check.h"

struct table {
    const char *name; /* for messages */
    text_stream stream;
    table_def def;
    table_options options;

    char delimiter;
    column_layout layout;
    size_t width; /* cells in each row */
    uint64_t header_line;
    number_form numbers;
    up_check axes;

    record row;    /* the header, until the first row is read */
    uint64_t line; /* where it begins */
    uint64_t next_line;
    ARRAY(char) texts[MAX_NAMED_COLUMNS];
};
typedef struct table table;

#endif
