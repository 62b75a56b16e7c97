/* A command's SOURCE, with the options that say how to read it and the device that it is on. */
#ifndef AMBIENCE_SIM_LOADED_SOURCE_H
#define AMBIENCE_SIM_LOADED_SOURCE_H

#include "city/city.h"
#include "cli/flags/common_options.h"
#include "cli/source/source.h"

/* Initialise it to zero. */
typedef struct loaded_source {
    source_options options;
    table_options tables;
    device_options device_options;
    amb_device *device;
    city *town;
    source_info info;
} loaded_source;

/* For the end of a command_line's groups. */
#define SOURCE_OPTION_GROUPS(source)                                                               \
    field_option_group(&(source)->options.field), table_option_group(&(source)->tables),           \
        device_option_group(&(source)->device_options)

#define SOURCE_HELP "SOURCE is demo, a table of emitters, a scene (.json) or a save (.amb)."

/* What the flags ask for, for source_load. `lone_table_flag` is as in source_options. */
source_options loaded_source_options(const loaded_source *source, const char *name,
                                     const char *lone_table_flag);

/* Makes the device and loads the city. `output`, unless NULL, is refused if it is one of the
 * source's own files. */
bool loaded_source_open(loaded_source *source, const char *name, const char *lone_table_flag,
                        const char *output, problem *error);

/* The same check, for a further output. */
bool loaded_source_check_output(const loaded_source *source, const char *output, problem *error);

/* Also warns if the device failed on the way. */
void loaded_source_close(loaded_source *source);

/* Under `auto`, so many positions start OpenCL in any mode. */
enum { LARGE_JOB_POSITIONS = 1 << 20 };

/* Whether sampling so many positions goes to OpenCL: because the user chose it, or because under
 * `auto` the work is enough to repay starting it. */
bool loaded_source_needs_opencl(const loaded_source *source, const amb_sample_options *options,
                                uint64_t positions);

/* Calls device_start if so. */
bool loaded_source_start_for(const loaded_source *source, const amb_sample_options *options,
                             uint64_t positions, problem *error);

#endif
