#include "listener/listener.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"

#include <math.h>

/* Marks the response in the middle as one that no update has taken yet. */
enum { UNREAD = 4 };

/* 300 dB down: the tail of a fade ends here, before it can reach the slow denormal numbers. */
static const double nothing = 1e-15;

static ambi_height_fade height_fade(float full, float silent) {
    return (ambi_height_fade){.silent = silent, .slope = 1 / ((double)silent - full)};
}

void ambi_listener_publish(amb_listener *listener) {
    ambi_response *response = &listener->responses[listener->being_written];
    const double cells = (double)AMB_SCALE_CELL_SIZE / listener->cell_size;
    response->fade_seconds = listener->tuning.shared.fade_seconds;
    response->smooth = listener->tuning.shared.smooth != 0;
    for (uint32_t channel = 0; channel < listener->channel_count; channel++) {
        const amb_channel_settings *settings = &listener->tuning.channels[channel];
        const double scale = settings->scale == AMB_SCALE_AUTO ? 1 : settings->scale;
        /* The limit keeps the cap a normal float. */
        const double k = fmin(scale * cells * cells, AMB_MAX_SCALE);
        response->probes[channel] =
            (ambi_probe_setting){.max_per_cell = k * AMB_MAX_VALUE > 1 ? (float)(1 / k) : INFINITY,
                                 .near_weight = settings->near_weight};
        response->channels[channel].k = k;
        response->channels[channel].far_layer =
            height_fade(settings->far_full, settings->far_silent);
        response->channels[channel].near_layer =
            height_fade(settings->near_full, settings->near_silent);
    }
    listener->being_written =
        atomic_exchange(&listener->in_the_middle, listener->being_written | UNREAD) % UNREAD;
}

static const ambi_response *newest_response(amb_listener *listener) {
    if (atomic_load_explicit(&listener->in_the_middle, memory_order_relaxed) & UNREAD) {
        listener->being_read =
            atomic_exchange(&listener->in_the_middle, listener->being_read) % UNREAD;
    }
    return &listener->responses[listener->being_read];
}

void ambi_listener_copy_tuning(const amb_listener *listener, ambi_tuning *tuning) {
    ambi_mutex *lock = (ambi_mutex *)&listener->tuning_lock;
    ambi_mutex_lock(lock);
    *tuning = listener->tuning;
    ambi_mutex_unlock(lock);
}

void amb_listener_def_init(amb_listener_def *def, uint32_t size) {
    const amb_listener_def defaults = {0};
    ambi_sized_give(def, size, &defaults, sizeof defaults);
}

amb_status amb_listener_create(const amb_field *field, const amb_listener_def *def,
                               amb_listener **listener) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE(listener);
    amb_listener_def ours = {0};
    AMBI_TRY(ambi_sized_take(&ours, sizeof ours, def, "amb_listener_def"));
    if (ours.reserved != 0) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "amb_listener_def's `reserved` must be 0");
    }
    amb_allocator allocator;
    AMBI_TRY(ambi_allocator_choose(ours.allocator, &allocator));
    amb_field_info info;
    AMBI_TRY(amb_field_get_info(field, &info, sizeof info));
    amb_listener *made = ambi_allocate(&allocator, 1, sizeof *made);
    if (made == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    made->allocator = allocator;
    made->field = field;
    made->channel_count = info.channel_count;
    made->cell_size = info.cell_size;
    made->being_read = 1;
    atomic_init(&made->in_the_middle, 2);
    ambi_mutex_init(&made->tuning_lock);
    ambi_tuning_init(&made->tuning, info.cell_size, info.map_size);
    ambi_listener_publish(made);
    *listener = made;
    return AMB_OK;
}

void amb_listener_destroy(amb_listener *listener) {
    if (listener != NULL) {
        ambi_mutex_destroy(&listener->tuning_lock);
        ambi_release(&listener->allocator, listener);
    }
}

amb_status amb_listener_set_field(amb_listener *listener, const amb_field *field) {
    AMBI_REQUIRE(listener);
    AMBI_REQUIRE(field);
    amb_field_info info;
    AMBI_TRY(amb_field_get_info(field, &info, sizeof info));
    if (info.channel_count != listener->channel_count || info.cell_size != listener->cell_size) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "the field has %u channels and %g m cells, and the listener %u and %g m; "
                         "make a new listener for it",
                         info.channel_count, info.cell_size, listener->channel_count,
                         listener->cell_size);
    }
    for (uint32_t channel = 0; channel < info.channel_count; channel++) {
        const char *theirs = amb_field_channel_name(field, channel);
        const char *ours = amb_field_channel_name(listener->field, channel);
        if (!amb_channel_names_match(theirs, ours)) {
            return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                             "the field's channel %u is '%s', and the listener's is '%s'; make a "
                             "new listener for it",
                             channel, theirs, ours);
        }
    }
    listener->field = field;
    return AMB_OK;
}

/* NaN gives 0. */
static double clamp_unit(double value) {
    const double positive = value > 0 ? value : 0;
    return positive < 1 ? positive : 1;
}

static double layer_target(double k, float sample, ambi_height_fade fade, float height) {
    return clamp_unit(k * sample) * clamp_unit((fade.silent - height) * fade.slope);
}

static float follow(double *value, double target, double share_left) {
    const double next = target + (*value - target) * share_left;
    *value = fabs(next) < nothing ? 0 : next;
    return (float)*value;
}

amb_status amb_listener_update(amb_listener *listener, const float *position, float seconds,
                               amb_gains *gains, uint32_t count) {
    AMBI_REQUIRE(listener);
    AMBI_REQUIRE(position);
    AMBI_REQUIRE(gains);
    if (count != listener->channel_count) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "`count` is %u, but the field has %u channels",
                         count, listener->channel_count);
    }
    if (!(seconds >= 0)) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "`seconds` is %g; it must be 0 or more", seconds);
    }
    const ambi_response *response = newest_response(listener);
    ambi_probe_result probed[AMB_MAX_CHANNELS];
    ambi_field_probe(listener->field, position, response->smooth, response->probes, probed);

    const float height = position[1];
    const double left = exp(-seconds / response->fade_seconds);
    for (uint32_t channel = 0; channel < count; channel++) {
        const double k = response->channels[channel].k;
        const double far_target = layer_target(k, probed[channel].far_sample,
                                               response->channels[channel].far_layer, height);
        const double near_target = layer_target(k, probed[channel].near_sample,
                                                response->channels[channel].near_layer, height);
        gains[channel] = (amb_gains){
            .far_gain = follow(&listener->heard[channel].far_gain, far_target, left),
            .near_gain = follow(&listener->heard[channel].near_gain, near_target, left),
            .east = follow(&listener->heard[channel].east, probed[channel].east, left),
            .north = follow(&listener->heard[channel].north, probed[channel].north, left)};
    }
    return AMB_OK;
}
