#include "listener/response.h"

#include <math.h>

static ambi_layer_response layer_response(float full, float silent, float decibels) {
    return (ambi_layer_response){silent, 1 / ((double)silent - full), pow(10, decibels / 10.0)};
}

/* U(r) / pi, where U is the reach sample in an endless field of ones. The closed form cancels for a
 * reach far below a cell, where its series takes over. */
static double uniform_sample(double radius, double cell_size) {
    const double a = cell_size * cell_size / (radius * radius);
    return a > 1000 ? 1 / (3 * a) - 1 / (12 * a * a) : (1 + a) * (1 + a) * log1p(1 / a) - 1.5 - a;
}

static void add_reach(const amb_channel_settings *settings, uint32_t channel, float cell_size,
                      ambi_response *response) {
    const float reach = settings->reach;
    const double near_reach = settings->near_reach > 0 ? fminf(settings->near_reach, reach)
                                                       : fmin(4 * cell_size, reach / 2.0);
    ambi_reach_settings *reaches = &response->reaches;
    reaches->items[reaches->count++] = (struct ambi_reach_setting){
        (int)channel, ambi_inverse_square(reach), ambi_inverse_square((float)near_reach)};
    reaches->longest = fmaxf(reaches->longest, reach);
    response->channels[channel].near_factor =
        uniform_sample(reach, cell_size) / uniform_sample(near_reach, cell_size);
}

void ambi_response_from(const ambi_tuning *tuning, uint32_t channel_count, float cell_size,
                        ambi_response *response) {
    const double cells = (double)AMB_SCALE_CELL_SIZE / cell_size;
    response->channel_count = channel_count;
    response->fade_seconds = tuning->shared.fade_seconds;
    response->smooth = tuning->shared.smooth != 0;
    response->world_height = tuning->shared.world_height != 0;
    response->reaches.count = 0;
    response->reaches.longest = 0;
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        const amb_channel_settings *settings = &tuning->channels[channel];
        const double scale = settings->scale == AMB_SCALE_AUTO ? 1 : settings->scale;
        /* The limit keeps the cap, 1 / k, from being a denormal float. */
        const double k = fmin(scale * cells * cells, AMB_MAX_SCALE);
        response->windows[channel] =
            (ambi_window_setting){.max_per_cell = k * AMB_MAX_VALUE > 1 ? (float)(1 / k) : INFINITY,
                                  .near_weight = settings->near_weight};
        response->channels[channel] = (ambi_channel_response){
            .k = k,
            .floor = settings->floor,
            .spots_per_second = settings->spots_per_minute / 60.0,
            .reach = settings->reach,
            .far_layer =
                layer_response(settings->far_full, settings->far_silent, settings->far_fader),
            .near_layer =
                layer_response(settings->near_full, settings->near_silent, settings->near_fader)};
        if (settings->reach > 0) {
            add_reach(settings, channel, cell_size, response);
        }
    }
}

/* NaN gives 0. */
static double clamp_unit(double value) {
    const double positive = value > 0 ? value : 0;
    return positive < 1 ? positive : 1;
}

/* The next two functions put levels in the gains. The caller applies the floor, heights and faders.
 */
static void hear_windows(const ambi_response *response, const ambi_probe *probe, ambi_heard *heard,
                         double *spot_levels) {
    ambi_window_result results[AMB_MAX_CHANNELS];
    ambi_probe_window(probe, response->smooth, response->windows, results);
    for (uint32_t channel = 0; channel < response->channel_count; channel++) {
        const double k = response->channels[channel].k;
        const ambi_window_result *found = &results[channel];
        heard[channel] =
            (ambi_heard){clamp_unit(k * found->far_sample), clamp_unit(k * found->near_sample),
                         found->east, found->north, 0};
        spot_levels[channel] = heard[channel].far_gain;
    }
}

static void hear_reaches(const ambi_response *response, const ambi_probe *probe, ambi_heard *heard,
                         double *spot_levels) {
    ambi_reach_result results[AMB_MAX_CHANNELS];
    ambi_probe_reach(probe, &response->reaches, results);
    for (uint32_t item = 0; item < response->reaches.count; item++) {
        const int channel = response->reaches.items[item].channel;
        const ambi_channel_response *own = &response->channels[channel];
        const ambi_reach_result *sums = &results[item];
        const double per_heard = sums->heard > 0 ? 1.0 / sums->heard : 0;
        const double level = clamp_unit(own->k * sums->heard);
        const double close = clamp_unit(sums->near_sum * per_heard * own->near_factor);
        const double blocked = sums->blocked * per_heard;
        heard[channel] = (ambi_heard){level * (1 - close), level * close, sums->east * per_heard,
                                      sums->north * per_heard, blocked / (1 + blocked)};
        spot_levels[channel] = level;
    }
}

static double layer_gain(double level, const ambi_layer_response *layer, float height) {
    return clamp_unit(level * clamp_unit((layer->silent - height) * layer->slope) * layer->fader);
}

void ambi_response_hear(const ambi_response *response, const ambi_probe *probe, ambi_heard *targets,
                        double *spot_levels) {
    if (response->reaches.count < response->channel_count) {
        hear_windows(response, probe, targets, spot_levels);
    }
    if (response->reaches.count > 0) {
        hear_reaches(response, probe, targets, spot_levels);
    }
    const float *at = probe->position;
    const bool is_valid =
        fabsf(at[0]) <= FARTHEST && fabsf(at[1]) <= FARTHEST && fabsf(at[2]) <= FARTHEST;
    for (uint32_t channel = 0; channel < response->channel_count; channel++) {
        const ambi_channel_response *own = &response->channels[channel];
        ambi_heard *target = &targets[channel];
        const double floor = is_valid ? own->floor : 0;
        const double far_level = target->far_gain > floor ? target->far_gain : floor;
        target->far_gain = layer_gain(far_level, &own->far_layer, at[1]);
        target->near_gain = layer_gain(target->near_gain, &own->near_layer, at[1]);
    }
}
