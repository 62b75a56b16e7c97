/* Which column of a table holds what, by the names in its header. */
#ifndef AMBIENCE_SIM_LAYOUT_H
#define AMBIENCE_SIM_LAYOUT_H

#include "formats/table/record.h"

enum { NO_COLUMN = -1 };

enum { ROLE_EAST, ROLE_UP, ROLE_NORTH, ROLE_NAMED, ROLE_COUNT = ROLE_NAMED + MAX_NAMED_COLUMNS };

typedef struct layout {
    int columns[ROLE_COUNT];       /* places in a row, or NO_COLUMN */
    const char *names[ROLE_COUNT]; /* for messages */
    bool in_degrees;               /* east and north are longitude and latitude */
    int found;                     /* how many of the columns that it needs it has */
    const char *missing;           /* the first that it lacks, or NULL */
    int repeated;                  /* a column that has the name of one before it, or NO_COLUMN */
} layout;

/* Takes a row as the header. */
layout layout_of(const record *header, const table_def *def, up_axis up);

/* ROLE_COUNT for a column that is not read. */
int layout_role(const layout *plan, size_t column);

/* Tells of a column that is taken for north, and of those that look meant to be read but are not.
 */
void layout_remark(const layout *plan, const record *header, const table_def *def, up_axis up,
                   const char *file);

#endif
