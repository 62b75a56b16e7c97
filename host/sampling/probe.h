/* What the listener reads from the field: every channel at one position, from one snapshot. */
#ifndef AMBIENCE_FIELD_PROBE_H
#define AMBIENCE_FIELD_PROBE_H

#include <ambience/field.h>

#include <stdbool.h>

typedef struct ambi_probe_setting {
    float max_per_cell;
    float near_weight;
} ambi_probe_setting;

typedef struct ambi_probe_result {
    float far_sample;
    float near_sample;
    /* The mean of (dx, dz) / sqrt(d^2 + (cell_size / 2)^2), weighted by each cell's positive
     * contribution to the far sample; 0 where there is none. */
    float east;
    float north;
} ambi_probe_result;

/* Takes a valid setting, and gives a result, for each channel. It neither waits nor allocates. */
void ambi_field_probe(const amb_field *field, const float position[3], bool smooth,
                      const ambi_probe_setting *settings, ambi_probe_result *results);

#endif
