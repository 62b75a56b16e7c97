/* Incidents, the stations' vehicles, and the requests that bring the two together. */
#ifndef AMBIENCE_SIM_CITY_SERVICES_H
#define AMBIENCE_SIM_CITY_SERVICES_H

#include "base/random.h"
#include "city/edit.h"
#include "city/events.h"
#include "city/roads/routes.h"
#include "city/watch.h"

#include <ambience/requests.h>

enum { MAX_INCIDENTS = 4096, MAX_FAILURES = 8 };

/* An open request, or all zero. Its value in the library is an incident's id or, if it is reversed,
 * a vehicle's index. */
typedef struct ticket {
    amb_request_id id;
    uint64_t number; /* for events */
} ticket;

typedef struct incident {
    incident_report report;
    ticket call;
    uint32_t vehicle; /* NO_INDEX while it waits */

    /* Not saved. */
    bool located; /* `spot` has been found */
    road_place spot;
    bool announced; /* to the radio */
    bool by_edit;
} incident;

typedef struct vehicle {
    uint32_t station;
    vehicle_task task;
    ticket offer;      /* only while idle */
    uint64_t incident; /* its id, while responding or working */
    uint64_t departed; /* frames */
    uint64_t until;    /* the end of its drive or work; when idle, of its crew's rest */
    route way;         /* empty while idle */
} vehicle;

typedef struct services {
    random_stream chance;
    amb_requests *requests;
    uint64_t last_incident_id;
    uint64_t last_request_number;
    incident_totals totals;
    ARRAY(incident) incidents; /* by rising id */
    ARRAY(vehicle) vehicles;   /* station after station */

    /* Not saved, and made when the first route is needed. */
    router *finder;
    road_place *station_spots;
    uint8_t *island_marks; /* bit s where service s has a vehicle */
} services;

/* services.c */
amb_status services_init(services *help, const scene *plan, uint64_t seed);
void services_free(services *help);
void services_find_stations(city *town);
ticket ticket_open(city *town, bool reversed, uint64_t owner, service kind);
void ticket_dispatch(city *town, ticket open, service kind);
void ticket_close(city *town, ticket *open, service kind, request_outcome outcome);
/* False if that was its last chance, and it is closed. */
bool ticket_fail(city *town, ticket *open, service kind);
amb_request_entry ticket_entry(const services *help, ticket open);

/* incidents.c */
bool scene_has_incidents(const scene *plan);
void incidents_arise(city *town);
bool incident_report_check(const incident_report *report, problem *error);
incident *incident_add(services *help, incident_report report);
incident *incident_find(const services *help, uint64_t id); /* NULL if it is over */
void incident_remove(services *help, incident *event);
void incident_cancel(city *town, incident *event);

/* vehicles.c */
void vehicles_advance(city *town);
service vehicle_service(const city *town, const vehicle *unit);
/* Gives it the task of driving its route, from this frame. */
void vehicle_depart(const city *town, vehicle *unit, vehicle_task task);
void vehicle_send_home(city *town, vehicle *unit);

/* dispatch.c */
void requests_serve(city *town);

/* services_archive.c */
enum { SAVED_VEHICLE_BYTES = 45 }; /* without its route */
amb_status services_write(const services *help, amb_writer *writer);
bool services_read(city *town, amb_reader *reader, problem *error);

#endif
