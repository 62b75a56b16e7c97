/* The radio station: reporters who post tags, and the programme that airs them. It reads the other
 * systems, and none of them reads it. */
#ifndef AMBIENCE_SIM_CITY_STATION_H
#define AMBIENCE_SIM_CITY_STATION_H

#include "city/radio/broadcast.h"
#include "city/services/services.h"

#include <ambience/radio.h>

typedef struct radio_station {
    city_context *context;
    service_state *services; /* also gives the roads and their traffic */
    amb_radio *tags;
    random_stream random;
    uint64_t next_round; /* the frame at which all the reporters run again */
    weather_kind reported_weather;
    uint32_t next_slot; /* of the programme */
    broadcast now;
} radio_station;

/* programme.c */
amb_status radio_init(radio_station *radio, service_state *services, uint64_t seed);
void radio_free(radio_station *radio);
void radio_broadcast(radio_station *radio);
void radio_report_tag(const radio_station *radio, city_event_type type, const amb_radio_tag *tag);
broadcast radio_status(const radio_station *radio);
size_t radio_headlines(const radio_station *radio, uint32_t segment,
                       headline headlines[BROADCAST_BUFFER]);

/* reporters.c: runs the reporters that have something to look at, and updates the radio. */
void radio_gather(radio_station *radio);

#endif
