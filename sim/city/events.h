/* Subscribing to what happens in a city. */
#ifndef AMBIENCE_SIM_CITY_EVENTS_H
#define AMBIENCE_SIM_CITY_EVENTS_H

#include "city/city.h"
#include "city/common/event.h"

/* NULL, the default, reports nothing. */
void city_set_event_sink(city *the_city, city_event_sink *sink, void *context);

#endif
