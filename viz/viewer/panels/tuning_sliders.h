/* The sliders of the mix. The mixer, the probe and the map's view share them. */
#ifndef AMBIENCE_VIZ_TUNING_SLIDERS_H
#define AMBIENCE_VIZ_TUNING_SLIDERS_H

#include "viewer/panels/screen.h"

/* One setting of one channel. `named` puts the setting's name before it. */
void draw_tuning_slider(screen *display, box row, uint32_t channel, tuning_key key, bool named);

/* The reach or the near weight that the map samples with. It sets that of the shown channels. */
void draw_sampling_slider(screen *display, box row, tuning_key key);

#endif
