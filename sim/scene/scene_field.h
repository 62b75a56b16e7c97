/* Makes the library's field from a scene, and a scene from a field. */
#ifndef AMBIENCE_SIM_SCENE_FIELD_H
#define AMBIENCE_SIM_SCENE_FIELD_H

#include "scene/scene.h"

/* amb_field_get_info cannot fail for a field that exists. */
static inline amb_field_info field_info(const amb_field *field) {
    amb_field_info info = {0};
    (void)amb_field_get_info(field, &info, sizeof info);
    return info;
}

/* An empty field with the scene's settings and terrain. */
bool scene_create_field(const scene_def *scene, amb_device *device, amb_field **field,
                        problem *error);

/* The reverse: sets the scene's field settings, and its terrain's heights and extent. */
bool scene_copy_field_settings(scene_def *scene, const amb_field *field, problem *error);

/* Fills a scene with one mask for each channel, which deposits the field's present values. The
 * caller frees it, also on failure. */
bool scene_from_field(scene_def *scene, const amb_field *field, problem *error);

#endif
