/* What the listener reads from the field: every channel at one position. Nothing here waits or
 * allocates. */
#ifndef AMBIENCE_SAMPLING_PROBE_H
#define AMBIENCE_SAMPLING_PROBE_H

#include "sampling/reach.h"

/* A position, and one state of the field to hear there. */
typedef struct ambi_probe {
    const amb_field *field;
    const ambi_snapshot *snapshot;
    const ambi_terrain *terrain;
    float position[3]; /* y is above the ground */
} ambi_probe;

/* Holds the field's present values and terrain until ambi_probe_end. */
ambi_probe ambi_probe_begin(const amb_field *field, const float position[3], bool world_height);
void ambi_probe_end(const ambi_probe *probe);

typedef struct ambi_window_setting {
    float max_per_cell;
    float near_weight;
} ambi_window_setting;

typedef struct ambi_window_result {
    float far_sample;
    float near_sample;
    /* The mean of (dx, dz) / sqrt(d^2 + (cell_size / 2)^2), weighted by each cell's positive
     * contribution to the far sample; 0 where there is none. */
    float east;
    float north;
} ambi_window_result;

/* Takes a valid setting, and gives a result, for each channel. */
void ambi_probe_window(const ambi_probe *probe, bool smooth, const ambi_window_setting *settings,
                       ambi_window_result *results);

/* Visits the window's cells where `channel` is positive, with their capped values. A cell's weight
 * is its far weight, and `transmission` its taper, so that their product is what counts. */
void ambi_probe_visit_window(const ambi_probe *probe, bool smooth, uint32_t channel,
                             float max_per_cell, ambi_cell_visitor *visit, void *context);

/* The channels that have a reach. */
typedef struct ambi_reach_settings {
    float longest; /* of their reaches, in metres */
    bool ignores_shadows;
    uint32_t count;
    struct ambi_reach_setting {
        int channel;
        float inverse_square;      /* 1 / reach^2 */
        float near_inverse_square; /* 1 / near_reach^2, which is no less */
    } items[AMB_MAX_CHANNELS];
} ambi_reach_settings;

/* Sums of a channel's terms. Negative values count as 0. */
typedef struct ambi_reach_result {
    float heard;    /* S(reach) */
    float near_sum; /* S(near_reach) */
    float blocked;  /* what the terrain took from `heard` */
    float east;     /* each term times dx / sqrt(d^2 + cell_size^2) */
    float north;
} ambi_reach_result;

/* Gives a result for each item of `settings`, in their order. */
void ambi_probe_reach(const ambi_probe *probe, const ambi_reach_settings *settings,
                      ambi_reach_result *results);

/* Visits the cells within `radius` where `channel` is positive. */
void ambi_probe_visit_reach(const ambi_probe *probe, float radius, uint32_t channel,
                            ambi_cell_visitor *visit, void *context);

/* `radius` over the probe's terrain, for the kernels. */
static inline ambi_reach ambi_probe_reach_of(const ambi_probe *probe, float radius) {
    ambi_reach reach = ambi_reach_of(radius, false);
    ambi_reach_use_terrain(&reach, &probe->field->settings.grid, probe->terrain);
    return reach;
}

#endif
