/* Reads a table of points from memory, and tells all that came of it as text. */
#ifndef AMBIENCE_TESTS_TABLE_TEXT_H
#define AMBIENCE_TESTS_TABLE_TEXT_H

#include "support/check.h"

#include "formats/table/points.h"

#include <stdio.h>

typedef struct table_outcome {
    size_t count;
    char positions[512]; /* "x y z|" for each of the last rows read */
    char copy[512];      /* the header and those rows, as they would be written */
    char notes[1024];
    problem error; /* empty if it was read to its end */
} table_outcome;

static inline void keep_table_note(void *context, note_level level, const char *text) {
    (void)level;
    char *notes = ((table_outcome *)context)->notes;
    (void)snprintf(notes + strlen(notes), sizeof((table_outcome){0}.notes) - strlen(notes), "%s\n",
                   text);
}

/* A degree is a kilometre, and there is no place east of 100 degrees. */
static inline bool flat_earth(const void *context, double longitude, double latitude, double *x,
                              double *z) {
    (void)context;
    *x = longitude * 1000;
    *z = latitude * 1000;
    return longitude < 100;
}

static inline void describe_batch(const point_batch *batch, csv_text *copy,
                                  table_outcome *outcome) {
    outcome->count = batch->count;
    for (size_t i = batch->count > 3 ? batch->count - 3 : 0; i < batch->count; i++) {
        const float *at = &batch->positions.items[3 * i];
        const size_t used = strlen(outcome->positions);
        (void)snprintf(outcome->positions + used, sizeof outcome->positions - used, "%g %g %g|",
                       at[0], at[1], at[2]);
        point_batch_add_columns(batch, i, copy);
        csv_end_row(copy);
    }
    (void)snprintf(outcome->copy, sizeof outcome->copy, "%.*s", (int)copy->count, copy->items);
}

/* Valid until the next call. */
static inline const table_outcome *read_bytes(const void *bytes, size_t count,
                                              table_options options) {
    static table_outcome outcome;
    outcome = (table_outcome){0};
    notes_redirect(keep_table_note, &outcome);
    input source;
    input_open_memory(&source, "t", bytes, count);
    points *reader =
        points_open(source, &options, (table_projection){.to_map = flat_earth}, &outcome.error);
    csv_text copy = {0};
    point_batch batch = {0};
    if (reader != NULL) {
        points_add_header(reader, &copy);
        csv_end_row(&copy);
        if (points_read(reader, 1 << 19, true, &batch, &outcome.error)) {
            describe_batch(&batch, &copy, &outcome);
        }
    }
    point_batch_free(&batch);
    ARRAY_FREE(copy);
    points_close(reader);
    notes_redirect(NULL, NULL);
    return &outcome;
}

static inline const table_outcome *read_with(const char *text, table_options options) {
    return read_bytes(text, strlen(text), options);
}

static inline const table_outcome *read_table(const char *text) {
    return read_with(text, (table_options){0});
}

/* `head`, then `row` so many times, then `tail`. */
static inline const table_outcome *read_repeated(const char *head, const char *row, size_t times,
                                                 const char *tail) {
    char *text = allocate(strlen(head) + strlen(row) * times + strlen(tail) + 1, 1);
    char *end = stpcpy(text, head);
    for (size_t i = 0; i < times; i++) {
        end = stpcpy(end, row);
    }
    (void)stpcpy(end, tail);
    const table_outcome *outcome = read_table(text);
    free(text);
    return outcome;
}

static inline void expect_positions(const table_outcome *outcome, const char *positions) {
    assert_string_equal(outcome->error.text, "");
    assert_string_equal(outcome->positions, positions);
}

static inline void expect_refusal(const table_outcome *outcome, const char *place,
                                  const char *words) {
    assert_contains(outcome->error.text, words);
    assert_contains(outcome->error.text, place);
}

#endif
