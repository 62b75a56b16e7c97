#include "cli/flags/loaded_source.h"

#include "base/output_file.h"

#include <ambience/terrain.h>

#include <math.h>

source_options loaded_source_options(const loaded_source *source, const char *name,
                                     const char *lone_table_flag) {
    source_options options = source->options;
    options.name = name;
    options.tables = &source->tables;
    options.lone_table_flag = lone_table_flag;
    options.device = source->device;
    return options;
}

bool loaded_source_open(loaded_source *source, const char *name, const char *lone_table_flag,
                        const char *output, problem *error) {
    if (!device_options_create(&source->device_options, &source->device, error)) {
        return false;
    }
    source->options = loaded_source_options(source, name, lone_table_flag);
    return source_load(&source->options, &source->town, &source->info, error) &&
           loaded_source_check_output(source, output, error);
}

bool loaded_source_check_output(const loaded_source *source, const char *output, problem *error) {
    for (size_t i = 0; i < source->info.watched.count; i++) {
        if (!check_not_same_file(output, source->info.watched.items[i], error)) {
            return false;
        }
    }
    return source->info.kind != SOURCE_SAVE ||
           check_not_same_file(output, source->options.name, error);
}

void loaded_source_close(loaded_source *source) {
    device_report_failure(source->device);
    path_list_free(&source->info.watched);
    city_destroy(source->town);
    amb_device_destroy(source->device);
    source->town = NULL;
    source->device = NULL;
}

enum {
    LARGE_JOB_WORK = 1 << 25, /* takes the host about as long as starting OpenCL does */
    FEWEST_POSITIONS = 1024   /* the library keeps a smaller batch on the host */
};

/* The rough cost of a sample, where one channel of a window is 1. Channels share their weights, so
 * each further one adds a fraction. Over terrain, most of the work is finding each cell's shadow.
 */
static double sample_cost(const amb_field *field, const amb_sample_options *options) {
    const double further_channel = 0.2;
    const double shadow = 10;
    amb_field_info info;
    amb_terrain_info terrain;
    if (amb_field_get_info(field, &info, sizeof info) != AMB_OK ||
        amb_field_get_terrain_info(field, &terrain, sizeof terrain) != AMB_OK) {
        return 1;
    }
    const bool is_all = options->mode == AMB_MODE_BLEND || options->channel == AMB_ALL_CHANNELS;
    const double cell_cost = 1 + (is_all ? further_channel * (info.channel_count - 1) : 0);
    if (options->mode != AMB_MODE_REACH) {
        return cell_cost;
    }
    const double across = fmin(2.0 * options->reach / info.cell_size + 1, info.cells_per_side);
    return fmax(1, across * across / AMB_WINDOW_CELLS) *
           (cell_cost + (terrain.columns > 0 ? shadow : 0));
}

bool loaded_source_needs_opencl(const loaded_source *source, const amb_sample_options *options,
                                uint64_t positions) {
    amb_device_info info;
    const double work = (double)positions * sample_cost(city_field(source->town), options);
    return positions >= LARGE_JOB_POSITIONS ||
           (positions >= FEWEST_POSITIONS && work >= LARGE_JOB_WORK) ||
           (amb_device_get_info(source->device, &info, sizeof info) == AMB_OK &&
            info.kind != AMB_DEVICE_KIND_HOST);
}

bool loaded_source_start_for(const loaded_source *source, const amb_sample_options *options,
                             uint64_t positions, problem *error) {
    return !loaded_source_needs_opencl(source, options, positions) ||
           device_start(source->device, error);
}
