/* Reads points, samples them and writes the results, in batches, so that memory stays flat. */
#ifndef AMBIENCE_SIM_SAMPLE_STREAM_H
#define AMBIENCE_SIM_SAMPLE_STREAM_H

#include "base/output_file.h"
#include "cli/flags/loaded_source.h"
#include "formats/table/points.h"

typedef enum sample_format { SAMPLE_CSV, SAMPLE_NPY } sample_format;

typedef struct sample_job {
    loaded_source *source;
    amb_sample_options options;
    bool is_one_channel;
    uint32_t channel_count; /* results for each point */
    points *reader;
    sample_format format;
    output_file *output;
    /* Goes out with the first results, so that an early error leaves the output empty. */
    const void *header;
    size_t header_bytes;
} sample_job;

/* Gives the number of points. */
bool sample_stream(const sample_job *job, uint64_t *count, problem *error);

#endif
