/* What a map shows, and in which colours. */
#ifndef AMBIENCE_VIZ_LOOK_H
#define AMBIENCE_VIZ_LOOK_H

#include "map/labels.h"
#include "map/palette.h"
#include "map/range.h"

#include <ambience/sample.h>

typedef enum map_view { VIEW_CELLS, VIEW_FAR, VIEW_NEAR, VIEW_COUNT } map_view;

typedef enum map_layer {
    LAYER_GRID,
    LAYER_ROADS,
    LAYER_EMITTERS,
    LAYER_LIGHTS,
    LAYER_SERVICES,
    LAYER_REQUESTS,
    LAYER_LABELS,
    LAYER_LEGEND,
    LAYER_COUNT
} map_layer;

#define ALL_LAYERS ((1u << LAYER_COUNT) - 1)

/* Each is indexed by its enum, and ends in NULL. */
extern const char *const view_names[VIEW_COUNT + 1];
extern const char *const layer_names[LAYER_COUNT + 1];

typedef struct map_look {
    map_view view;
    uint32_t channel; /* AMB_ALL_CHANNELS for the composite */
    bool smooth;
    float height;
    float near_weight;
    float max_per_cell;
    uint32_t layers; /* a bit for each map_layer */
    color_range ranges[AMB_MAX_CHANNELS];

    color ramp[RAMP_COLORS];
    color colors[AMB_MAX_CHANNELS];
    uint8_t order[AMB_MAX_CHANNELS];
} map_look;

/* The composite, sampled far and smooth from half a cell up, with ranges fitted to `field`. */
void look_init(map_look *look, const field_settings *map, const amb_field *field);

/* Fits every range, or only those of channels that were empty. */
void look_fit_ranges(map_look *look, const amb_field *field, bool all);

/* Whether the two colour a field alike and have the same layers. */
bool looks_match(const map_look *first, const map_look *second);

amb_sample_options look_sample_options(const map_look *look);

/* Such as "Far, smooth, 112 m up". */
label look_caption(const map_look *look);

static inline bool look_shows(const map_look *look, map_layer layer) {
    return look->layers >> layer & 1;
}

static inline bool look_is_composite(const map_look *look) {
    return look->channel == AMB_ALL_CHANNELS;
}

static inline bool look_has_channel(const map_look *look, uint32_t channel) {
    return look_is_composite(look) || look->channel == channel;
}

#endif
