/* Moves a listener along a path, and writes what it hears. */
#ifndef AMBIENCE_VIZ_PATH_RENDER_H
#define AMBIENCE_VIZ_PATH_RENDER_H

#include "audio/mixer.h"
#include "base/output_file.h"
#include "formats/table/listener_path.h"

typedef struct path_render {
    listener_path path; /* of two points or more */
    const amb_field *field;
    amb_listener *listener;
    mixer *mix; /* NULL if there is no `audio` */
    float volume;
    output_file audio; /* each is written if it is open */
    output_file gains;
} path_render;

double path_render_seconds(const path_render *render);

bool path_render_run(path_render *render, problem *error);

#endif
