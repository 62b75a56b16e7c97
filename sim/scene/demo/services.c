#include "scene/demo/stages.h"

#include "scene/names.h"

#include <stdio.h>

/* The names are invented. */
static const struct {
    const char *name;
    map_point middle;
    uint8_t vehicles[SERVICE_COUNT]; /* fire, police, medical; 0 for no such station */
} DISTRICTS[] = {
    {"The Exchange", {450, -1450}, {3, 3, 0}},   {"Old Selmouth", {-1450, -2000}, {0, 2, 0}},
    {"Gantry Docks", {3000, -2300}, {2, 0, 0}},  {"Larkspur Park", {900, 250}, {0, 0, 3}},
    {"Tallow Rise", {2600, -600}, {0, 2, 0}},    {"Wexcombe", {-2950, -1300}, {2, 0, 2}},
    {"Cinder Cross", {-2400, 650}, {0, 2, 0}},   {"Fullers Reach", {-750, 1150}, {0, 0, 0}},
    {"Quill Meadows", {1750, 1550}, {0, 0, 0}},  {"Northam Vale", {300, 2750}, {2, 1, 0}},
    {"Eastering", {4600, -400}, {1, 0, 2}},      {"Gannet Head", {-4000, -4400}, {0, 0, 1}},
    {"Oyster Flats", {-6100, -2200}, {0, 0, 0}}, {"Barleyhithe", {-5600, 1800}, {0, 0, 0}},
    {"Ironfell", {-5100, 4400}, {1, 0, 0}},      {"Hollin Wood", {-3100, 6000}, {0, 0, 0}},
    {"Upper Sel", {-450, 5200}, {0, 0, 0}},      {"Mirrow Lake", {3300, 4800}, {0, 0, 0}},
    {"Derrick Moor", {5900, 4300}, {0, 0, 0}},   {"Samphire Bay", {6100, 900}, {0, 0, 0}},
    {"Tern Island", {700, -5300}, {0, 0, 0}}};

static int arm_count(const road_crossing *crossing) {
    return crossing->arms[ROAD_STREET] + crossing->arms[ROAD_AVENUE];
}

static void add_station(const road_crossings *crossings, size_t district_index, service kind,
                        scene_def *scene) {
    static const char *const titles[SERVICE_COUNT] = {"Fire Station", "Police", "Hospital"};
    static const map_point offsets[SERVICE_COUNT] = {{-260, 220}, {280, -200}, {380, 420}};
    const map_point wanted = point_along(DISTRICTS[district_index].middle, offsets[kind], 1.0f);
    station made = {.service_id = (uint8_t)kind,
                    .vehicles = DISTRICTS[district_index].vehicles[kind]};
    float nearest = INFINITY;
    for (size_t i = 0; i < crossings->count; i++) {
        const road_crossing *crossing = &crossings->items[i];
        const float distance = point_distance(crossing->place, wanted);
        if (arm_count(crossing) >= 3 && distance < nearest) {
            nearest = distance;
            made.x = crossing->place.x;
            made.z = crossing->place.z;
        }
    }
    (void)snprintf(made.name, sizeof made.name, "%s %s", DISTRICTS[district_index].name,
                   titles[kind]);
    ARRAY_PUSH(scene->stations, made);
}

/* Lights go first where avenues meet, then along the avenues, and last on downtown's streets. Each
 * pass keeps clear of the lights that there are. */
typedef struct lighting_pass {
    int avenue_arms;
    int arms;
    float town;
    float clearance;
} lighting_pass;

static void light_crossings(const land *ground, const road_crossings *crossings, lighting_pass pass,
                            scene_def *scene) {
    for (size_t i = 0; i < crossings->count; i++) {
        const road_crossing *crossing = &crossings->items[i];
        bool wanted =
            crossing->arms[ROAD_HIGHWAY] == 0 && crossing->arms[ROAD_AVENUE] >= pass.avenue_arms &&
            arm_count(crossing) >= pass.arms && layer_at(ground->town, crossing->place) > pass.town;
        for (size_t lit = 0; wanted && lit < scene->junctions.count; lit++) {
            const junction *other = &scene->junctions.items[lit];
            wanted =
                point_distance(crossing->place, (map_point){other->x, other->z}) > pass.clearance;
        }
        if (wanted) {
            ARRAY_PUSH(scene->junctions,
                       (junction){.x = crossing->place.x, .z = crossing->place.z, .radius = 12.0f});
        }
    }
}

void place_services(const land *ground, const road_crossings *crossings, scene_def *scene) {
    static const lighting_pass passes[] = {{3, 3, TOWN_EDGE, 80.0f},
                                           {2, 4, 0.28f, 200.0f},
                                           {2, 3, 0.35f, 220.0f},
                                           {0, 4, 0.72f, 170.0f}};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        light_crossings(ground, crossings, passes[i], scene);
    }
    for (size_t i = 0; i < COUNT_OF(DISTRICTS); i++) {
        district made = {.x = DISTRICTS[i].middle.x, .z = DISTRICTS[i].middle.z};
        place_name_set(made.name, DISTRICTS[i].name);
        ARRAY_PUSH(scene->districts, made);
        for (service kind = 0; kind < SERVICE_COUNT; kind++) {
            if (DISTRICTS[i].vehicles[kind] > 0) {
                add_station(crossings, i, kind, scene);
            }
        }
    }
}
