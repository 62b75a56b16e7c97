/* The command line of `ambience export`, which the program that writes GeoTIFF shares. */
#ifndef AMBIENCE_SIM_EXPORT_REQUEST_H
#define AMBIENCE_SIM_EXPORT_REQUEST_H

#include "cli/export/export.h"
#include "cli/flags/loaded_source.h"

typedef enum export_format {
    EXPORT_NPY,
    EXPORT_CSV,
    EXPORT_PNG,
    EXPORT_TIF,
    EXPORT_FIELD
} export_format;

/* Initialise it to zero. */
typedef struct export_request {
    const char *output;
    export_format format;
    amb_mode mode;
    sampling_options sampling;
    raster_options region;
    loaded_source source;
    export_job job;
} export_request;

bool export_parse(export_request *request, int argc, char **argv, problem *error);

/* Loads the source and completes the job. */
bool export_load(export_request *request, problem *error);
void export_close(export_request *request);

#endif
