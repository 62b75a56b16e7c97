#ifndef AMBIENCE_VIZ_PALETTE_H
#define AMBIENCE_VIZ_PALETTE_H

#include "draw/color.h"
#include "scene/scene.h"

enum { RAMP_COLORS = 256 };

/* From indigo through blue and green to yellow. Lightness rises in equal steps, so the order of its
 * colours does not depend on telling hues apart. */
void palette_ramp(color ramp[RAMP_COLORS]);

/* Gives each channel whose colour is 0 one that suits its name and differs from the others. `order`
 * gets the order in which to list the channels, with related ones together. */
void palette_channels(const field_settings *map, color colors[AMB_MAX_CHANNELS],
                      uint8_t order[AMB_MAX_CHANNELS]);

color palette_service(service kind);

#endif
