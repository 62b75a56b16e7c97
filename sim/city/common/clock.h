/* The time of day. A clock counts thirds of a frame, so that each full hour is a whole number. Its
 * `offset` is its count at frame 0, from midnight of day 1. */
#ifndef AMBIENCE_SIM_CITY_CLOCK_H
#define AMBIENCE_SIM_CITY_CLOCK_H

#include <stdint.h>

typedef struct city_time {
    uint64_t day; /* from 1; it turns at midnight */
    uint32_t hour;
    uint32_t minute;
    float hours; /* since midnight, from 0 up to 24 */
} city_time;

city_time clock_time(int64_t offset, uint64_t frame);

/* The offset with which `frame` has the time `hours`, from 0 to 24, on the day that it had. */
int64_t clock_set(int64_t offset, uint64_t frame, float hours);

/* Hours since midnight of day 1. */
double clock_total_hours(int64_t offset, uint64_t frame);

#endif
