#include "scene/demo/demo.h"

#include "scene/demo/stages.h"
#include "scene/junction_lights.h"

enum { WARP_NOISE = 0xD1, PLACING_STREAM };

/* One smooth distortion of everything gives each seed its own coast and roads, and keeps what meets
 * what. It fades towards the border, so nothing leaves the map. Eighths of a metre are exact floats
 * that print short. */
static void warp(const land *ground, float *x, float *z) {
    const map_point moved = bend(ground->seed + WARP_NOISE, (map_point){*x, *z}, 3400.0f, 300.0f);
    const float x_freedom = clamp_unit((HALF_MAP - fabsf(*x)) / 2500.0f);
    const float z_freedom = clamp_unit((HALF_MAP - fabsf(*z)) / 2500.0f);
    *x = (float)(int)((*x + (moved.x - *x) * x_freedom) * 8.0f) / 8.0f;
    *z = (float)(int)((*z + (moved.z - *z) * z_freedom) * 8.0f) / 8.0f;
}

#define WARP_EACH(ground, array)                                                                   \
    for (size_t i = 0; i < (array).count; i++) {                                                   \
        warp(ground, &(array).items[i].x, &(array).items[i].z);                                    \
    }

static void warp_scene(const land *ground, scene *plan) {
    WARP_EACH(ground, plan->emitters)
    WARP_EACH(ground, plan->road_points)
    WARP_EACH(ground, plan->junctions)
    WARP_EACH(ground, plan->stations)
    WARP_EACH(ground, plan->districts)
}

static void split_emitters(uint32_t density, random_stream *random, scene *plan) {
    const size_t count = plan->emitters.count;
    ARRAY_RESERVE(plan->emitters, count * density);
    plan->emitters.count = count * density;
    for (size_t i = count; i-- > 0;) {
        const emitter whole = plan->emitters.items[i];
        for (size_t part = 0; part < density; part++) {
            const map_point place = {whole.x + random_between(random, -8.0f, 8.0f),
                                     whole.z + random_between(random, -8.0f, 8.0f)};
            const bool strays = part > 0 && is_on_map(place);
            plan->emitters.items[i * density + part] =
                (emitter){strays ? place.x : whole.x, strays ? place.z : whole.z,
                          whole.amount / (float)density, whole.channel, whole.profile};
        }
    }
}

static void build_roads(land *ground, scene *plan) {
    drawn_roads roads = {0};
    draw_main_roads(ground, &roads);
    draw_streets(ground, &roads);
    road_crossings crossings = join_roads(&roads, plan);
    place_services(ground, &crossings, plan);
    ARRAY_FREE(crossings);
    for (size_t i = 0; i < roads.count; i++) {
        ARRAY_FREE(roads.items[i].line);
    }
    ARRAY_FREE(roads);
}

void demo_generate(uint64_t seed, uint32_t density, scene *plan) {
    scene_init(plan);
    plan->name = copy_text("Selmouth");
    plan->seed = seed;
    land *ground = land_create(seed);
    build_roads(ground, plan);

    site *works = allocate(1, sizeof *works);
    works->ground = ground;
    works->plan = plan;
    works->random.state = ground->seed + PLACING_STREAM;
    place_buildings(works);
    place_countryside(works);

    warp_scene(ground, plan);
    (void)scene_derive_lights(plan, NULL);
    if (density > 1) {
        split_emitters(density, &works->random, plan);
    }
    free(works);
    land_destroy(ground);
}
