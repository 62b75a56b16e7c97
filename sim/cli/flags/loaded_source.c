#include "cli/flags/loaded_source.h"

#include "base/output_file.h"
#include "cli/source/source.h"

bool loaded_source_open(loaded_source *source, const char *name, const char *lone_table_flag,
                        const char *output, problem *error) {
    if (!device_options_create(&source->device_options, &source->device, error)) {
        return false;
    }
    const source_options options = {.name = name,
                                    .field = source->field_flags,
                                    .tables = &source->tables,
                                    .lone_table_flag = lone_table_flag,
                                    .device = source->device};
    source_info info;
    const bool ok = source_load(&options, &source->town, &info, error);
    source->files = info.watched;
    if (ok && info.kind == SOURCE_SAVE) {
        ARRAY_PUSH(source->files, copy_text(name));
    }
    return ok && loaded_source_check_output(source, output, error);
}

bool loaded_source_check_output(const loaded_source *source, const char *output, problem *error) {
    for (size_t i = 0; i < source->files.count; i++) {
        if (!check_not_same_file(output, source->files.items[i], error)) {
            return false;
        }
    }
    return true;
}

void loaded_source_close(loaded_source *source) {
    device_report_failure(source->device);
    path_list_free(&source->files);
    city_destroy(source->town);
    amb_device_destroy(source->device);
    source->town = NULL;
    source->device = NULL;
}

bool loaded_source_uses_opencl(const loaded_source *source) {
    amb_device_info info;
    return amb_device_get_info(source->device, &info, sizeof info) == AMB_OK &&
           info.kind != AMB_DEVICE_KIND_HOST;
}
