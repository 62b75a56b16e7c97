/* Counts a city's events, and writes each as a line of JSON if its file is open. */
#ifndef AMBIENCE_SIM_RUN_EVENT_LOG_H
#define AMBIENCE_SIM_RUN_EVENT_LOG_H

#include "base/output_file.h"
#include "city/city.h"

typedef struct event_log {
    output_file file;
    bool is_terminal; /* so text is written as ASCII, since a terminal obeys U+009B and the like */
    uint64_t counts[EVENT_TYPE_COUNT];
    bool failed;
    problem failure;
} event_log;

/* Its context is an event_log. */
city_event_sink event_log_add;

#endif
