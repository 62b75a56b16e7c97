/* The listener's state, and how settings reach an update without a lock. */
#ifndef AMBIENCE_LISTENER_LISTENER_H
#define AMBIENCE_LISTENER_LISTENER_H

#include "base/os.h"
#include "listener/tuning.h"
#include "sampling/probe.h"

#include <stdatomic.h>

/* The share of a layer that is heard at height y is (silent - y) * slope, within 0 and 1. */
typedef struct ambi_height_fade {
    double silent;
    double slope;
} ambi_height_fade;

/* A tuning in the form that an update uses. */
typedef struct ambi_response {
    double fade_seconds;
    bool smooth;
    ambi_probe_setting probes[AMB_MAX_CHANNELS];
    struct {
        double k;
        ambi_height_fade far_layer;
        ambi_height_fade near_layer;
    } channels[AMB_MAX_CHANNELS];
} ambi_response;

struct amb_listener {
    amb_allocator allocator;
    const amb_field *field;
    uint32_t channel_count;
    float cell_size;

    ambi_mutex tuning_lock; /* never taken by an update */
    ambi_tuning tuning;

    /* A triple buffer: each side owns one response, and swaps it for the one in the middle. */
    ambi_response responses[3];
    uint32_t being_written; /* under tuning_lock */
    _Atomic uint32_t in_the_middle;
    uint32_t being_read;

    /* Double, because at a thousand updates a second a long fade moves by less than a float can. */
    struct {
        double far_gain;
        double near_gain;
        double east;
        double north;
    } heard[AMB_MAX_CHANNELS];
};

/* A copy of the present settings. */
void ambi_listener_copy_tuning(const amb_listener *listener, ambi_tuning *tuning);

/* Hands `tuning` to the next update. Call it with tuning_lock held. */
void ambi_listener_publish(amb_listener *listener);

#endif
