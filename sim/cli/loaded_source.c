#include "cli/loaded_source.h"

#include "source/source.h"
#include "support/output_file.h"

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
    bool ok = source_load(&options, &source->town, &info, error) &&
              (info.kind != SOURCE_SAVE || check_not_same_file(output, name, error));
    for (size_t i = 0; ok && i < info.watched.count; i++) {
        ok = check_not_same_file(output, info.watched.items[i], error);
    }
    path_list_free(&info.watched);
    return ok;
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
