/* Which column of a table holds what, by the names in its header. */
#ifndef AMBIENCE_SIM_LAYOUT_H
#define AMBIENCE_SIM_LAYOUT_H

#include "formats/table/record.h"
#include "formats/table/table_def.h"

enum { NO_COLUMN = -1 };

enum { ROLE_EAST, ROLE_UP, ROLE_NORTH, ROLE_NAMED, ROLE_COUNT = ROLE_NAMED + MAX_NAMED_COLUMNS };

typedef struct column_layout {
    int columns[ROLE_COUNT];       /* places in a row, or NO_COLUMN */
    const char *names[ROLE_COUNT]; /* for messages */
    int unread_height; /* the height column of a table whose rows are on the ground, or NO_COLUMN */
    bool in_degrees;   /* east and north are longitude and latitude */
    int found;         /* how many of the columns that it needs it has */
    const char *missing; /* the first that it lacks, or NULL */
    int repeated;        /* a column that has the name of one before it, or NO_COLUMN */
} column_layout;

/* Takes a row as the header. */
column_layout layout_of(const record *header, const table_def *def, up_axis up);

/* ROLE_COUNT for a column that is not read. */
int layout_role(const column_layout *layout, size_t column);

/* Notes if y is taken for north. Where an optional column is absent, warns of an unread one that
 * has a similar name, or else of the unread ones that hold mostly numbers. For each column,
 * `number_surplus` is the count of its numbers less that of its other filled cells. */
void layout_report(const column_layout *layout, const record *header, const int *number_surplus,
                   const table_def *def, up_axis up, const char *file);

#endif
