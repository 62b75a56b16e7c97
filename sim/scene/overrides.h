/* Settings that replace a scene's own. */
#ifndef AMBIENCE_SIM_OVERRIDES_H
#define AMBIENCE_SIM_OVERRIDES_H

#include "scene/scene.h"

/* All zero replaces nothing. */
typedef struct scene_overrides {
    bool has_grid;
    bool has_map_size;
    bool has_center;
    uint32_t grid;
    float map_size;
    float center_x;
    float center_z;
    uint32_t channel_count; /* 0 keeps the channels */
    char channels[AMB_MAX_CHANNELS][AMB_MAX_CHANNEL_NAME + 1];
    bool spread; /* true turns it on */
    const char *terrain_path;
    bool has_terrain_range; /* for `terrain_path`, or else for the PNG that a scene file names */
    float terrain_range[2];
} scene_overrides;

/* Changes the field's settings and reads the terrain, before anything that depends on them is added
 * to the scene. Settings that the library refuses are a wrong call, and so is a change to a fixed
 * grid or its channels. */
bool scene_apply_overrides(const scene_overrides *overrides, scene_def *scene, problem *error);

#endif
