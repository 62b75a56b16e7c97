/* How things rise and fall through the day. */
#ifndef AMBIENCE_SIM_PROFILE_H
#define AMBIENCE_SIM_PROFILE_H

#include "scene/scene.h"

/* Each gives a level from 0 to 1 for a time since midnight. The constant profile is exactly 1. */
float profile_level(daily_profile profile, float hours);
float travel_level(float hours);

#endif
