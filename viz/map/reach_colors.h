/* The decibel scale of the reach view, which the map and its legend share. */
#ifndef AMBIENCE_VIZ_REACH_COLORS_H
#define AMBIENCE_VIZ_REACH_COLORS_H

#include "map/style.h"

#define REACH_SPAN_DECIBELS 48.0f
#define CONTOUR_DECIBELS 6.0f

/* A range that a decibel scale can show. If `range.low` is not positive, the result reaches
 * REACH_SPAN_DECIBELS down from `range.high`. */
color_range reach_range(color_range range);

/* A power relative to the top of the range. It stops a little below the bottom of the range. */
float reach_decibels(float power, color_range range);

color reach_ramp_color(const map_style *style, float decibels, color_range range);

/* A channel's colour as the composite shows it at a level. */
color reach_dimmed(color full, float decibels);

/* From the results of all `count` channels. The loudest set the hue, and their sum the strength. */
color reach_composite_color(const map_style *style, const color_range *ranges, const float *results,
                            uint32_t count);

#endif
