#include "viewer/accelerator.h"

#include "map/field_picture.h"

#include <string.h>

/* Large enough that `auto` gives it to the device. */
enum { TRIAL_SIDE = 512 };

void accelerator_drop_copy(accelerator *opencl) {
    if (opencl->copy != NULL) {
        accelerator_poll(opencl, true);
    }
    amb_field_destroy(opencl->copy);
    opencl->copy = NULL;
    memset(opencl->built, 0, sizeof opencl->built);
}

/* Equal for two styles only if one kernel is sure to serve both. Never 0. */
static uint64_t kernel_key(const map_style *style) {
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

static void build_kernel(void *context) {
    accelerator *opencl = context;
    amb_raster raster;
    amb_field_get_raster(opencl->copy, &raster);
    raster.width = raster.height = TRIAL_SIDE;
    canvas trial = canvas_create(TRIAL_SIDE, TRIAL_SIDE, 1);
    opencl->build_worked = field_picture_fill(opencl->copy, &opencl->building, &raster,
                                              trial.pixels, trial.pitch, &opencl->build_error);
    canvas_free(&trial);
}

void accelerator_disable(accelerator *opencl, const problem *cause) {
    note(NOTE_WARNING, "The map is drawn on the host path from now on: %s", cause->text);
    opencl->failed = true;
}

static void update_stats(accelerator *opencl, bool just_built) {
    amb_device_stats before = opencl->stats;
    amb_device_get_stats(opencl->device, &opencl->stats, sizeof opencl->stats);
    uint64_t launches = opencl->stats.kernel_launches - before.kernel_launches;
    if (launches > 0 && !just_built) {
        double seconds = (opencl->stats.kernel_seconds - before.kernel_seconds) / (double)launches;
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

    opencl->opened |= ended;
    if (opencl->opened && !opencl->job.busy) {
        amb_device_get_info(opencl->device, &opencl->info, sizeof opencl->info);
        update_stats(opencl, ended);
    }
    return ended;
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
    return copied;
}

const amb_field *accelerator_field(accelerator *opencl, const city_state *world,
                                   const amb_field *source, uint64_t version,
                                   const map_style *style) {
    if (opencl->device != NULL && !opencl->opened && !opencl->job.busy) {
        background_start(&opencl->job, open_device, opencl);
    }
    if (opencl->job.busy || !accelerator_has_device(opencl)) {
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
