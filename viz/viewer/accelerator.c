#include "viewer/accelerator.h"

#include "map/field_picture.h"

#include <string.h>

/* Large enough that `auto` gives it to the device. */
enum { TRIAL_SIDE = 512 };

void accelerator_init(accelerator *kernels, amb_device *device) {
    *kernels = (accelerator){.device = device};
}

void accelerator_close(accelerator *kernels) {
    background_collect(&kernels->job, true);
    amb_field_destroy(kernels->copy);
    kernels->copy = NULL;
}

/* Equal for two looks only if one kernel is sure to serve both. Never 0. */
static uint64_t kernel_key(const map_look *look) {
    uint32_t weight = 0;
    if (look->view == VIEW_NEAR) {
        memcpy(&weight, &look->near_weight, sizeof weight);
    }
    amb_sample_options options = look_sample_options(look);
    return (uint64_t)weight << 32 | (uint64_t)(look->view + 1) << 3 |
           (uint64_t)look_is_composite(look) << 2 | (uint64_t)(options.smooth != 0) << 1 |
           (options.max_per_cell < AMB_MAX_VALUE);
}

static bool is_built(const accelerator *kernels, const map_look *look) {
    for (size_t i = 0; i < COUNT_OF(kernels->built); i++) {
        if (kernels->built[i] == kernel_key(look)) {
            return true;
        }
    }
    return false;
}

static void open_device(void *context) {
    accelerator *kernels = context;
    kernels->build_worked = library_ok(amb_device_open(kernels->device), &kernels->build_error);
}

static void build_kernel(void *context) {
    accelerator *kernels = context;
    amb_raster raster;
    amb_field_get_raster(kernels->copy, &raster);
    raster.width = raster.height = TRIAL_SIDE;
    canvas trial = canvas_create(TRIAL_SIDE, TRIAL_SIDE, 1);
    kernels->build_worked = field_picture_fill(kernels->copy, &kernels->building, &raster,
                                               trial.pixels, trial.pitch, &kernels->build_error);
    canvas_free(&trial);
}

void accelerator_give_up(accelerator *kernels, const problem *cause) {
    note(NOTE_WARNING, "The map is drawn on the host path from now on: %s", cause->text);
    kernels->failed = true;
}

static void update_stats(accelerator *kernels, bool just_built) {
    amb_device_stats before = kernels->stats;
    amb_device_get_stats(kernels->device, &kernels->stats, sizeof kernels->stats);
    uint64_t launches = kernels->stats.kernel_launches - before.kernel_launches;
    if (launches > 0 && !just_built) {
        double seconds = (kernels->stats.kernel_seconds - before.kernel_seconds) / (double)launches;
        kernels->launch_seconds +=
            (seconds - kernels->launch_seconds) * (kernels->launch_seconds > 0 ? 0.1 : 1);
    }
}

bool accelerator_poll(accelerator *kernels, bool wait) {
    bool ended = background_collect(&kernels->job, wait);
    if (ended && !kernels->build_worked) {
        accelerator_give_up(kernels, &kernels->build_error);
    } else if (ended && kernels->opened) {
        kernels->built[kernels->build_count++ % COUNT_OF(kernels->built)] =
            kernel_key(&kernels->building);
    }
    bool first = ended && !kernels->opened;
    kernels->opened |= ended;
    if (kernels->opened && !kernels->job.busy) {
        bool had_device = kernels->info.kind != AMB_DEVICE_KIND_HOST;
        amb_device_get_info(kernels->device, &kernels->info, sizeof kernels->info);
        update_stats(kernels, ended);
        if ((first || had_device) && kernels->info.notice[0] != '\0') {
            note(first ? NOTE_INFO : NOTE_WARNING, "The map is drawn on the host path: %s",
                 kernels->info.notice);
        }
    }
    return ended;
}

static bool same_shape(const amb_field_info *first, const amb_field *field) {
    amb_field_info second;
    return field != NULL && amb_field_get_info(field, &second, sizeof second) == AMB_OK &&
           first->cells_per_side == second.cells_per_side && first->map_size == second.map_size &&
           first->center_x == second.center_x && first->center_z == second.center_z &&
           first->channel_count == second.channel_count;
}

static bool make_copy(accelerator *kernels, const amb_field *source, const amb_field_info *shape,
                      problem *error) {
    const char *names[AMB_MAX_CHANNELS];
    for (uint32_t i = 0; i < shape->channel_count; i++) {
        names[i] = amb_field_channel_name(source, i);
    }
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    def.cells_per_side = shape->cells_per_side;
    def.map_size = shape->map_size;
    def.center_x = shape->center_x;
    def.center_z = shape->center_z;
    def.channel_count = shape->channel_count;
    def.channel_names = names;
    amb_field_destroy(kernels->copy);
    kernels->copy = NULL;
    memset(kernels->built, 0, sizeof kernels->built);
    return library_ok(amb_field_create(kernels->device, &def, &kernels->copy), error);
}

static bool update_copy(accelerator *kernels, const amb_field *source, problem *error) {
    amb_field_info shape;
    if (!library_ok(amb_field_get_info(source, &shape, sizeof shape), error) ||
        (!same_shape(&shape, kernels->copy) && !make_copy(kernels, source, &shape, error))) {
        return false;
    }
    size_t count = (size_t)shape.cells_per_side * shape.cells_per_side * shape.channel_count;
    float *values = reallocate(NULL, count, sizeof *values);
    bool copied =
        library_ok(amb_field_get_values(source, AMB_ALL_CHANNELS, values, count), error) &&
        library_ok(amb_field_set_values(kernels->copy, AMB_ALL_CHANNELS, values, count), error);
    free(values);
    return copied;
}

const amb_field *accelerator_field(accelerator *kernels, const amb_field *source, uint64_t version,
                                   const map_look *look) {
    if (kernels->device != NULL && !kernels->opened && !kernels->job.busy) {
        background_start(&kernels->job, open_device, kernels);
    }
    if (kernels->job.busy || !accelerator_has_device(kernels)) {
        return source;
    }
    problem error;
    if (kernels->copy == NULL || version != kernels->copied_version) {
        if (!update_copy(kernels, source, &error)) {
            accelerator_give_up(kernels, &error);
            return source;
        }
        kernels->copied_version = version;
    }
    if (!is_built(kernels, look)) {
        kernels->building = *look;
        background_start(&kernels->job, build_kernel, kernels);
        return source;
    }
    return kernels->copy;
}

const char *accelerator_activity(const accelerator *kernels) {
    if (!kernels->job.busy) {
        return NULL;
    }
    return kernels->opened ? "Building the OpenCL kernel" : "Starting OpenCL";
}

bool accelerator_has_device(const accelerator *kernels) {
    return kernels->opened && !kernels->failed && kernels->info.kind != AMB_DEVICE_KIND_HOST;
}
