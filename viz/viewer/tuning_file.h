/* Saves the listener's settings into a settings file that a person may have written. Only the lines
 * of changed settings are touched, so comments, units and other levels' sections stay. */
#ifndef AMBIENCE_VIZ_TUNING_FILE_H
#define AMBIENCE_VIZ_TUNING_FILE_H

#include "scene/scene.h"

#include <ambience/listener.h>

/* A text that gives a new listener on `field` the settings of `listener`. It is to be freed, and is
 * NULL if `old_text` is not valid.
 * `old_text`, which may be NULL, is what the file holds now, and `old_names` are the channels as
 * that text knows them: sections follow a renamed channel, and go with a removed one. */
char *tuning_file_update(const char *old_text, const field_settings *old_names,
                         const amb_listener *listener, const amb_field *field, problem *error);

#endif
