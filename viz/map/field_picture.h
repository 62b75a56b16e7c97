/* The field in colour, through the library's texture API. The reach view has reach_layer.h. */
#ifndef AMBIENCE_VIZ_FIELD_PICTURE_H
#define AMBIENCE_VIZ_FIELD_PICTURE_H

#include "draw/canvas.h"
#include "map/camera.h"
#include "map/style.h"

/* Colours `raster` into pixels that lie `pitch` apart from row to row. */
bool field_picture_fill(const amb_field *field, const map_style *style, const amb_raster *raster,
                        color *pixels, int pitch, problem *error);

/* Fills the canvas's clip. A `step` above 1 samples only every so many pixels, and interpolates. */
bool field_picture_draw(const canvas *target, const camera *view, const amb_field *field,
                        const map_style *style, int step, problem *error);

#endif
