/* Detects how a table is written, from its beginning. */
#ifndef AMBIENCE_SIM_TABLE_FORM_H
#define AMBIENCE_SIM_TABLE_FORM_H

#include "formats/table/reader.h"

/* Finds the delimiter, the header and the decimal mark, and moves past the header. */
bool table_detect_form(table *reader, problem *error);

#endif
