#include "city/common/clock.h"

#include <ambience/field.h>

city_time city_time_at(uint64_t frame) {
    /* In thirds of a frame, so that 08:00 is a whole number. */
    const uint32_t day = 3 * AMB_FRAMES_PER_DAY;
    const uint32_t thirds = 3 * (uint32_t)(frame % AMB_FRAMES_PER_DAY) + AMB_FRAMES_PER_DAY;
    const uint32_t minutes = thirds % day * 1440 / day;
    return (city_time){.day = 1 + frame / AMB_FRAMES_PER_DAY + thirds / day,
                       .hour = minutes / 60,
                       .minute = minutes % 60,
                       .hours = (float)(thirds % day) * 24 / (float)day};
}
