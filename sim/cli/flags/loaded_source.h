/* A command's SOURCE, with the options that say how to read it and the device that it is on. */
#ifndef AMBIENCE_SIM_LOADED_SOURCE_H
#define AMBIENCE_SIM_LOADED_SOURCE_H

#include "city/city.h"
#include "cli/flags/common_options.h"
#include "scene/scene_file.h"

/* Begins all zero. */
typedef struct loaded_source {
    field_flags field_flags;
    table_options tables;
    device_options device_options;
    amb_device *device;
    city *town;
    path_list files; /* that it was read from */
} loaded_source;

/* For the end of a command_line's groups. */
#define SOURCE_OPTION_GROUPS(source)                                                               \
    field_option_group(&(source)->field_flags), table_option_group(&(source)->tables),             \
        device_option_group(&(source)->device_options)

#define SOURCE_HELP "SOURCE is demo, a table of emitters, a scene (.json) or a save (.amb)."

/* `lone_table_flag` is one that was given, and that no other table of the command takes; or NULL.
 * `output`, unless NULL, is refused if it is one of the source's own files. */
bool loaded_source_open(loaded_source *source, const char *name, const char *lone_table_flag,
                        const char *output, problem *error);

/* The same check, for a further output. */
bool loaded_source_check_output(const loaded_source *source, const char *output, problem *error);

/* Also warns if the device failed on the way. */
void loaded_source_close(loaded_source *source);

/* Under `auto`, so many positions are worth starting OpenCL for. */
enum { LARGE_JOB_POSITIONS = 1 << 20 };

/* Whether work of any size goes to OpenCL already. */
bool loaded_source_uses_opencl(const loaded_source *source);

#endif
