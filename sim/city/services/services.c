#include "city/state.h"

/* Metres that a station's driveway may grow by, to join the main network and not a stray road. */
#define DRIVEWAY_DETOUR 150.0f

enum { MAIN_ISLAND_MARK = 1 << SERVICE_COUNT };

amb_status services_init(services *help, const scene *plan, uint64_t seed) {
    help->chance.state = seed;
    for (uint32_t index = 0; index < plan->stations.count; index++) {
        for (uint32_t i = 0; i < plan->stations.items[index].vehicles; i++) {
            ARRAY_PUSH(help->vehicles, (vehicle){.station = index});
        }
    }
    amb_requests_def def;
    amb_requests_def_init(&def, sizeof def);
    def.tick_interval = TICK_FRAMES;
    def.max_failures = MAX_FAILURES;
    return amb_requests_create(&def, &help->requests);
}

void services_free(services *help) {
    for (size_t index = 0; index < help->vehicles.count; index++) {
        route_free(&help->vehicles.items[index].way);
    }
    ARRAY_FREE(help->vehicles);
    ARRAY_FREE(help->incidents);
    amb_requests_destroy(help->requests);
    router_destroy(help->finder);
    free(help->station_spots);
    free(help->island_marks);
}

void services_find_stations(city *town) {
    services *help = &town->help;
    const road_network *roads = &town->roads;
    if (help->finder != NULL) {
        return;
    }
    help->finder = router_create(&town->plan, roads, &town->flow);
    help->station_spots = allocate(town->plan.stations.count, sizeof *help->station_spots);
    help->island_marks = allocate(roads->node_count, sizeof *help->island_marks);
    help->island_marks[roads->main_island] = MAIN_ISLAND_MARK;
    for (size_t index = 0; index < town->plan.stations.count; index++) {
        const station *base = &town->plan.stations.items[index];
        const map_point place = {base->x, base->z};
        const road_place nearest = road_place_find(roads, place, NULL, 0);
        const road_place joined =
            road_place_find(roads, place, help->island_marks, MAIN_ISLAND_MARK);
        const road_place spot = joined.gap <= nearest.gap + DRIVEWAY_DETOUR ? joined : nearest;
        help->station_spots[index] = spot;
        if (spot.stretch != NO_INDEX && base->vehicles > 0) {
            help->island_marks[stretch_island(roads, spot.stretch)] |=
                (uint8_t)(1 << base->service_id);
        }
    }
}

amb_request_entry ticket_entry(const services *help, ticket open) {
    amb_request_entry entry = {0};
    if (open.id != 0) {
        amb_requests_get(help->requests, open.id, &entry);
    }
    return entry;
}

static city_event request_event(city_event_type type, ticket open, service kind,
                                amb_request_record record) {
    return (city_event){.type = type,
                        .request = open.number,
                        .reversed = (record.flags & AMB_REQUEST_FLAG_REVERSED) != 0,
                        .kind = kind,
                        .fail_count = record.fail_count,
                        .cooldown = record.cooldown};
}

ticket ticket_open(city *town, bool reversed, uint64_t owner, service kind) {
    ticket open = {.number = ++town->help.last_request_number};
    city_expect(town, amb_requests_open(town->help.requests, reversed, owner, &open.id));
    const amb_request_record record = ticket_entry(&town->help, open).record;
    city_report(town, request_event(EVENT_REQUEST_OPENED, open, kind, record));
    return open;
}

void ticket_dispatch(city *town, ticket open, service kind) {
    city_expect(town, amb_requests_dispatch(town->help.requests, open.id));
    const amb_request_record record = ticket_entry(&town->help, open).record;
    city_report(town, request_event(EVENT_REQUEST_DISPATCHED, open, kind, record));
}

static void report_closing(city *town, ticket *open, service kind, amb_request_record record,
                           request_outcome outcome) {
    city_event event = request_event(EVENT_REQUEST_CLOSED, *open, kind, record);
    event.outcome = outcome;
    city_report(town, event);
    *open = (ticket){0};
}

void ticket_close(city *town, ticket *open, service kind, request_outcome outcome) {
    amb_requests *requests = town->help.requests;
    const amb_request_record record = ticket_entry(&town->help, *open).record;
    city_expect(town, outcome == OUTCOME_COMPLETED ? amb_requests_complete(requests, open->id)
                                                   : amb_requests_cancel(requests, open->id));
    report_closing(town, open, kind, record, outcome);
}

bool ticket_fail(city *town, ticket *open, service kind) {
    amb_request_entry after = {0};
    city_expect(town, amb_requests_fail(town->help.requests, open->id, &after));
    city_report(town, request_event(EVENT_REQUEST_FAILED, *open, kind, after.record));
    if (after.state == AMB_REQUEST_ABANDONED) {
        report_closing(town, open, kind, after.record, OUTCOME_ABANDONED);
    }
    return open->id != 0;
}
