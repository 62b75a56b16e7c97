#include "cli/commands/commands.h"

#include "cli/commands/export_request.h"
#include "formats/field_file.h"

#include <string.h>

static bool write_field(const export_job *job, output_file *file, problem *error) {
    amb_field *field = NULL;
    const bool ok = city_create_standing_field(job->source, &field, error) &&
                    field_file_write(file, field, error);
    amb_field_destroy(field);
    return ok;
}

static bool write_export(export_request *request, problem *error) {
    static bool (*const writers[])(const export_job *, output_file *,
                                   problem *) = {[EXPORT_NPY] = export_write_npy,
                                                 [EXPORT_CSV] = export_write_csv,
                                                 [EXPORT_PNG] = export_write_png,
                                                 [EXPORT_FIELD] = write_field};
    output_file file;
    const bool ok = output_file_open(&file, request->output, error) &&
                    (request->format == EXPORT_CSV || check_not_terminal(&file, error)) &&
                    export_load(request, error) &&
                    writers[request->format](&request->job, &file, error) &&
                    output_file_commit(&file, OUTPUT_CACHED, error);
    output_file_discard(&file);
    return ok;
}

bool export_command(int argc, char **argv, problem *error) {
    /* For `ambience-import export ARGUMENTS`, copied before parsing overwrites them. */
    char **handed = allocate((size_t)argc + 2, sizeof *handed);
    memcpy(handed + 1, argv, (size_t)argc * sizeof *argv);
    export_request request = {0};
    const bool ok =
        export_parse(&request, argc, argv, error) &&
        (request.format == EXPORT_TIF ? hand_over("ambience-import", "GDAL", handed, error)
                                      : write_export(&request, error));
    export_close(&request);
    free(handed);
    return ok;
}
