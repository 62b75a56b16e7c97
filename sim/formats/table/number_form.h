/* How one table writes its numbers: which mark is the decimal one, and whether the other sets
 * thousands apart. */
#ifndef AMBIENCE_SIM_NUMBER_FORM_H
#define AMBIENCE_SIM_NUMBER_FORM_H

#include "formats/table/record.h"
#include "formats/table/table_def.h"

typedef struct number_form {
    const char *file; /* for notes */
    char delimiter;
    char mark;          /* '.' or ','; 0 while no number has shown it */
    uint64_t mark_line; /* the line that showed it; 0 if the user gave it */
    bool has_groups;    /* a cell such as 1,234 may be read as thousands */
    bool groups_were_noted;

    /* Evidence from the preview that does not decide the mark by itself. */
    bool saw_ambiguous[2]; /* 1.234 and 1,234 */
    uint64_t hint_line[2]; /* a decimal point, or comma, in a column that is not read */
} number_form;

number_form number_form_begin(const char *file, char delimiter, decimal_mark given);

/* Call number_form_observe with each cell of the preview, and then number_form_conclude once. */
void number_form_observe(number_form *form, cell seen, bool is_read, uint64_t line);
void number_form_conclude(number_form *form);

/* Reads a finite number. If the decimal mark is not known yet, a number that has one decides it.
 * The caller adds the place to the error. */
bool number_form_read(number_form *form, cell *source, bool as_float, uint64_t line, double *value,
                      problem *error);

#endif
