#include "formats/table/number_form.h"

#include "base/memory.h"
#include "formats/table/number_parse.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { POINT, COMMA };
static const char marks[] = {'.', ','};
static const char *const mark_names[] = {"point", "comma"};

/* A cell, read with a decimal point and with a decimal comma. */
typedef struct readings {
    normalized_number as[2];
    bool valid[2];
    bool ambiguous; /* both are valid, and they differ */
    int shown_mark; /* the only valid one, or the mark in an ambiguous cell; otherwise -1 */
} readings;

static void read_both_ways(cell text, readings *found) {
    for (int i = POINT; i <= COMMA; i++) {
        found->valid[i] = number_normalize(text.text, text.length, marks[i], &found->as[i]);
    }
    const bool both = found->valid[POINT] && found->valid[COMMA];
    found->ambiguous = both && (found->as[POINT].has_mark || found->as[COMMA].has_mark);
    if (found->ambiguous) {
        found->shown_mark = found->as[COMMA].has_mark;
    } else {
        found->shown_mark = found->valid[POINT] == found->valid[COMMA] ? -1 : found->valid[COMMA];
    }
}

static void settle(number_form *form, int mark, uint64_t line) {
    form->mark = marks[mark];
    form->mark_line = line;
}

number_form number_form_begin(const char *file, char delimiter, decimal_mark given) {
    number_form form = {.file = file, .delimiter = delimiter};
    if (given != DECIMAL_AUTO) {
        settle(&form, given == DECIMAL_COMMA, 0);
        form.has_groups = form.groups_were_noted = true;
    }
    return form;
}

void number_form_observe(number_form *form, cell seen, bool is_read, uint64_t line) {
    if (!is_read && form->mark != 0) {
        return;
    }
    readings found;
    read_both_ways(cell_trimmed(seen), &found);
    const int mark = found.shown_mark;
    if (mark < 0) {
        return;
    }
    if (found.ambiguous) {
        form->saw_ambiguous[mark] |= is_read;
    } else if (is_read) {
        form->has_groups |= found.as[mark].has_groups;
        if (form->mark == 0) {
            settle(form, mark, line);
        }
    } else if (found.as[mark].has_mark && form->hint_line[mark] == 0) {
        form->hint_line[mark] = line;
    }
}

void number_form_conclude(number_form *form) {
    /* Unread columns may hold anything, so they decide only if the read ones are ambiguous and they
     * all agree. In a table delimited by commas, 1.234 is not ambiguous. */
    const bool in_doubt =
        form->saw_ambiguous[COMMA] || (form->saw_ambiguous[POINT] && form->delimiter != ',');
    if (form->mark == 0 && in_doubt &&
        (form->hint_line[POINT] == 0) != (form->hint_line[COMMA] == 0)) {
        const int mark = form->hint_line[COMMA] != 0;
        settle(form, mark, form->hint_line[mark]);
    }
    if (form->mark != 0) {
        form->has_groups |= form->saw_ambiguous[form->mark == '.' ? COMMA : POINT];
    }
}

static bool refuse_as_no_number(cell text, problem *error) {
    static const char *const not_finite[] = {"nan", "inf", "infinity"};
    if (text.length == 0) {
        return FAIL(error, "the cell is empty; give a number, or remove the row");
    }
    if (text.length > MAX_NUMBER_BYTES) {
        return FAIL(error,
                    "'%.*s...' has %u bytes, and the limit for a number is %d; give fewer digits",
                    CELL_EXCERPT(text), text.length, MAX_NUMBER_BYTES);
    }
    const size_t sign = text.text[0] == '-' || text.text[0] == '+';
    for (size_t i = 0; i < COUNT_OF(not_finite); i++) {
        if (text.length == sign + strlen(not_finite[i]) &&
            strncasecmp(text.text + sign, not_finite[i], text.length - sign) == 0) {
            return FAIL(error, "'%.*s' is not finite; give a number, or remove the row",
                        CELL_EXCERPT(text));
        }
    }
    return FAIL(error, "'%.*s' is not a number; write one like -1234.5, with no unit",
                CELL_EXCERPT(text));
}

static bool refuse_as_ambiguous(cell text, const readings *found, problem *error) {
    return FAIL(error,
                "'%.*s' is ambiguous: it is %s if the decimal mark is a point, and %s if it is a "
                "comma; give --decimal point or --decimal comma",
                CELL_EXCERPT(text), found->as[POINT].text, found->as[COMMA].text);
}

static bool refuse_as_contrary(const number_form *form, cell text, problem *error) {
    const char *name = mark_names[form->mark == ','];
    if (form->mark_line == 0) {
        return FAIL(error, "'%.*s' is not a number with --decimal %s; mend the cell or the flag",
                    CELL_EXCERPT(text), name);
    }
    return FAIL(error,
                "'%.*s' contradicts line %" PRIu64 ", where the decimal mark is a %s; write all "
                "numbers one way",
                CELL_EXCERPT(text), form->mark_line, name);
}

/* The first cell with a mark in it. 1.234 is the usual way to write a fraction, except between
 * semicolons, which spreadsheets use where the point sets thousands apart. */
static bool settle_by_cell(number_form *form, cell text, const readings *found, uint64_t line,
                           problem *error) {
    if (found->ambiguous && (found->shown_mark == COMMA || form->delimiter == ';')) {
        return refuse_as_ambiguous(text, found, error);
    }
    if (found->ambiguous && form->delimiter != ',') {
        note(NOTE_WARNING,
             "%s:%" PRIu64 ": '%.*s' is read as a fraction; if the point sets thousands apart, "
             "give --decimal comma",
             form->file, line, CELL_EXCERPT(text));
    }
    settle(form, found->shown_mark, line);
    return true;
}

__attribute__((noinline)) static bool read_slowly(number_form *form, cell text, bool as_float,
                                                  uint64_t line, double *value, problem *error) {
    readings found;
    read_both_ways(text, &found);
    if (!found.valid[POINT] && !found.valid[COMMA]) {
        return refuse_as_no_number(text, error);
    }
    if (form->mark == 0 && found.shown_mark >= 0 &&
        !settle_by_cell(form, text, &found, line, error)) {
        return false;
    }
    const int mark = form->mark == ',';
    if (!found.valid[mark]) {
        return refuse_as_contrary(form, text, error);
    }
    if (found.ambiguous && found.shown_mark != mark) {
        if (!form->has_groups) {
            return refuse_as_ambiguous(text, &found, error);
        }
        if (!form->groups_were_noted) {
            note(NOTE_INFO,
                 "%s:%" PRIu64 ": '%.*s' is read as %s, since line %" PRIu64 " has a decimal %s",
                 form->file, line, CELL_EXCERPT(text), found.as[mark].text, form->mark_line,
                 mark_names[mark]);
            form->groups_were_noted = true;
        }
    }
    *value = normalized_value(&found.as[mark], as_float);
    return isfinite(*value) ||
           FAIL(error, "'%.*s' is too large, and so not finite, as a %s; give a smaller number",
                CELL_EXCERPT(text), as_float ? "float32" : "double");
}

bool number_form_read(number_form *form, cell *source, bool as_float, uint64_t line, double *value,
                      problem *error) {
    if (number_parse_quickly(source->text, source->length, form->mark, as_float, value)) {
        source->content = CELL_PLAIN_NUMBER;
        return true;
    }
    source->content = CELL_NUMBER;
    return read_slowly(form, cell_trimmed(*source), as_float, line, value, error);
}
