/* What a city puts into a field. */
#ifndef AMBIENCE_SIM_CITY_DEPOSITS_H
#define AMBIENCE_SIM_CITY_DEPOSITS_H

#include "city/state.h"

/* Deposits the emitters and the traffic, as they are now, in any field with the city's settings. */
amb_status city_deposit(const struct city *the_city, amb_field *field);

#endif
