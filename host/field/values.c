/* Copying planes of values and accumulators to and from the caller. */
#include "field/field.h"

#include "base/error.h"
#include "kernels/sweep.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct channel_range {
    size_t first;
    size_t end;
} channel_range;

static amb_status choose_planes(const amb_field *field, uint32_t channel, uint64_t count,
                                channel_range *range) {
    if (channel == AMB_ALL_CHANNELS) {
        *range = (channel_range){0, (size_t)field->settings.grid.channels};
    } else {
        AMBI_TRY(ambi_field_check_channel(field, channel));
        *range = (channel_range){channel, channel + 1};
    }
    const uint64_t needed = (range->end - range->first) * field->settings.cell_count;
    if (count != needed) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "the array must hold %" PRIu64 " floats, not %" PRIu64, needed, count);
    }
    return AMB_OK;
}

amb_status amb_field_get_values(const amb_field *field, uint32_t channel, float *values,
                                uint64_t count) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE(values);
    channel_range range;
    AMBI_TRY(choose_planes(field, channel, count, &range));
    const ambi_grid *grid = &field->settings.grid;
    ambi_snapshot *snapshot = ambi_snapshot_hold(&ambi_field_inner(field)->snapshots);
    for (size_t plane = range.first; plane < range.end; plane++) {
        for (int row = 0; row < grid->side; row++, values += grid->side) {
            memcpy(values, snapshot->planes + plane_index(grid, plane, 0, row),
                   (size_t)grid->side * sizeof *values);
        }
    }
    ambi_snapshot_let_go(snapshot);
    return AMB_OK;
}

amb_status amb_field_set_values(amb_field *field, uint32_t channel, const float *values,
                                uint64_t count) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE(values);
    channel_range range;
    AMBI_TRY(choose_planes(field, channel, count, &range));
    for (uint64_t i = 0; i < count; i++) {
        if (!(fabsf(values[i]) <= AMB_MAX_VALUE)) {
            return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                             "value %" PRIu64 " is %g; it must be within 8e9 of zero", i,
                             values[i]);
        }
    }
    const ambi_settings *settings = &field->settings;
    ambi_mutex_lock(&field->publishing);
    const ambi_snapshot *last = field->snapshots.current;
    ambi_snapshot *next = ambi_snapshot_next(&field->snapshots);
    if (count < settings->value_count) {
        memcpy(next->planes, last->planes, settings->planes_size * sizeof(float));
        memcpy(next->interleaved, last->interleaved, settings->interleaved_size * sizeof(float));
    }
    for (int row = 0; row < settings->grid.side; row++) {
        for (size_t plane = range.first; plane < range.end; plane++) {
            const float *from = values + (plane - range.first) * settings->cell_count +
                                (size_t)(row * settings->grid.side);
            for (int column = 0; column < settings->grid.side; column++) {
                ambi_snapshot_set(next, &settings->grid, plane, column, row, from[column]);
            }
        }
    }
    next->saturation = last->saturation;
    ambi_snapshot_publish(&field->snapshots, next);
    ambi_mutex_unlock(&field->publishing);
    return AMB_OK;
}

amb_status amb_field_get_accumulators(const amb_field *field, uint32_t channel, float *totals,
                                      uint64_t count) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE(totals);
    channel_range range;
    AMBI_TRY(choose_planes(field, channel, count, &range));
    ambi_accumulators *sums = &ambi_field_inner(field)->accumulators;
    const size_t first = range.first * field->settings.cell_count;
    ambi_mutex_lock(&sums->lock);
    for (size_t i = 0; i < count; i++) {
        totals[i] = accumulated_value(sums->totals[first + i], sums->carries[first + i]);
    }
    ambi_mutex_unlock(&sums->lock);
    return AMB_OK;
}
