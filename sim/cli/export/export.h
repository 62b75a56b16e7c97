/* `ambience export`: its options and its rasters. The program that writes GeoTIFF shares them.
 *
 *     export_job job = {0};
 *     ok = export_parse(&job, argc, argv, error) && export_load(&job, error) && write(&job, error);
 *     export_close(&job); */
#ifndef AMBIENCE_SIM_EXPORT_H
#define AMBIENCE_SIM_EXPORT_H

#include "base/output_file.h"
#include "cli/flags/loaded_source.h"

typedef enum export_format { EXPORT_NPY, EXPORT_CSV, EXPORT_PNG, EXPORT_TIF } export_format;

/* The most floats that are held at once. */
enum { MAX_EXPORT_VALUES = 1 << 28 };

typedef struct export_job {
    /* From the command line. */
    const char *source_name;
    const char *lone_table_flag;
    const char *output;
    export_format format;
    amb_mode mode;
    bool has_range;
    float range[2];
    sampling_options sampling;
    raster_options region;

    /* From export_load. There is a band for each channel that is written. */
    loaded_source source;
    amb_sample_options options; /* with the first band's channel */
    amb_raster raster;          /* north row first */
    uint32_t band_count;
} export_job;

bool export_parse(export_job *job, int argc, char **argv, problem *error);
bool export_load(export_job *job, problem *error);
void export_close(export_job *job);

static inline size_t export_pixel_count(const export_job *job) {
    return (size_t)job->raster.width * job->raster.height;
}

const char *export_band_name(const export_job *job, uint32_t band);

/* Fills a float for each pixel. */
bool export_band(const export_job *job, uint32_t band, float *values, problem *error);

/* Each writes into an open file, which the caller then commits. */
bool export_write_npy(const export_job *job, output_file *file, problem *error);
bool export_write_csv(const export_job *job, output_file *file, problem *error);
bool export_write_png(const export_job *job, output_file *file, problem *error);

#endif
