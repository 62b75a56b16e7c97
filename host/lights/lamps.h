/* What a junction needs of its lights. */
#ifndef AMBIENCE_LIGHTS_LAMPS_H
#define AMBIENCE_LIGHTS_LAMPS_H

#include <ambience/lights.h>

#include <assert.h>

/* The mask of one group; 0 for group 0, which means no group. */
static inline uint32_t ambi_group_bit(uint32_t group) {
    assert(group <= AMB_MAX_JUNCTION_GROUPS);
    return (1u << group) >> 1;
}

/* Sets the lamps for the phase that a junction has just entered, from those of the phase before. */
void ambi_set_lamps(const amb_junction *junction, amb_light *lights, uint32_t light_count);

#endif
