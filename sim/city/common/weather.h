/* The weather, which the radio reports and which changes how often incidents happen. */
#ifndef AMBIENCE_SIM_CITY_WEATHER_H
#define AMBIENCE_SIM_CITY_WEATHER_H

#include "base/random.h"
#include "city/common/transfer.h"

/* Saves store these numbers. */
typedef enum weather_kind {
    WEATHER_CLEAR,
    WEATHER_CLOUDS,
    WEATHER_FOG,
    WEATHER_WIND,
    WEATHER_RAIN,
    WEATHER_STORM,
    WEATHER_COUNT
} weather_kind;

typedef struct weather_state {
    random_stream random;
    weather_kind now;
    uint64_t until; /* frame */
} weather_state;

weather_state weather_start(uint64_t seed);
void weather_update(weather_state *weather, uint64_t frame);

const char *weather_name(weather_kind kind);

/* How many times more incidents there are than under a clear sky. */
float weather_incident_factor(weather_kind kind);

bool weather_transfer(transfer *io, weather_state *weather, problem *error);

#endif
