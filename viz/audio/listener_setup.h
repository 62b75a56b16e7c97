/* The listener that the programs use. */
#ifndef AMBIENCE_VIZ_LISTENER_SETUP_H
#define AMBIENCE_VIZ_LISTENER_SETUP_H

#include "base/problem.h"
#include "scene/scene.h"

#include <ambience/listener.h>

/* Applies the settings of `level` and then the file at `settings_path`; either may be NULL. Then
 * calibrates the scales that are still `auto`. NULL on failure. */
amb_listener *listener_set_up(const amb_field *field, const scene *level, const char *settings_path,
                              problem *error);

/* The text of every setting, to free. */
char *listener_settings_text(const amb_listener *listener);

/* A channel's scale as it acts: 1 while it has none. */
float listener_scale(const amb_listener *listener, uint32_t channel);
void listener_set_scale(amb_listener *listener, uint32_t channel, float scale);

#endif
