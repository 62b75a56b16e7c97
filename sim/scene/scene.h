/* A city as plain data: what a scene file, an emitter table, the demo generator or the importer
 * describes, and what a running city starts from. */
#ifndef AMBIENCE_SIM_SCENE_H
#define AMBIENCE_SIM_SCENE_H

#include "base/memory.h"
#include "base/problem.h"

#include <ambience/field.h>

typedef struct field_settings {
    uint32_t grid;
    float map_size;
    float center_x;
    float center_z;
    uint32_t sweeps_per_day;
    uint32_t channel_count;
    char channels[AMB_MAX_CHANNELS][AMB_MAX_CHANNEL_NAME + 1];
} field_settings;

/* Saves store the numbers of the enums in this file, so new ones go last. */
typedef enum daily_profile {
    PROFILE_CONSTANT,
    PROFILE_HOME,
    PROFILE_OFFICE,
    PROFILE_SHOP,
    PROFILE_INDUSTRY,
    PROFILE_NIGHTLIFE,
    PROFILE_NATURE,
    PROFILE_COUNT
} daily_profile;

typedef struct emitter {
    float x;
    float z;
    float amount; /* hectares of floor or land, or kilometres of shore */
    uint8_t channel;
    uint8_t profile; /* a daily_profile */
} emitter;

typedef struct map_point {
    float x;
    float z;
} map_point;

typedef enum road_class { ROAD_STREET, ROAD_AVENUE, ROAD_HIGHWAY, ROAD_CLASS_COUNT } road_class;

/* A line of two or more of the scene's `road_points`. Roads connect wherever they have a point with
 * the same coordinates, so one that merely crosses another is a bridge. */
typedef struct road {
    uint32_t first_point;
    uint32_t point_count;
    uint8_t class_id; /* a road_class */
    uint8_t lanes;    /* both directions together */
    bool one_way;     /* traffic runs from the first point to the last only */
} road;

enum { MAX_SIGNAL_GROUPS = 16, MAX_JUNCTION_LIGHTS = 16 };

/* Faces the traffic that comes from `bearing`, in degrees clockwise from north. */
typedef struct junction_light {
    float bearing;
    uint16_t vehicle_groups; /* bit g - 1 for signal group g */
    uint16_t pedestrian_groups;
} junction_light;

/* Controls the roads that enter its circle: each obeys the light with the nearest bearing. */
typedef struct junction {
    float x;
    float z;
    float radius;
    uint8_t group_count;
    uint8_t light_count;
    junction_light lights[MAX_JUNCTION_LIGHTS];
} junction;

typedef enum service { SERVICE_FIRE, SERVICE_POLICE, SERVICE_MEDICAL, SERVICE_COUNT } service;

enum { PLACE_NAME_BYTES = 64 };

typedef struct station {
    float x;
    float z;
    uint8_t service_id; /* a service */
    uint8_t vehicles;
    char name[PLACE_NAME_BYTES];
} station;

/* Names the part of the map that is nearer to it than to any other, for headlines and labels. */
typedef struct district {
    float x;
    float z;
    char name[PLACE_NAME_BYTES];
} district;

/* Where x = 0, z = 0 lies on the Earth, in degrees on WGS 84. */
typedef struct projection {
    bool present;
    double longitude;
    double latitude;
} projection;

typedef struct scene {
    char *name;              /* each text is owned, and may be NULL */
    char *credit;            /* of the data that it was made from */
    char *listener_settings; /* the text of the settings file that the scene names */
    char *listener_path;     /* of that file, for messages; it is never stored */
    uint64_t seed;
    field_settings field;
    bool fixed_grid; /* the emitters were shared out among these very cells, as the importer does */
    projection projection;
    ARRAY(emitter) emitters;
    ARRAY(map_point) road_points;
    ARRAY(road) roads;
    ARRAY(junction) junctions;
    ARRAY(station) stations;
    ARRAY(district) districts;
} scene;

/* An empty scene with the default field. */
void scene_init(scene *the_scene);
void scene_free(scene *the_scene);

/* Whether the library accepts the settings. */
bool field_settings_check(const field_settings *settings, problem *error);

/* The library's definition for some settings. It points into `settings` and `names`. */
amb_field_def field_settings_def(const field_settings *settings,
                                 const char *names[AMB_MAX_CHANNELS]);

/* Finds a channel by any spelling of its name. The error suggests the closest. */
bool field_settings_find_channel(const field_settings *settings, const char *name,
                                 uint32_t *channel, problem *error);

#endif
