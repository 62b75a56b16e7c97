/* What must hold for any bytes that are read as points. */
#ifndef AMBIENCE_TESTS_FUZZ_POINTS_H
#define AMBIENCE_TESTS_FUZZ_POINTS_H

#include "fuzz/fuzz.h"

#include "formats/table/points.h"

#include <math.h>
#include <string.h>

/* Reads up to so many points into `batch`, and their columns as a table into `copy`. */
static inline bool read_points(const void *bytes, size_t count, const table_options *options,
                               point_batch *batch, csv_text *copy) {
    notes_redirect(drop_note, NULL);
    input source;
    input_open_memory(&source, "fuzz", bytes, count);
    problem error = {0};
    points *reader = points_open(source, options, (table_projection){0}, &error);
    bool ok = reader != NULL;
    if (ok) {
        points_add_header(reader, copy);
        csv_end_row(copy);
        ok = points_read(reader, 1024, true, batch, &error);
    }
    points_close(reader);
    fuzz_require(ok || strncmp(error.text, "fuzz:", 5) == 0);
    for (size_t i = 0; ok && i < batch->count; i++) {
        point_batch_add_columns(batch, i, copy);
        csv_end_row(copy);
    }
    for (size_t i = 0; ok && i < 3 * batch->count; i++) {
        fuzz_require(isfinite(batch->positions.items[i]));
    }
    return ok;
}

/* If the points are read, and so is the table that `sample` would write of them, the two agree. */
static inline void check_points(const uint8_t *data, size_t size, up_axis up) {
    const table_options options = {.up = up};
    point_batch batches[2] = {0};
    csv_text copies[2] = {0};
    if (read_points(data, size, &options, &batches[0], &copies[0]) &&
        read_points(copies[0].items, copies[0].count, &options, &batches[1], &copies[1]) &&
        batches[0].count > 0) {
        fuzz_require(batches[0].count == batches[1].count);
        fuzz_require(memcmp(batches[0].positions.items, batches[1].positions.items,
                            3 * batches[0].count * sizeof(float)) == 0);
    }
    for (int i = 0; i < 2; i++) {
        point_batch_free(&batches[i]);
        ARRAY_FREE(copies[i]);
    }
}

#endif
