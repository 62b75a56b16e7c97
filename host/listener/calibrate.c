/* Setting each channel's scale from the field's values. */
#include "base/error.h"
#include "base/memory.h"
#include "listener/listener.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { MOST_SAMPLED_CELLS = 4096 };

static uint32_t byte_of(float value, int shift) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits >> shift) & 0xFF;
}

/* The value that would be at index `rank` if they were sorted. This is radix selection: positive
 * floats sort as their bits do, so each byte in turn narrows the choice, in linear time whatever
 * the values. Overwrites `values`. */
static float select_positive(float *values, uint32_t count, uint32_t rank) {
    assert(rank < count);
    for (int shift = 24; shift >= 0; shift -= 8) {
        uint32_t histogram[256] = {0};
        for (uint32_t index = 0; index < count; index++) {
            histogram[byte_of(values[index], shift)]++;
        }
        uint32_t chosen = 0;
        while (rank >= histogram[chosen]) {
            rank -= histogram[chosen++];
        }
        uint32_t kept = 0;
        for (uint32_t index = 0; index < count; index++) {
            if (byte_of(values[index], shift) == chosen) {
                values[kept++] = values[index];
            }
        }
        count = kept;
    }
    return values[0];
}

/* Of the positive values, by nearest rank; 0 if there are none. Overwrites `values`. */
static float percentile_95(float *values, uint32_t count) {
    uint32_t positive = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (values[index] > 0) {
            values[positive++] = values[index];
        }
    }
    return positive > 0 ? select_positive(values, positive, (positive * 19 + 19) / 20 - 1) : 0;
}

/* Replaces the plane by S(reach), without shadows, at up to MOST_SAMPLED_CELLS of its positive
 * cells, evenly chosen. Returns how many. */
static uint32_t sample_positive_cells(const amb_field *field, uint32_t channel, float reach,
                                      float *plane, uint32_t cell_count) {
    uint32_t positive = 0;
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        positive += plane[cell] > 0;
    }
    const uint64_t wanted = positive < MOST_SAMPLED_CELLS ? positive : MOST_SAMPLED_CELLS;
    const float inverse_square = ambi_inverse_square(reach);
    const ambi_reach_settings settings = {
        .longest = reach,
        .ignores_shadows = true,
        .count = 1,
        .items = {{(int)channel, inverse_square, inverse_square}}};
    uint32_t done = 0;
    for (uint32_t cell = 0, seen = 0; cell < cell_count && done < wanted; cell++) {
        if (plane[cell] > 0 && seen++ == (2 * done + 1) * (uint64_t)positive / (2 * wanted)) {
            float ear[] = {0, 2, 0};
            (void)amb_field_cell_center(field, cell, &ear[0], &ear[2]);
            /* A probe for each cell, since sweeps and changes of terrain wait for one to end. */
            const ambi_probe probe = ambi_probe_begin(field, ear, false);
            ambi_reach_result result;
            ambi_probe_reach(&probe, &settings, &result);
            ambi_probe_end(&probe);
            plane[done++] = result.heard;
        }
    }
    return done;
}

/* Leaves 0 for a channel that keeps its scale. */
static amb_status find_scales(const amb_listener *listener, const ambi_tuning *tuning,
                              amb_calibration which, float *plane, uint32_t cell_count,
                              float *scales) {
    const double cells = listener->cell_size / (double)AMB_SCALE_CELL_SIZE;
    for (uint32_t channel = 0; channel < listener->channel_count; channel++) {
        if (which == AMB_CALIBRATE_AUTO && tuning->channels[channel].scale != AMB_SCALE_AUTO) {
            continue;
        }
        AMBI_TRY(amb_field_get_values(listener->field, channel, plane, cell_count));
        const float reach = tuning->channels[channel].reach;
        const float percentile =
            percentile_95(plane, reach > 0 ? sample_positive_cells(listener->field, channel, reach,
                                                                   plane, cell_count)
                                           : cell_count);
        if (percentile > 0) {
            scales[channel] = (float)fmin(cells * cells / percentile, AMB_MAX_SCALE);
        }
    }
    return AMB_OK;
}

amb_status amb_listener_calibrate(amb_listener *listener, amb_calibration which) {
    AMBI_REQUIRE(listener);
    if (which != AMB_CALIBRATE_ALL && which != AMB_CALIBRATE_AUTO) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "`which` is %d; pass AMB_CALIBRATE_ALL or AMB_CALIBRATE_AUTO", which);
    }
    amb_field_info info;
    AMBI_TRY(amb_field_get_info(listener->field, &info, sizeof info));
    const uint32_t cell_count = info.cells_per_side * info.cells_per_side;
    float *plane = ambi_allocate(&listener->allocator, cell_count, sizeof *plane);
    if (plane == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    /* Finding the scales is slow, so it is done without the lock, which a live link's poll takes. A
     * scale that another thread sets meanwhile is kept. */
    ambi_tuning before;
    ambi_listener_copy_tuning(listener, &before);
    float scales[AMB_MAX_CHANNELS] = {0};
    const amb_status status = find_scales(listener, &before, which, plane, cell_count, scales);
    ambi_mutex_lock(&listener->tuning_lock);
    for (uint32_t channel = 0; status == AMB_OK && channel < listener->channel_count; channel++) {
        float *scale = &listener->tuning.channels[channel].scale;
        if (scales[channel] > 0 && *scale == before.channels[channel].scale) {
            *scale = scales[channel];
        }
    }
    ambi_listener_publish(listener);
    ambi_mutex_unlock(&listener->tuning_lock);
    ambi_release(&listener->allocator, plane);
    return status;
}
