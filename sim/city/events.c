#include "city/events.h"

#include "city/state.h"

void city_set_event_sink(city *the_city, city_event_sink *sink, void *context) {
    the_city->context.sink = sink;
    the_city->context.sink_context = context;
}
