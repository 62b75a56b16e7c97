/* The sweep, and the frame clock that calls for it. */
#include "field/field.h"

#include "base/error.h"
#include "kernels/sweep.h"

#include <string.h>

#define FIXED_LIMIT ((int64_t)((double)VALUE_LIMIT * FIXED_ONE))

static void sweep_on_host(const amb_field *field, bool may_saturate, ambi_snapshot *next) {
    const ambi_grid grid = field->settings.grid;
    const ambi_totals *sums = &field->accumulators.next;
    for (int row = 0; row < grid.side; row++) {
        for (int column = 0; column < grid.side; column += SWEEP_RUN) {
            const int length = grid.side - column < SWEEP_RUN ? grid.side - column : SWEEP_RUN;
            sweep_run(&grid, sums->totals, sums->carries, may_saturate, column, row, length,
                      next->planes, next->interleaved);
        }
    }
}

enum { TOTALS, CARRIES, PLANES, INTERLEAVED, BUFFER_COUNT };

static amb_status launch_sweep(amb_field *field, ambi_compute *compute, int32_t may_saturate,
                               ambi_snapshot *next, ambi_buffer **buffers, ambi_marker **kernel) {
    const ambi_settings *settings = &field->settings;
    const uint64_t planes_bytes = settings->planes_size * sizeof(float);
    const uint64_t interleaved_bytes = settings->interleaved_size * sizeof(float);
    AMBI_TRY(ambi_buffer_create(compute, AMBI_BUFFER_INPUT, field->accumulators.next.totals,
                                settings->value_count * sizeof(int64_t), &buffers[TOTALS]));
    AMBI_TRY(ambi_buffer_create(compute, AMBI_BUFFER_INPUT, field->accumulators.next.carries,
                                (may_saturate ? settings->value_count : 1) * sizeof(int32_t),
                                &buffers[CARRIES]));
    AMBI_TRY(ambi_buffer_create(compute, AMBI_BUFFER_OUTPUT, next->planes, planes_bytes,
                                &buffers[PLANES]));
    AMBI_TRY(ambi_buffer_create(compute, AMBI_BUFFER_OUTPUT, next->interleaved, interleaved_bytes,
                                &buffers[INTERLEAVED]));

    const bool is_vector = ambi_compute_info(compute)->shape == AMB_KERNEL_SHAPE_VECTOR;
    const int32_t run = is_vector ? SWEEP_RUN : 1;
    const size_t runs =
        (size_t)settings->grid.side * (size_t)((settings->grid.side + run - 1) / run);
    const size_t group_size = is_vector ? 1 : SCALAR_GROUP;
    const ambi_argument arguments[] = {AMBI_VALUE(settings->grid),
                                       AMBI_BUFFER(buffers[TOTALS]),
                                       AMBI_BUFFER(buffers[CARRIES]),
                                       AMBI_VALUE(may_saturate),
                                       AMBI_VALUE(run),
                                       AMBI_BUFFER(buffers[PLANES]),
                                       AMBI_BUFFER(buffers[INTERLEAVED])};
    const ambi_launch launch = {.source = ambi_sweep_source,
                                .kernel = "sweep",
                                .arguments = arguments,
                                .argument_count = sizeof arguments / sizeof arguments[0],
                                .groups = (runs + group_size - 1) / group_size,
                                .group_size = group_size};
    AMBI_TRY(ambi_compute_launch(compute, field->sweep_queue, &launch, kernel));
    AMBI_TRY(ambi_buffer_publish(field->sweep_queue, buffers[PLANES], planes_bytes));
    return ambi_buffer_publish(field->sweep_queue, buffers[INTERLEAVED], interleaved_bytes);
}

static amb_status sweep_on_device(amb_field *field, ambi_compute *compute, bool may_saturate,
                                  ambi_snapshot *next) {
    if (field->sweep_queue == NULL) {
        AMBI_TRY(ambi_queue_create(compute, &field->sweep_queue));
    }
    const double start = ambi_os_seconds();
    ambi_buffer *buffers[BUFFER_COUNT] = {NULL};
    ambi_marker *kernel = NULL;
    amb_status status = launch_sweep(field, compute, may_saturate, next, buffers, &kernel);
    status = ambi_kernel_finish(field->sweep_queue, &kernel, status);
    for (int i = 0; i < BUFFER_COUNT; i++) {
        ambi_buffer_release(buffers[i]);
    }
    ambi_compute_add_time(compute, ambi_os_seconds() - start);
    if (status != AMB_OK) {
        /* Later sweeps do not write the border, and a failing device may have. */
        memset(next->planes, 0, field->settings.planes_size * sizeof(float));
        memset(next->interleaved, 0, field->settings.interleaved_size * sizeof(float));
    }
    return status;
}

static ambi_saturation find_saturation(const amb_field *field) {
    const ambi_totals *sums = &field->accumulators.next;
    ambi_saturation found = {0};
    for (size_t i = 0; i < field->settings.value_count; i++) {
        const bool is_beyond = sums->carries[i] != 0 || sums->totals[i] > FIXED_LIMIT ||
                               sums->totals[i] < -FIXED_LIMIT;
        if (is_beyond && found.count++ == 0) {
            found.cell = (uint32_t)(i % field->settings.cell_count);
            found.channel = (uint32_t)(i / field->settings.cell_count);
        }
    }
    return found;
}

static amb_status sweep_into(amb_field *field, ambi_snapshot *next) {
    ambi_accumulators *sums = &field->accumulators;
    const bool may_saturate = ambi_totals_may_saturate(&sums->next);
    ambi_compute *compute = ambi_field_compute(field, AMBI_MEDIUM_WORK);
    const amb_status status =
        compute != NULL ? sweep_on_device(field, compute, may_saturate, next) : AMB_OK;
    if (status != AMB_OK && !ambi_device_hands_over(field->device, status)) {
        return status;
    }
    if (compute == NULL || status != AMB_OK) {
        sweep_on_host(field, may_saturate, next);
    }
    next->saturation = may_saturate ? find_saturation(field) : (ambi_saturation){0};
    ambi_slot_publish(&field->values);

    ambi_accumulators_reset(sums, 0, field->settings.value_count);
    /* Standing deposits that were taken back still count in the bound, until it is measured. */
    if (ambi_totals_may_saturate(&sums->standing)) {
        ambi_totals_measure(&sums->standing, field->settings.value_count);
    }
    sums->next.bound = sums->standing.bound;
    sums->next.channels = 0;
    return AMB_OK;
}

/* Under `publishing`. Depositors are not held up while the last readers leave. */
static amb_status sweep(amb_field *field) {
    ambi_snapshot *next = ambi_slot_wait_for_spare(&field->values);
    ambi_mutex_lock(&field->accumulators.lock);
    const amb_status status = sweep_into(field, next);
    ambi_mutex_unlock(&field->accumulators.lock);
    return status;
}

amb_status amb_field_sweep(amb_field *field) {
    AMBI_REQUIRE(field);
    ambi_mutex_lock(&field->publishing);
    const amb_status status = sweep(field);
    ambi_mutex_unlock(&field->publishing);
    return status;
}

static amb_status advance(amb_field *field, uint64_t frames, bool *swept) {
    const uint64_t interval = AMB_FRAMES_PER_DAY / field->settings.sweeps_per_day;
    const uint64_t start = field->frame;
    if (frames > UINT64_MAX - start) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "so many frames would overflow the 64-bit clock");
    }
    /* Once at most: a second sweep would find nothing deposited, and publish silence. */
    if ((start + frames) / interval > start / interval) {
        AMBI_TRY(sweep(field));
        *swept = true;
    }
    field->frame = start + frames;
    return AMB_OK;
}

amb_status amb_field_tick(amb_field *field, uint64_t frames, amb_bool *swept) {
    AMBI_REQUIRE(field);
    bool did_sweep = false;
    ambi_mutex_lock(&field->publishing);
    const amb_status status = advance(field, frames, &did_sweep);
    ambi_mutex_unlock(&field->publishing);
    if (swept != NULL) {
        *swept = did_sweep;
    }
    return status;
}
