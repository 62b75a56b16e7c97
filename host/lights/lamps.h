#ifndef AMBIENCE_LIGHTS_LAMPS_H
#define AMBIENCE_LIGHTS_LAMPS_H

#include <ambience/lights.h>

/* The mask of one group; none for group 0. */
static inline uint32_t ambi_group_bit(uint32_t group) {
    return (1u << group) >> 1;
}

/* Sets the lamps for the phase that a junction has just entered, from those of the phase before. */
void ambi_show_phase(const amb_junction *junction, amb_light *lights, uint32_t light_count);

#endif
