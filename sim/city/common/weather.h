/* Spells of weather, which the radio reports and which bring incidents. */
#ifndef AMBIENCE_SIM_CITY_WEATHER_H
#define AMBIENCE_SIM_CITY_WEATHER_H

#include "base/problem.h"
#include "base/random.h"

#include <ambience/archive.h>

/* Saves store these numbers. */
typedef enum sky { SKY_CLEAR, SKY_CLOUDS, SKY_FOG, SKY_WIND, SKY_RAIN, SKY_STORM, SKY_COUNT } sky;

typedef struct weather {
    random_stream chance;
    sky now;
    uint64_t until; /* frame */
} weather;

weather weather_start(uint64_t seed);
void weather_update(weather *spell, uint64_t frame);

const char *sky_name(sky kind);

/* How many times more incidents there are than under a clear sky. */
float sky_danger(sky kind);

void weather_write(const weather *spell, amb_writer *writer);
bool weather_read(weather *spell, amb_reader *reader, problem *error);

#endif
