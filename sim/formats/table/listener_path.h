/* The table of where a listener goes: time, x, z, and optionally y and heading. */
#ifndef AMBIENCE_SIM_LISTENER_PATH_H
#define AMBIENCE_SIM_LISTENER_PATH_H

#include "base/memory.h"
#include "formats/table/table.h"

enum { MAX_PATH_POINTS = 10000000 };

typedef struct path_point {
    double time; /* seconds */
    float x;
    float y;
    float z;
    float heading; /* degrees clockwise from north */
} path_point;

typedef ARRAY(path_point) listener_path;

/* Reads one point or more, each later than the one before. Free `points` with ARRAY_FREE. */
bool listener_path_read(const char *path, const table_options *options, table_projection geography,
                        listener_path *points, problem *error);

#endif
