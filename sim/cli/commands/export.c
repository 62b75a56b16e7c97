#include "cli/commands/commands.h"

#include "cli/export/export.h"

#include <string.h>

static bool write_export(export_job *job, problem *error) {
    static bool (*const writers[])(const export_job *, output_file *,
                                   problem *) = {[EXPORT_NPY] = export_write_npy,
                                                 [EXPORT_CSV] = export_write_csv,
                                                 [EXPORT_PNG] = export_write_png};
    output_file file;
    const bool ok = output_file_open(&file, job->output, error) &&
                    (job->format == EXPORT_CSV || check_not_terminal(&file, error)) &&
                    export_load(job, error) && writers[job->format](job, &file, error) &&
                    output_file_commit(&file, OUTPUT_CACHED, error);
    output_file_discard(&file);
    return ok;
}

bool export_command(int argc, char **argv, problem *error) {
    /* For `ambience-import export ARGUMENTS`, copied before parsing overwrites them. */
    char **handed = allocate((size_t)argc + 2, sizeof *handed);
    memcpy(handed + 1, argv, (size_t)argc * sizeof *argv);
    export_job job = {0};
    const bool ok = export_parse(&job, argc, argv, error) &&
                    (job.format == EXPORT_TIF ? hand_over("ambience-import", "GDAL", handed, error)
                                              : write_export(&job, error));
    export_close(&job);
    free(handed);
    return ok;
}
