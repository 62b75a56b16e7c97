#include "viewer/accelerator.h"

#include "map/field_picture.h"

#include <string.h>

/* Large enough that `auto` gives it to the device. */
enum { TRIAL_SIDE = 264 };

static void destroy_copy(accelerator *opencl) {
    amb_field_destroy(opencl->copy);
    opencl->copy = NULL;
    opencl->is_copy_dropped = false;
    memset(opencl->built, 0, sizeof opencl->built);
}

void accelerator_drop_copy(accelerator *opencl) {
    opencl->is_terrain_stale = false;
    opencl->is_copy_dropped = true;
    if (!opencl->job.busy) {
        destroy_copy(opencl);
    }
}

/* Equal for two styles only if one kernel is sure to serve both. Never 0. */
static uint64_t kernel_key(const map_style *style) {
    if (style->view == VIEW_REACH) {
        return 1 + style_is_composite(style);
    }
    uint32_t weight = 0;
    if (style->view == VIEW_NEAR) {
        memcpy(&weight, &style->near_weight, sizeof weight);
    }
    amb_sample_options options = style_sample_options(style);
    return (uint64_t)weight << 32 | (uint64_t)(style->view + 1) << 3 |
           (uint64_t)style_is_composite(style) << 2 | (uint64_t)(options.smooth != 0) << 1 |
           (options.max_per_cell < AMB_MAX_VALUE);
}

static bool is_built(const accelerator *opencl, const map_style *style) {
    for (size_t i = 0; i < COUNT_OF(opencl->built); i++) {
        if (opencl->built[i] == kernel_key(style)) {
            return true;
        }
    }
    return false;
}

static void open_device(void *context) {
    accelerator *opencl = context;
    opencl->build_worked = library_ok(amb_device_open(opencl->device), &opencl->build_error);
}

/* One kernel serves every reach, so the trial uses a cheap one. */
static bool try_reach(accelerator *opencl, const amb_raster *raster) {
    amb_field_info info;
    amb_field_get_info(opencl->copy, &info, sizeof info);
    amb_sample_options options = style_sample_options(&opencl->building);
    options.reach = info.cell_size;
    float *results =
        allocate((size_t)TRIAL_SIDE * TRIAL_SIDE, info.channel_count * sizeof *results);
    bool sampled = library_ok(amb_field_sample_raster(opencl->copy, &options, raster, results),
                              &opencl->build_error);
    free(results);
    return sampled;
}

static void build_kernel(void *context) {
    accelerator *opencl = context;
    amb_raster raster;
    amb_field_get_raster(opencl->copy, &raster);
    raster.width = raster.height = TRIAL_SIDE;
    if (opencl->building.view == VIEW_REACH) {
        opencl->build_worked = try_reach(opencl, &raster);
        return;
    }
    canvas trial = canvas_create(TRIAL_SIDE, TRIAL_SIDE, 1);
    opencl->build_worked = field_picture_fill(opencl->copy, &opencl->building, &raster,
                                              trial.pixels, trial.pitch, &opencl->build_error);
    canvas_free(&trial);
}

void accelerator_disable(accelerator *opencl, const problem *cause) {
    note(NOTE_WARNING, "The map is drawn on the host path from now on: %s", cause->text);
    opencl->failed = true;
}

/* A launch is counted when it starts and timed when it ends, perhaps frames later. */
static void update_stats(accelerator *opencl, bool just_built) {
    double seconds_before = opencl->stats.kernel_seconds;
    amb_device_get_stats(opencl->device, &opencl->stats, sizeof opencl->stats);
    uint64_t launches = opencl->stats.kernel_launches - opencl->timed_launches;
    if (launches == 0 || opencl->stats.kernel_seconds == seconds_before) {
        return;
    }
    opencl->timed_launches = opencl->stats.kernel_launches;
    if (!just_built) {
        double seconds = (opencl->stats.kernel_seconds - seconds_before) / (double)launches;
        opencl->launch_seconds +=
            (seconds - opencl->launch_seconds) * (opencl->launch_seconds > 0 ? 0.1 : 1);
    }
}

bool accelerator_poll(accelerator *opencl, bool wait) {
    bool ended = background_collect(&opencl->job, wait);
    if (ended && !opencl->build_worked) {
        accelerator_disable(opencl, &opencl->build_error);
    } else if (ended && opencl->opened) {
        opencl->built[opencl->build_count++ % COUNT_OF(opencl->built)] =
            kernel_key(&opencl->building);
    }
    if (ended && opencl->is_copy_dropped) {
        destroy_copy(opencl);
    }
    opencl->opened |= ended;
    if (opencl->opened && !opencl->job.busy) {
        amb_device_get_info(opencl->device, &opencl->info, sizeof opencl->info);
        update_stats(opencl, ended);
    }
    return ended;
}

static bool copy_terrain(accelerator *opencl, const amb_field *source, problem *error) {
    amb_terrain_info info;
    amb_field_get_terrain_info(source, &info, sizeof info);
    float *heights = allocate((size_t)info.columns * info.rows, sizeof *heights);
    bool copied =
        library_ok(amb_field_get_terrain(source, heights, info.columns, info.rows), error) &&
        library_ok(
            amb_field_set_terrain(opencl->copy, heights, info.columns, info.rows, &info.extent),
            error);
    free(heights);
    opencl->is_terrain_stale = false;
    return copied;
}

static bool update_copy(accelerator *opencl, const city_state *world, const amb_field *source,
                        problem *error) {
    const field_settings *map = &city_scene(world)->field;
    if (opencl->copy == NULL && !city_create_preview(world, opencl->device, &opencl->copy, error)) {
        return false;
    }
    size_t count = (size_t)map->grid * map->grid * map->channel_count;
    float *values = reallocate(NULL, count, sizeof *values);
    bool copied =
        library_ok(amb_field_get_values(source, AMB_ALL_CHANNELS, values, count), error) &&
        library_ok(amb_field_set_values(opencl->copy, AMB_ALL_CHANNELS, values, count), error);
    free(values);
    return copied && (!opencl->is_terrain_stale || copy_terrain(opencl, source, error));
}

/* The Reach view samples for seconds on end, and a driver for the CPU would take every core from
 * the window meanwhile. */
bool accelerator_leaves_to_host(const accelerator *opencl, const map_style *style) {
    return style->view == VIEW_REACH && opencl->info.kind == AMB_DEVICE_KIND_CPU &&
           !opencl->is_named;
}

const amb_field *accelerator_field(accelerator *opencl, const city_state *world,
                                   const amb_field *source, uint64_t version,
                                   const map_style *style) {
    if (opencl->device != NULL && !opencl->opened && !opencl->job.busy) {
        background_start(&opencl->job, open_device, opencl);
    }
    if (opencl->job.busy || !accelerator_has_device(opencl) ||
        accelerator_leaves_to_host(opencl, style)) {
        return source;
    }
    problem error;
    if (opencl->copy == NULL || version != opencl->copied_version) {
        if (!update_copy(opencl, world, source, &error)) {
            accelerator_disable(opencl, &error);
            return source;
        }
        opencl->copied_version = version;
    }
    if (!is_built(opencl, style)) {
        opencl->building = *style;
        background_start(&opencl->job, build_kernel, opencl);
        return source;
    }
    return opencl->copy;
}

const char *accelerator_activity(const accelerator *opencl) {
    if (!opencl->job.busy) {
        return NULL;
    }
    return opencl->opened ? "Building the OpenCL kernel" : "Starting OpenCL";
}

bool accelerator_has_device(const accelerator *opencl) {
    return opencl->opened && !opencl->failed && opencl->info.kind != AMB_DEVICE_KIND_HOST;
}
