#include "cli/flags/loaded_source.h"

#include "base/output_file.h"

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
    return source_load(&source->options, &source->city, &source->info, error) &&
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
    path_list_free(&source->info.watched);
    city_destroy(source->city);
    amb_device_destroy(source->device);
    source->city = NULL;
    source->device = NULL;
}

bool loaded_source_should_start(const loaded_source *source, uint64_t positions) {
    return !source->device_started && positions >= LARGE_JOB_POSITIONS;
}

bool loaded_source_start_for(loaded_source *source, uint64_t positions, problem *error) {
    if (!loaded_source_should_start(source, positions)) {
        return true;
    }
    source->device_started = true;
    return device_start(source->device, error);
}
