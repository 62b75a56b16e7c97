/* One sampling call, checked and put in the kernels' terms. */
#ifndef AMBIENCE_SAMPLING_JOB_H
#define AMBIENCE_SAMPLING_JOB_H

#include <ambience/sample.h>

#include "field/field.h"

#define AMBI_FAR_FLAT 10.0f
#define AMBI_NEAR_FLAT 100.0f

/* The most positions in one launch, which keeps the kernels' indexes within 32 bits. */
#define AMBI_LONGEST_PART (1u << 24)

typedef struct ambi_floats {
    const float *items;
    size_t count;
} ambi_floats;

typedef struct ambi_job {
    ambi_query query;
    ambi_variant variant;
    uint32_t channel;
    uint32_t outputs;       /* floats written for each position */
    const float *positions; /* NULL for a raster */
    uint64_t count;
    float *results;
    ambi_floats mixed; /* a composite's planes, read in place of the field's */
    ambi_floats table; /* a texture's colours */
} ambi_job;

/* Everything that the options decide. NULL means the defaults. */
amb_status ambi_job_init(ambi_job *job, const amb_field *field, const amb_sample_options *options,
                         bool uses_channel);

/* Takes the positions from a raster. */
amb_status ambi_job_set_raster(ambi_job *job, const amb_raster *raster);

amb_status ambi_check_stride(uint32_t stride);

/* Positions `first` to `first + count - 1` of a job, as a job. */
ambi_job ambi_job_part(const ambi_job *job, uint64_t first, uint64_t count);

/* The values that a job reads. */
static inline ambi_floats ambi_job_values(const ambi_job *job, const amb_field *field,
                                          const ambi_snapshot *snapshot) {
    const size_t plane_size = (size_t)field->settings.grid.plane_size;
    switch (job->variant.output) {
    case OUTPUT_COMPOSITE:
        return job->mixed;
    case OUTPUT_BLEND:
        return (ambi_floats){snapshot->interleaved, field->settings.interleaved_size};
    default:
        return (ambi_floats){snapshot->planes + job->channel * plane_size, plane_size};
    }
}

/* Runs a job wherever the device's choice sends it. */
amb_status ambi_job_run(const ambi_job *job, const amb_field *field, const ambi_snapshot *snapshot);

void ambi_job_run_on_host(const ambi_job *job, const amb_field *field, const float *values);

#endif
