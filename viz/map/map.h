/* The layers of a map, from the bottom up. Each draws only within its canvas's clip. */
#ifndef AMBIENCE_VIZ_MAP_H
#define AMBIENCE_VIZ_MAP_H

#include "city/city.h"
#include "draw/icons.h"
#include "draw/theme.h"
#include "map/camera.h"
#include "map/style.h"

enum { DEFAULT_PICTURE_WIDTH = 1280, DEFAULT_PICTURE_HEIGHT = 800 };

typedef struct map_content {
    const city *city;
    const amb_field *field; /* the city's own, or a preview */
    const map_style *style;
    const camera *view;
} map_content;

/* The layers that change slowly: the field, the grid, roads and emitters. `step` is
 * field_picture_draw's. */
bool map_draw_ground(const canvas *target, const map_content *map, int step, problem *error);

/* Queues, and the lamps of traffic lights. */
void map_draw_lights(const canvas *target, const map_content *map);

/* Stations, vehicles, requests and the names of districts. */
void map_draw_markers(const painter *pen, const map_content *map);

/* A folded legend has the composite's colours without their names. */
typedef enum legend_form { LEGEND_NONE, LEGEND_FOLDED, LEGEND_WHOLE } legend_form;

/* Draws along the bottom of `room` the legend, the north arrow, the scale bar and the data's
 * credit. Returns the legend's box, which is empty if it was not drawn. */
box map_draw_keys(const painter *pen, box room, const map_content *map, legend_form form);

icon service_icon(service kind);

#endif
