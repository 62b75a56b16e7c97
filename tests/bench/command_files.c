#include "command_files.h"

#include "process.h"

#include "base/memory.h"
#include "base/random.h"
#include "formats/npy.h"
#include "formats/table/csv_write.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { WRITE_POINTS = 4096, CHECKED_POINTS = 2000 };

static FILE *open_or_fail(const char *path, const char *mode) {
    FILE *stream = fopen(path, mode);
    if (stream == NULL) {
        bench_fail("%s: %s", path, strerror(errno));
    }
    return stream;
}

static void close_or_fail(FILE *stream, const char *path) {
    if (ferror(stream) || fclose(stream) != 0) {
        bench_fail("%s: %s", path, strerror(errno));
    }
}

static void write_emitters(command_files *files) {
    reference_field *field = &files->reference;
    random_stream random = {9};
    FILE *stream = open_or_fail(files->emitters, "w");
    (void)fputs("x,z,channel,amount\n", stream);
    const int cells = field->side * field->side;
    for (int i = 0; i < cells * field->channels; i++) {
        const int row = i % cells / field->side;
        if (files->mode == AMB_MODE_BLEND || i / cells == AMB_CHANNEL_FOREST) {
            field->values[i] = random_between(&random, 1, 4);
            (void)fprintf(stream, "%g,%g,%s,%.9g\n",
                          reference_line(field, field->west, i % field->side + 0.5),
                          reference_line(field, field->south, row + 0.5),
                          amb_default_channel_name((uint32_t)(i / cells)), field->values[i]);
        }
    }
    close_or_fail(stream, files->emitters);
}

command_files command_files_create(amb_mode mode, bool as_csv, uint64_t count) {
    char *folder = process_scratch_folder();
    command_files files = {.folder = folder,
                           .emitters = format_text("%s/emitters.csv", folder),
                           .points = format_text("%s/points.%s", folder, as_csv ? "csv" : "npy"),
                           .results = format_text("%s/results.%s", folder, as_csv ? "csv" : "npy"),
                           .log = format_text("%s/log.txt", folder),
                           .mode = mode,
                           .as_csv = as_csv,
                           .count = count};
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    reference_init(&files.reference, &def);
    write_emitters(&files);
    return files;
}

static void make_point(uint64_t index, float position[3]) {
    random_stream random = {random_mix(index)};
    position[0] = random_between(&random, -7168, 7168);
    position[1] = random_between(&random, 0, 500);
    position[2] = random_between(&random, -7168, 7168);
}

void command_files_write_points(const command_files *files, FILE *stream) {
    char header[NPY_HEADER_BYTES];
    npy_make_header((npy_shape){2, {files->count, 3}}, header);
    (void)(files->as_csv ? fwrite("x,y,z\n", 6, 1, stream)
                         : fwrite(header, sizeof header, 1, stream));
    csv_text bytes = {0};
    for (uint64_t i = 0; i < files->count; i++) {
        float position[3];
        make_point(i, position);
        if (files->as_csv) {
            csv_add_floats(&bytes, position, 3);
            csv_end_row(&bytes);
        } else {
            csv_add_written(&bytes, (const char *)position, sizeof position);
        }
        if (i % WRITE_POINTS == 0 || i + 1 == files->count) {
            (void)fwrite(bytes.items, 1, bytes.count, stream);
            bytes.count = 0;
        }
    }
    ARRAY_FREE(bytes);
    (void)fflush(stream);
}

void command_files_save_points(const command_files *files) {
    FILE *stream = open_or_fail(files->points, "wb");
    command_files_write_points(files, stream);
    close_or_fail(stream, files->points);
}

static void check_point(const command_files *files, uint64_t index, const float *results) {
    amb_sample_options options;
    amb_sample_options_init(&options, sizeof options);
    options.mode = files->mode;
    options.channel = AMB_CHANNEL_FOREST;
    float position[3];
    make_point(index, position);
    uint64_t where = 0;
    if (!(reference_worst_error(&files->reference, &options, position, 1, 1, results, &where) <=
          1)) {
        bench_fail("%s: point %" PRIu64 " is wrong", files->results, index);
    }
}

void command_files_check_and_remove(command_files *files) {
    const size_t channels = files->mode == AMB_MODE_BLEND ? AMB_DEFAULT_CHANNEL_COUNT : 1;
    const uint64_t step = files->count / CHECKED_POINTS + 1;
    FILE *stream = open_or_fail(files->results, "rb");
    char line[1024];
    float row[3 + AMB_DEFAULT_CHANNEL_COUNT];
    /* Either header is one line. */
    const bool has_header = fgets(line, sizeof line, stream) != NULL;
    uint64_t count = 0;
    while (has_header &&
           (files->as_csv ? fgets(line, sizeof line, stream) != NULL
                          : fread(row + 3, sizeof *row, channels, stream) == channels)) {
        if (count % step == 0) {
            char *at = line;
            for (size_t i = 0; files->as_csv && i < 3 + channels; i++, at++) {
                row[i] = strtof(at, &at);
            }
            check_point(files, count, row + 3);
        }
        count++;
    }
    close_or_fail(stream, files->results);
    if (count != files->count) {
        bench_fail("%s has %" PRIu64 " of %" PRIu64 " results", files->results, count,
                   files->count);
    }
    char *const paths[] = {files->emitters, files->points, files->results, files->log,
                           files->folder};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        (void)remove(paths[i]);
        free(paths[i]);
    }
    reference_free(&files->reference);
}
