/* A listener's settings in the form that an update uses, and the levels that follow from them. */
#ifndef AMBIENCE_LISTENER_RESPONSE_H
#define AMBIENCE_LISTENER_RESPONSE_H

#include "listener/tuning.h"
#include "sampling/probe.h"

typedef struct ambi_layer_response {
    /* The share of the layer that is heard at height y is (silent - y) * slope, within 0 and 1. */
    double silent;
    double slope;
    double fader; /* a factor on the power */
} ambi_layer_response;

typedef struct ambi_channel_response {
    double k;
    double floor;
    double spots_per_second;
    float reach;
    double near_factor; /* U(reach) / U(near_reach) */
    ambi_layer_response far_layer;
    ambi_layer_response near_layer;
} ambi_channel_response;

typedef struct ambi_response {
    uint32_t channel_count;
    double fade_seconds;
    bool smooth;
    bool world_height;
    ambi_window_setting windows[AMB_MAX_CHANNELS];
    ambi_reach_settings reaches;
    ambi_channel_response channels[AMB_MAX_CHANNELS];
} ambi_response;

void ambi_response_from(const ambi_tuning *tuning, uint32_t channel_count, float cell_size,
                        ambi_response *response);

/* What is heard of one channel. Double, because at a thousand updates a second a long fade moves by
 * less than a float can. */
typedef struct ambi_heard {
    double far_gain;
    double near_gain;
    double east;
    double north;
    double occlusion;
} ambi_heard;

/* Fills, for each channel, what its gains fade towards, and the level that sets its rate of spots.
 */
void ambi_response_hear(const ambi_response *response, const ambi_probe *probe, ambi_heard *targets,
                        double *spot_levels);

#endif
