/* The changed blocks are copied out of the accumulators under their lock. Deposits then go on, for
 * the next sweep, while the kernel turns the blocks into values. */
#include "field/device_sweep.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/minmax.h"
#include "field/changes.h"

#include <string.h>

enum {
    MAX_LAUNCH_BLOCKS = 1 << 16,
    CPU_SPAN = 1 << 15 /* totals for one work-item of the vector shape */
};

struct ambi_device_sweeper {
    ambi_queue *queue;
    size_t launch_blocks; /* the room in the next three */
    ambi_buffer *blocks_on_device;
    ambi_buffer *values_on_device;
    float *values;

    size_t capacity; /* in blocks, of the next two */
    ambi_sweep_block *blocks;
    /* The blocks' accumulators, to put back after a failure. It is allocated only once they can
     * differ from the blocks' totals, which include standing totals and leave out carries. */
    ambi_total *accumulators;
};

static void release_sweeper(amb_field *field) {
    ambi_device_sweeper *sweeper = field->sweeper;
    ambi_queue_release(sweeper->queue);
    ambi_buffer_release(sweeper->blocks_on_device);
    ambi_buffer_release(sweeper->values_on_device);
    ambi_release(&field->allocator, sweeper->values);
    ambi_release(&field->allocator, sweeper->blocks);
    ambi_release(&field->allocator, sweeper->accumulators);
    ambi_release(&field->allocator, sweeper);
    field->sweeper = NULL;
}

static size_t block_total(const amb_field *field) {
    return ambi_run_count(&field->settings) * (size_t)field->settings.grid.channels;
}

static amb_status create_buffers(const amb_field *field, ambi_compute *compute,
                                 ambi_device_sweeper *sweeper) {
    const uint64_t fitting =
        ambi_compute_info(compute)->max_buffer_bytes / sizeof(ambi_sweep_block);
    const size_t count = (size_t)ambi_min(block_total(field), ambi_min(fitting, MAX_LAUNCH_BLOCKS));
    sweeper->launch_blocks = count;
    AMBI_TRY(ambi_queue_create(compute, &sweeper->queue));
    AMBI_TRY(ambi_buffer_create(compute, AMBI_BUFFER_DEVICE, NULL, count * sizeof(ambi_sweep_block),
                                &sweeper->blocks_on_device));
    AMBI_TRY(ambi_buffer_create(compute, AMBI_BUFFER_DEVICE, NULL,
                                count * RUN_CELLS * sizeof(float), &sweeper->values_on_device));
    sweeper->values = ambi_allocate(&field->allocator, count * RUN_CELLS, sizeof(float));
    return sweeper->values != NULL ? AMB_OK : AMB_OUT_OF_MEMORY;
}

static amb_status create_sweeper(amb_field *field, ambi_compute *compute) {
    field->sweeper = ambi_allocate(&field->allocator, 1, sizeof *field->sweeper);
    if (field->sweeper == NULL) {
        return AMB_OUT_OF_MEMORY;
    }
    field->release_sweeper = release_sweeper;
    const amb_status status = create_buffers(field, compute, field->sweeper);
    if (status != AMB_OK) {
        release_sweeper(field);
    }
    return status;
}

/* `planes` and `interleaved` are NULL where the device has no copy. */
typedef struct sweep_buffers {
    ambi_buffer *blocks;
    ambi_buffer *values;
    ambi_buffer *planes;
    ambi_buffer *interleaved;
} sweep_buffers;

static amb_status launch(const amb_field *field, ambi_compute *compute, ambi_queue *queue,
                         sweep_buffers buffers, size_t block_count, ambi_marker **kernel) {
    const bool is_vector = ambi_compute_info(compute)->shape == AMB_KERNEL_SHAPE_VECTOR;
    const uint32_t count = (uint32_t)block_count * RUN_CELLS;
    const uint32_t span = is_vector ? CPU_SPAN : 1;
    const size_t group_size = is_vector ? 1 : SCALAR_GROUP;
    const int32_t has_planes = buffers.planes != NULL;
    const int32_t has_interleaved = buffers.interleaved != NULL;
    /* Some drivers refuse a NULL buffer even if the kernel never uses it. */
    buffers.planes = has_planes ? buffers.planes : buffers.values;
    buffers.interleaved = has_interleaved ? buffers.interleaved : buffers.values;
    const ambi_argument arguments[] = {AMBI_VALUE(field->settings.grid),
                                       AMBI_BUFFER(buffers.blocks),
                                       AMBI_VALUE(count),
                                       AMBI_VALUE(span),
                                       AMBI_BUFFER(buffers.values),
                                       AMBI_VALUE(has_planes),
                                       AMBI_BUFFER(buffers.planes),
                                       AMBI_VALUE(has_interleaved),
                                       AMBI_BUFFER(buffers.interleaved)};
    const ambi_launch sweep = {.source = ambi_sweep_source,
                               .kernel = "sweep",
                               .arguments = arguments,
                               .argument_count = sizeof arguments / sizeof arguments[0],
                               .groups = count / (span * group_size) + 1,
                               .group_size = group_size};
    return ambi_compute_launch(compute, queue, &sweep, kernel);
}

/* It runs the kernel on no blocks, because drivers finish compiling at the first launch. */
amb_status ambi_device_sweep_build(const amb_field *field, ambi_compute *compute) {
    AMBI_TRY(ambi_compute_check_process());
    ambi_sweep_record *record = ambi_device_sweep_record(field->device);
    if (record->is_built) {
        return AMB_OK;
    }
    ambi_queue *queue = NULL;
    ambi_buffer *unused = NULL;
    ambi_marker *kernel = NULL;
    AMBI_TRY(ambi_queue_create(compute, &queue));
    amb_status status =
        ambi_buffer_create(compute, AMBI_BUFFER_DEVICE, NULL, sizeof(ambi_sweep_block), &unused);
    if (status == AMB_OK) {
        status = launch(field, compute, queue, (sweep_buffers){.blocks = unused, .values = unused},
                        0, &kernel);
    }
    status = ambi_kernel_finish(queue, &kernel, status);
    ambi_buffer_release(unused);
    ambi_queue_release(queue);
    record->is_built = status == AMB_OK;
    return status;
}

/* What was taken out of the accumulators. */
typedef struct taken_changes {
    size_t block_count;
    uint64_t channels; /* that had waiting deposits */
    double bound;
} taken_changes;

static amb_status reserve(amb_field *field, size_t block_count, bool needs_accumulators) {
    ambi_device_sweeper *sweeper = field->sweeper;
    const amb_allocator *allocator = &field->allocator;
    const size_t capacity = (size_t)ambi_min(block_count + block_count / 2, block_total(field));
    ambi_release(allocator, sweeper->blocks);
    ambi_release(allocator, sweeper->accumulators);
    sweeper->blocks = ambi_allocate(allocator, capacity, sizeof *sweeper->blocks);
    sweeper->accumulators = needs_accumulators
                                ? ambi_allocate(allocator, capacity * RUN_CELLS, sizeof(ambi_total))
                                : NULL;
    const bool has_room =
        sweeper->blocks != NULL && (sweeper->accumulators != NULL || !needs_accumulators);
    sweeper->capacity = has_room ? capacity : 0;
    return has_room ? AMB_OK : AMB_OUT_OF_MEMORY;
}

/* Locks the accumulators, once the sweeper has room for their changes. */
static amb_status lock_with_room(amb_field *field, const ambi_snapshot *next) {
    ambi_accumulators *sums = &field->accumulators;
    for (;;) {
        ambi_mutex_lock(&sums->lock);
        const size_t block_count = ambi_changes_count(field, next).block_count;
        const bool needs_accumulators =
            sums->has_standing_memory || ambi_totals_may_saturate(&sums->next);
        if (block_count <= field->sweeper->capacity &&
            (field->sweeper->accumulators != NULL || !needs_accumulators)) {
            return AMB_OK;
        }
        ambi_mutex_unlock(&sums->lock);
        AMBI_TRY(reserve(field, block_count, needs_accumulators));
    }
}

/* `accumulators` may be NULL. */
static void take_block(amb_field *field, ambi_sweep_block *block, ambi_total *accumulators) {
    ambi_accumulators *sums = &field->accumulators;
    const size_t first = block->channel * field->settings.cell_count + block->first_cell;
    const uint32_t length = ambi_run_length(&field->settings, block->first_cell);
    if (ambi_totals_may_saturate(&sums->next)) {
        assert(accumulators != NULL);
        for (uint32_t i = 0; i < length; i++) {
            block->totals[i] = ambi_total_clamp(ambi_totals_get(&sums->next, first + i));
            accumulators[i] = ambi_accumulator(sums, first + i);
        }
    } else {
        memcpy(block->totals, sums->next.totals + first, length * sizeof(int64_t));
        const int64_t *standing = sums->standing.totals;
        for (uint32_t i = 0; accumulators != NULL && i < length; i++) {
            accumulators[i] =
                (ambi_total){block->totals[i] - (standing != NULL ? standing[first + i] : 0), 0};
        }
    }
    ambi_accumulators_reset(sums, block->channel, first, length);
}

static amb_status take_changes(amb_field *field, ambi_snapshot *next, taken_changes *taken) {
    AMBI_TRY(lock_with_room(field, next));
    const ambi_device_sweeper *sweeper = field->sweeper;
    ambi_accumulators *sums = &field->accumulators;
    *taken = (taken_changes){0, sums->next.channels, sums->next.bound};
    ambi_changes_begin(field, next);
    for (size_t run = 0; run < ambi_run_count(&field->settings); run++) {
        uint64_t touched = 0;
        for (uint64_t due = ambi_changes_take_run(field, next, run, &touched); due != 0;) {
            const size_t index = taken->block_count++;
            assert(index < sweeper->capacity);
            ambi_sweep_block *block = &sweeper->blocks[index];
            block->first_cell = (uint32_t)run * RUN_CELLS;
            block->channel = ambi_pop_channel(&due);
            take_block(field, block,
                       sweeper->accumulators != NULL ? &sweeper->accumulators[index * RUN_CELLS]
                                                     : NULL);
        }
    }
    ambi_changes_end(field);
    ambi_mutex_unlock(&sums->lock);
    return AMB_OK;
}

static void put_back(amb_field *field, const taken_changes *taken) {
    const ambi_device_sweeper *sweeper = field->sweeper;
    ambi_accumulators *sums = &field->accumulators;
    ambi_mutex_lock(&sums->lock);
    for (size_t index = 0; index < taken->block_count; index++) {
        const ambi_sweep_block *block = &sweeper->blocks[index];
        const size_t first = block->channel * field->settings.cell_count + block->first_cell;
        for (uint32_t i = 0; i < ambi_run_length(&field->settings, block->first_cell); i++) {
            const ambi_total amount = sweeper->accumulators != NULL
                                          ? sweeper->accumulators[index * RUN_CELLS + i]
                                          : (ambi_total){block->totals[i], 0};
            ambi_totals_set(&sums->next, first + i,
                            ambi_total_add(ambi_totals_get(&sums->next, first + i), amount));
        }
        sums->touched[block->first_cell / RUN_CELLS] |= UINT64_C(1) << block->channel;
    }
    sums->next.channels |= taken->channels;
    sums->next.bound += taken->bound;
    ambi_mutex_unlock(&sums->lock);
}

static amb_status queue_blocks(const amb_field *field, ambi_compute *compute, sweep_buffers buffers,
                               const ambi_sweep_block *blocks, size_t count, ambi_marker **kernel) {
    ambi_queue *queue = field->sweeper->queue;
    AMBI_TRY(ambi_buffer_write(queue, buffers.blocks, 0, count * sizeof *blocks, blocks));
    AMBI_TRY(launch(field, compute, queue, buffers, count, kernel));
    return ambi_buffer_read(queue, buffers.values, 0, count * RUN_CELLS * sizeof(float),
                            field->sweeper->values);
}

/* Results are compared with the host's until some that are not zero have agreed. */
static amb_status check_values(const amb_field *field, ambi_compute *compute,
                               const ambi_sweep_block *blocks, size_t count) {
    ambi_sweep_record *record = ambi_device_sweep_record(field->device);
    if (record->is_checked || !ambi_device_is_auto(field->device)) {
        return AMB_OK;
    }
    bool has_any = false;
    for (size_t i = 0; i < count * RUN_CELLS; i++) {
        const float expected = limited_value(blocks[i / RUN_CELLS].totals[i % RUN_CELLS]);
        if (field->sweeper->values[i] != expected) {
            return AMBI_FAIL(
                AMB_DEVICE_FAILED,
                "the sweep kernel gave %.9g on %s, where the host gives %.9g; update the driver",
                field->sweeper->values[i], ambi_compute_info(compute)->name, expected);
        }
        has_any |= expected != 0;
    }
    record->is_checked = has_any;
    return AMB_OK;
}

static void store_values(const amb_field *field, const ambi_sweep_block *blocks, size_t count,
                         ambi_snapshot *next) {
    const ambi_grid grid = field->settings.grid;
    const float *values = field->sweeper->values;
    ambi_run run;
    for (size_t index = 0; index < count; index++, values += RUN_CELLS) {
        if (index == 0 || blocks[index].first_cell != run.first_cell) {
            ambi_run_find(&field->settings, blocks[index].first_cell, &run);
        }
        for (uint32_t i = 0; i < run.length; i++) {
            ambi_snapshot_set_in_run(next, &grid, blocks[index].channel, &run, i, values[i]);
        }
    }
}

static amb_status sweep_blocks(const amb_field *field, ambi_compute *compute, size_t block_count,
                               ambi_snapshot *next) {
    const ambi_device_sweeper *sweeper = field->sweeper;
    const sweep_buffers buffers = {sweeper->blocks_on_device, sweeper->values_on_device,
                                   ambi_mirror_begin_change(&next->planes_mirror),
                                   ambi_mirror_begin_change(&next->interleaved_mirror)};
    for (size_t first = 0; first < block_count; first += sweeper->launch_blocks) {
        const ambi_sweep_block *blocks = sweeper->blocks + first;
        const size_t count = (size_t)ambi_min(block_count - first, sweeper->launch_blocks);
        ambi_marker *kernel = NULL;
        const amb_status status = queue_blocks(field, compute, buffers, blocks, count, &kernel);
        AMBI_TRY(ambi_kernel_finish(sweeper->queue, &kernel, status));
        AMBI_TRY(check_values(field, compute, blocks, count));
        store_values(field, blocks, count, next);
    }
    return AMB_OK;
}

amb_status ambi_device_sweep(amb_field *field, ambi_compute *compute, ambi_snapshot *next) {
    const double start = ambi_os_seconds();
    AMBI_TRY(field->sweeper == NULL ? create_sweeper(field, compute) : AMB_OK);
    taken_changes taken;
    AMBI_TRY(take_changes(field, next, &taken));
    const amb_status status = sweep_blocks(field, compute, taken.block_count, next);
    if (status == AMB_OK) {
        ambi_slot_publish(&field->values);
    } else {
        put_back(field, &taken);
        /* A failing device may have written anything to its copies. */
        ambi_mirror_drop(&next->planes_mirror);
        ambi_mirror_drop(&next->interleaved_mirror);
    }
    ambi_compute_count(compute, (amb_device_stats){.kernel_seconds = ambi_os_seconds() - start});
    return status;
}
