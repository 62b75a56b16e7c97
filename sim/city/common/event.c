#include "city/common/event.h"

const char *city_event_name(city_event_type type) {
    static const char *const names[EVENT_TYPE_COUNT] = {
        [EVENT_SWEEP] = "sweep",
        [EVENT_RADIO_ACCEPTED] = "radio_accepted",
        [EVENT_RADIO_AIRED] = "radio_aired",
        [EVENT_EMERGENCY_ACCEPTED] = "emergency_accepted",
        [EVENT_REQUEST_OPENED] = "request_opened",
        [EVENT_REQUEST_DISPATCHED] = "request_dispatched",
        [EVENT_REQUEST_FAILED] = "request_failed",
        [EVENT_REQUEST_CLOSED] = "request_closed",
    };
    return names[type];
}

const char *request_outcome_name(request_outcome outcome) {
    static const char *const names[] = {
        [OUTCOME_COMPLETED] = "completed",
        [OUTCOME_CANCELLED] = "cancelled",
        [OUTCOME_ABANDONED] = "abandoned",
    };
    return names[outcome];
}
