/* What --grid, --map-size, --center and --channels ask for. */
#ifndef AMBIENCE_SIM_FIELD_FLAGS_H
#define AMBIENCE_SIM_FIELD_FLAGS_H

#include "scene/scene.h"

/* All zero asks for nothing. */
typedef struct field_flags {
    bool has_grid;
    bool has_map_size;
    bool has_center;
    uint32_t grid;
    float map_size;
    float center_x;
    float center_z;
    const char *channels; /* "a,b,c", or NULL */
} field_flags;

/* The first flag that was given, such as "--grid", or NULL. */
const char *field_flags_first(const field_flags *flags);

/* Puts the flags over `settings`. A result that the library would refuse is a wrong call. */
bool field_flags_apply(const field_flags *flags, field_settings *settings, problem *error);

#endif
