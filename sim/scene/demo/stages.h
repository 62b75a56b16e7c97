/* The stages of the demo generator, in the order in which they run. */
#ifndef AMBIENCE_SIM_DEMO_STAGES_H
#define AMBIENCE_SIM_DEMO_STAGES_H

#include "base/random.h"
#include "scene/demo/network.h"

/* Highways, avenues and country lanes. The towns grow out along them. */
void draw_main_roads(land *ground, drawn_roads *roads);

/* A grid of streets for each piece of town that the main roads and the water mark off. */
void draw_streets(const land *ground, drawn_roads *roads);

/* Unlit junctions, stations and districts. */
void place_services(const land *ground, const road_crossings *crossings, scene *plan);

/* Where emitters are being placed, and which plots roads and buildings have taken. */
enum { PLOTS = 1024 };
typedef struct site {
    const land *ground;
    scene *plan;
    random_stream random;
    bool taken[PLOTS][PLOTS];
} site;

/* Places off the map share the plots on its border. */
static inline bool *plot_at(site *works, map_point place) {
    const float per_metre = PLOTS / (2.0f * HALF_MAP);
    const int column = (int)lesser(PLOTS - 1, greater(0.0f, (place.x + HALF_MAP) * per_metre));
    const int row = (int)lesser(PLOTS - 1, greater(0.0f, (place.z + HALF_MAP) * per_metre));
    return &works->taken[row][column];
}

static inline void add_emitter(site *works, map_point place, uint8_t channel, daily_profile profile,
                               float amount) {
    ARRAY_PUSH(works->plan->emitters,
               (emitter){place.x, place.z, amount, channel, (uint8_t)profile});
}

/* Lines the roads with buildings. */
void place_buildings(site *works);

/* Fields, forests, works that cover ground, shores and gulls. */
void place_countryside(site *works);

#endif
