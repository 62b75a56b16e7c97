#include "cli/flags/common_options.h"

#include "base/kernel_cache.h"
#include "base/thread_pool.h"

#include <string.h>
#include <strings.h>

static bool read_device(const char *text, amb_device_def *def, problem *error) {
    const size_t digits = strspn(text, "0123456789");
    if (strcasecmp(text, "auto") == 0) {
        def->choice = AMB_DEVICE_AUTO;
    } else if (strcasecmp(text, "host") == 0) {
        def->choice = AMB_DEVICE_HOST;
    } else if (strcasecmp(text, "opencl") == 0) {
        def->choice = AMB_DEVICE_OPENCL;
    } else if (digits > 0 && digits < 10 && text[digits] == '\0') {
        def->choice = AMB_DEVICE_INDEX;
        def->index = (uint32_t)strtoul(text, NULL, 10);
    } else {
        return FAIL_CALL(
            error, "'%s' is not auto, host, opencl or an index from 'ambience devices'", text);
    }
    return true;
}

static bool read_device_option(const option *self, const char *text, void *value, problem *error) {
    amb_device_def checked;
    return read_device(text, &checked, error) && option_read_text(self, text, value, error);
}

option_group device_option_group(device_options *options) {
    static const option entries[] = {
        {"device", "auto|host|opencl|INDEX",
         "where the work runs; an index is from 'ambience devices' (AMBIENCE_DEVICE, or auto)",
         CUSTOM_OPTION(device_options, device, read_device_option)},
        {"kernel-shape", "auto|scalar|vector",
         "scalar kernels are meant for GPUs, and vector ones for CPUs (auto)",
         CHOICE_OPTION(device_options, shape)},
        {0}};
    *options = (device_options){0};
    return (option_group){"Device", entries, options};
}

bool device_options_create(const device_options *options, amb_device **device, problem *error) {
    amb_device_def def;
    amb_device_def_init(&def, sizeof def);
    const amb_task_system tasks = thread_pool_tasks(options->threads);
    def.shape = options->shape;
    def.tasks = &tasks;
    def.log = note_from_library;
    def.sweep_on_device = true;
    const char *source = options->device != NULL ? "--device" : "AMBIENCE_DEVICE";
    const char *choice = options->device != NULL ? options->device : getenv(source);
    if (choice == NULL || choice[0] == '\0') {
        choice = "auto";
    }
    if (!read_device(choice, &def, error)) {
        problem_add_place(error, "%s", source);
        return false;
    }
    if (def.choice == AMB_DEVICE_HOST && def.shape != AMB_KERNEL_SHAPE_AUTO) {
        return FAIL_CALL(error, "--kernel-shape does not apply to the host path; leave it out");
    }
    if (def.choice != AMB_DEVICE_HOST) {
        kernel_cache_guard();
    }
    return amb_device_create(&def, device) == AMB_OK ||
           FAIL(error, "%s %s: %s; see 'ambience devices', or use --device auto", source, choice,
                amb_last_error());
}

bool device_start(amb_device *device, problem *error) {
    return library_ok(amb_device_open(device), error);
}
