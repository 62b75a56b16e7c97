/* The time of day at a frame. */
#ifndef AMBIENCE_SIM_CITY_CLOCK_H
#define AMBIENCE_SIM_CITY_CLOCK_H

#include <stdint.h>

typedef struct city_time {
    uint64_t day; /* from 1; it turns at midnight */
    uint32_t hour;
    uint32_t minute;
    float hours; /* since midnight, from 0 up to 24 */
} city_time;

/* Frame 0 is 08:00 on day 1. */
city_time city_time_at(uint64_t frame);

#endif
