/* Answers the requests that are due: an incident seeks the idle vehicle that is quickest to come,
 * and an idle vehicle seeks the incident that has waited longest. */
#include "city/state.h"

#define LONGEST_OFF_ROAD 1000.0f /* metres from a road to an incident */

/* Frames until a vehicle that gave up seeking work starts again. It can be called out meanwhile. */
enum { SHORTEST_REST = 2048, LONGEST_REST = 8192 };

static bool can_serve(city *town, const vehicle *unit, incident *event) {
    services *help = &town->help;
    if (unit->task != VEHICLE_IDLE || vehicle_service(town, unit) != event->report.kind) {
        return false;
    }
    services_find_stations(town);
    if (!event->located) {
        event->spot = road_place_find(&town->roads, event->report.place, help->island_marks,
                                      1u << event->report.kind);
        event->located = true;
    }
    const road_place *base = &help->station_spots[unit->station];
    if (base->stretch == NO_INDEX) {
        return true; /* the scene has no roads, so it drives across country */
    }
    return event->spot.gap <= LONGEST_OFF_ROAD &&
           stretch_island(&town->roads, base->stretch) ==
               stretch_island(&town->roads, event->spot.stretch);
}

/* The vehicle already has its route. */
static void send(city *town, uint32_t index, incident *event) {
    vehicle *unit = &town->help.vehicles.items[index];
    ticket_dispatch(town, event->call, event->report.kind);
    event->vehicle = index;
    unit->incident = event->report.id;
    vehicle_depart(town, unit, VEHICLE_RESPONDING);
}

/* NO_INDEX if none can come. The one chosen gets its route. */
static uint32_t choose_vehicle(city *town, incident *event) {
    services *help = &town->help;
    uint32_t *units = allocate(town->plan.stations.count, sizeof *units);
    road_place *starts = allocate(town->plan.stations.count, sizeof *starts);
    size_t count = 0;
    uint32_t offering = NO_INDEX;
    for (uint32_t index = 0; index < help->vehicles.count; index++) {
        const vehicle *unit = &help->vehicles.items[index];
        if (unit->station != offering && can_serve(town, unit, event)) {
            offering = unit->station;
            units[count] = index;
            starts[count++] = help->station_spots[offering];
        }
    }
    uint32_t chosen = NO_INDEX;
    if (count > 0) {
        route way = {0};
        chosen = units[router_find(help->finder, starts, count, &event->spot, &way)];
        help->vehicles.items[chosen].way = way;
    }
    free(units);
    free(starts);
    return chosen;
}

static void seek_vehicle(city *town, incident *event) {
    services *help = &town->help;
    const service kind = event->report.kind;
    const uint32_t chosen = choose_vehicle(town, event);
    if (chosen != NO_INDEX) {
        send(town, chosen, event);
        if (help->vehicles.items[chosen].offer.id != 0) {
            ticket_close(town, &help->vehicles.items[chosen].offer, kind, OUTCOME_CANCELLED);
        }
    } else if (!ticket_fail(town, &event->call, kind)) {
        help->totals.abandoned++;
        incident_remove(help, event);
    }
}

/* A major incident comes first. One that has not failed yet is left to find its nearest vehicle. */
static incident *choose_incident(city *town, const vehicle *unit) {
    incident *oldest = NULL;
    for (size_t index = 0; index < town->help.incidents.count; index++) {
        incident *event = &town->help.incidents.items[index];
        if (event->vehicle == NO_INDEX &&
            ticket_entry(&town->help, event->call).record.fail_count > 0 &&
            can_serve(town, unit, event)) {
            if (event->report.major) {
                return event;
            }
            oldest = oldest != NULL ? oldest : event;
        }
    }
    return oldest;
}

static void seek_incident(city *town, uint32_t index) {
    services *help = &town->help;
    vehicle *unit = &help->vehicles.items[index];
    const service kind = vehicle_service(town, unit);
    incident *event = choose_incident(town, unit);
    if (event != NULL) {
        router_find(help->finder, &help->station_spots[unit->station], 1, &event->spot, &unit->way);
        ticket_dispatch(town, unit->offer, kind);
        ticket_close(town, &unit->offer, kind, OUTCOME_COMPLETED);
        send(town, index, event);
    } else if (!ticket_fail(town, &unit->offer, kind)) {
        unit->until =
            town->frame + SHORTEST_REST + random_below(&help->chance, LONGEST_REST - SHORTEST_REST);
    }
}

void requests_serve(city *town) {
    services *help = &town->help;
    const amb_request_entry *due = NULL;
    uint32_t count = 0;
    city_expect(town, amb_requests_update(help->requests, town->frame, &due, &count));
    for (uint32_t i = 0; i < count && !town->failed; i++) {
        /* An earlier request of this tick may have taken care of this one. */
        if ((due[i].record.flags & AMB_REQUEST_FLAG_REVERSED) == 0) {
            incident *event = incident_find(help, due[i].value);
            if (event->vehicle == NO_INDEX) {
                seek_vehicle(town, event);
            }
        } else if (help->vehicles.items[due[i].value].offer.id == due[i].id) {
            seek_incident(town, (uint32_t)due[i].value);
        }
    }
}
