#include "cli/loaded_source.h"

#include "source/source.h"

bool loaded_source_open(loaded_source *source, const char *name, const char *lone_table_flag,
                        problem *error) {
    if (!device_options_create(&source->device_options, &source->device, error)) {
        return false;
    }
    const source_options options = {.name = name,
                                    .field = source->field_flags,
                                    .tables = &source->tables,
                                    .lone_table_flag = lone_table_flag,
                                    .device = source->device};
    return source_load(&options, &source->town, NULL, error);
}

void loaded_source_close(loaded_source *source) {
    device_report_failure(source->device);
    city_destroy(source->town);
    amb_device_destroy(source->device);
    source->town = NULL;
    source->device = NULL;
}

bool loaded_source_uses_opencl(const loaded_source *source) {
    amb_device_info info;
    return amb_device_get_info(source->device, &info, sizeof info) == AMB_OK &&
           info.kind != AMB_KIND_HOST;
}
