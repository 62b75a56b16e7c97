/* What a city is made of. Only sim/city and sim/save look inside. */
#ifndef AMBIENCE_SIM_CITY_STATE_H
#define AMBIENCE_SIM_CITY_STATE_H

#include "city/emitter_cells.h"
#include "city/events.h"
#include "city/radio/station.h"
#include "city/roads/road_cells.h"
#include "city/services/services.h"
#include "city/common/weather.h"
#include "city/workers.h"

/* Frames between two ticks of the requests, the vehicles and the radio. */
enum { TICK_FRAMES = 16 };

struct city {
    /* Saved. */
    scene plan;
    amb_field *field;
    placements sources;
    survey map;
    traffic flow;
    controller *controllers;
    weather climate;
    services help;

    /* These follow from what is saved. */
    uint64_t frame;
    uint32_t sweep_interval;
    road_network roads;
    road_cells traffic_cells; /* empty if there is no traffic channel */
    uint32_t traffic_channel;

    /* Nothing that is saved depends on these. */
    newsroom news;
    uint32_t threads;
    workers *crew; /* NULL until the first step */
    city_event_sink *sink;
    void *sink_context;
    bool warned_of_saturation;
    bool failed;
    problem failure;
};

/* Makes a city with empty roads and nothing under way around a field, which must have the scene's
 * settings. It takes over the field and the checked scene, also when it fails. */
bool city_assemble(scene *plan, amb_field *field, city **town, problem *error);

/* Keeps the first failure, which ends the step after this frame. True for AMB_OK. */
bool city_expect(city *town, amb_status status);

/* False, with the reason, once a call has failed. */
bool city_is_sound(const city *town, problem *error);

/* Tells the sink of an event in this frame. */
void city_report(const city *town, city_event event);

/* Deposits the emitters and the traffic, as they are now, in any field with the city's settings. */
amb_status city_deposit(const city *town, amb_field *field);

static inline float city_hours(const city *town) {
    return city_time_at(town->frame).hours;
}

#endif
