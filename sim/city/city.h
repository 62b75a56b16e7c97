/* A running city: a scene, its field, and the systems that move it frame by frame. edit.h changes
 * it, watch.h and broadcast.h show it, and events.h reports what happens in it.
 *
 * A city belongs to one thread at a time. Pointers into it last until its next step or edit. */
#ifndef AMBIENCE_SIM_CITY_H
#define AMBIENCE_SIM_CITY_H

#include "scene/scene.h"

typedef struct city city;

enum { CITY_MAX_THREADS = 64 };

/* Makes a city at frame 0, seeded with the scene's seed, and refreshes it. It takes over what
 * `plan` holds and leaves that empty, also when it fails. `device` must outlive the city; NULL
 * means the host path. */
bool city_create(scene *plan, amb_device *device, city **town, problem *error);
void city_destroy(city *town); /* accepts NULL */

/* How many threads share the work, the caller's included; 0, the default, chooses. None starts
 * before the first step, and their number never changes a result. */
void city_set_threads(city *town, uint32_t threads);

/* Runs frames. It fails only if the device does; then the city can only be looked at and
 * destroyed. */
bool city_step(city *town, uint64_t frames, problem *error);

/* From 1 up. To step to the next sweep, step this many. */
uint64_t city_frames_to_sweep(const city *town);

/* Everything deposits from its present state, and the field is swept. It advances no clock, and
 * changes nothing of what the city goes on to do. */
bool city_refresh(city *town, problem *error);

/* An empty field with the settings of the city's, for city_preview. The caller destroys it. */
bool city_create_preview(const city *town, amb_device *device, amb_field **preview, problem *error);

/* What a refresh would give now, deposited and swept in `preview`. The city stays as it is. */
bool city_preview(const city *town, amb_field *preview, problem *error);

/* The scene as edits have left it. */
const scene *city_scene(const city *town);

/* The field as last swept: sample it and draw it, but leave deposits and sweeps to the city. It
 * stays the same object for the city's life, and other threads may read it at any time. */
amb_field *city_field(const city *town);

uint64_t city_frame(const city *town);

typedef struct city_time {
    uint64_t day; /* from 1; it turns at midnight */
    uint32_t hour;
    uint32_t minute;
    float hours; /* since midnight, from 0 up to 24 */
} city_time;

/* Frame 0 is 08:00 on day 1. */
city_time city_time_at(uint64_t frame);

/* How many emitters stand outside the map, and so deposit nothing. */
size_t city_emitters_outside(const city *town);

#endif
