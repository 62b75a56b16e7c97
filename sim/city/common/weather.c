#include "city/common/weather.h"

enum { SHORTEST_SPELL = 8192, LONGEST_SPELL = 24576, SUCCESSORS = 4 };

static const struct {
    const char *name;
    float incident_factor;
    weather_kind next[SUCCESSORS]; /* equally likely */
} kinds[WEATHER_COUNT] = {
    [WEATHER_CLEAR] = {"clear", 1, {WEATHER_CLOUDS, WEATHER_CLOUDS, WEATHER_WIND, WEATHER_FOG}},
    [WEATHER_CLOUDS] = {"clouds", 1, {WEATHER_CLEAR, WEATHER_CLEAR, WEATHER_RAIN, WEATHER_WIND}},
    [WEATHER_FOG] = {"fog", 1.5f, {WEATHER_CLEAR, WEATHER_CLEAR, WEATHER_CLOUDS, WEATHER_RAIN}},
    [WEATHER_WIND] = {"wind", 1.3f, {WEATHER_CLEAR, WEATHER_RAIN, WEATHER_STORM, WEATHER_STORM}},
    [WEATHER_RAIN] = {"rain", 1.5f, {WEATHER_CLOUDS, WEATHER_CLEAR, WEATHER_STORM, WEATHER_STORM}},
    [WEATHER_STORM] = {"storm", 4, {WEATHER_RAIN, WEATHER_CLOUDS, WEATHER_CLOUDS, WEATHER_CLEAR}},
};

static uint64_t spell_length(weather_state *weather) {
    return SHORTEST_SPELL + random_below(&weather->random, LONGEST_SPELL - SHORTEST_SPELL);
}

weather_state weather_start(uint64_t seed) {
    weather_state weather = {.random = {seed}, .now = WEATHER_CLEAR};
    weather.until = spell_length(&weather);
    return weather;
}

void weather_update(weather_state *weather, uint64_t frame) {
    if (frame >= weather->until) {
        weather->now = kinds[weather->now].next[random_below(&weather->random, SUCCESSORS)];
        weather->until = frame + spell_length(weather);
    }
}

const char *weather_name(weather_kind kind) {
    return kinds[kind].name;
}

float weather_incident_factor(weather_kind kind) {
    return kinds[kind].incident_factor;
}

bool weather_transfer(transfer *io, weather_state *weather, problem *error) {
    transfer_u64(io, &weather->random.state);
    transfer_u64(io, &weather->until);
    TRANSFER_BYTE(io, weather->now);
    return weather->now < WEATHER_COUNT ||
           FAIL(error, "there is no weather number %u", weather->now);
}
