/* The layers of a map, from the bottom up. Each draws only within its canvas's clip. */
#ifndef AMBIENCE_VIZ_MAP_H
#define AMBIENCE_VIZ_MAP_H

#include "draw/icons.h"
#include "draw/theme.h"
#include "map/content.h"

enum { DEFAULT_PICTURE_WIDTH = 1280, DEFAULT_PICTURE_HEIGHT = 800 };

/* Whether the level has anything for this layer to show. */
bool map_has_layer(const map_content *map, map_layer layer);

/* The values at the ends of a channel's colour scale in the present view. */
color_range map_shown_range(const map_content *map, uint32_t channel);

/* The layers that change slowly: the field, the backdrop, the relief, the grid, roads and emitters.
 * `step` is field_picture_draw's. */
bool map_draw_ground(const canvas *target, const map_content *map, int step, problem *error);

/* Queues, and the lamps of traffic lights. */
void map_draw_lights(const canvas *target, const map_content *map);

/* Moving emitters, stations, vehicles, requests and the names of districts. */
void map_draw_markers(const painter *pen, const map_content *map);

/* A cell is in shadow if less than this share of its sound passes the terrain: a loss of 3 dB. */
#define SHADOW_TRANSMISSION 0.5f

/* Draws the style's reach around `place` as a circle, and the cells from amb_field_get_reach. One
 * is white if it is heard, more strongly with more weight, and dark red if it is in shadow. */
void map_draw_probe_reach(const canvas *target, const map_content *map, map_point place,
                          const amb_reach_cell *cells, size_t count);

/* A folded legend has the composite's colours without their names. */
typedef enum legend_form { LEGEND_NONE, LEGEND_FOLDED, LEGEND_WHOLE } legend_form;

/* Draws along the bottom of `room` the legend, the north arrow, the scale bar and the data's
 * credit. Returns the legend's box, which is empty if it was not drawn. */
box map_draw_keys(const painter *pen, box room, const map_content *map, legend_form form);

/* Where map_draw_keys would draw. */
map_keys map_measure_keys(const painter *pen, box room, const map_content *map, legend_form form);

icon service_icon(service kind);

#endif
