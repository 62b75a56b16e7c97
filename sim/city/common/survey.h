/* A coarse picture of the city, made from the field's cell values. Those are exact on every device,
 * so trips and incidents may depend on it. */
#ifndef AMBIENCE_SIM_CITY_SURVEY_H
#define AMBIENCE_SIM_CITY_SURVEY_H

#include "scene/scene.h"

enum { SURVEY_MAX_SIDE = 32, SURVEY_MAX_ZONES = SURVEY_MAX_SIDE * SURVEY_MAX_SIDE };

typedef struct zone {
    float bustle;    /* from 0 for empty land towards 1 for a city centre */
    uint8_t channel; /* the one that adds most to it */
} zone;

typedef struct survey {
    uint32_t side;
    float west;
    float south;
    float zone_size;
    zone zones[SURVEY_MAX_ZONES];
} survey;

void survey_init(survey *map, const field_settings *settings);
amb_status survey_take(survey *map, const field_settings *settings, const amb_field *field);

/* A place outside the map counts as the nearest zone. */
const zone *survey_zone_at(const survey *map, map_point place);
map_point survey_zone_center(const survey *map, uint32_t index);

/* The square kilometres of full bustle that the zones add up to. */
float survey_busy_area(const survey *map);

void survey_write(const survey *map, amb_writer *writer);
bool survey_read(survey *map, const field_settings *settings, amb_reader *reader, problem *error);

#endif
