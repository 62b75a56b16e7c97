#include "city/services/services.h"

/* A station joins the main network, not its nearest road, if that is at most this much further. */
#define DRIVEWAY_DETOUR 150.0f

enum { MAIN_COMPONENT_MARK = 1 << SERVICE_COUNT };

amb_status services_init(service_state *services, uint64_t seed) {
    const scene_def *scene = services->context->scene;
    services->random.state = seed;
    for (uint32_t index = 0; index < scene->stations.count; index++) {
        for (uint32_t i = 0; i < scene->stations.items[index].vehicles; i++) {
            ARRAY_PUSH(services->vehicles, (vehicle){.station = index});
        }
    }
    amb_requests_def def;
    amb_requests_def_init(&def, sizeof def);
    def.tick_interval = TICK_FRAMES;
    def.max_failures = MAX_FAILURES;
    const amb_status status = amb_requests_create(&def, &services->requests);
    /* A city made from a stored field starts at that field's frame. */
    const uint64_t frame = services->context->frame;
    const amb_request_entry *due = NULL;
    uint32_t count = 0;
    return status == AMB_OK
               ? amb_requests_update(services->requests, frame - frame % TICK_FRAMES, &due, &count)
               : status;
}

void services_free(service_state *services) {
    for (size_t index = 0; index < services->vehicles.count; index++) {
        route_free(&services->vehicles.items[index].way);
    }
    ARRAY_FREE(services->vehicles);
    ARRAY_FREE(services->incidents);
    amb_requests_destroy(services->requests);
    router_destroy(services->router);
    free(services->station_places);
    free(services->component_marks);
}

void services_find_stations(service_state *services) {
    const road_network *roads = services->roads;
    if (services->router != NULL) {
        return;
    }
    services->router = router_create(services->context->scene, roads, services->traffic);
    services->station_places =
        allocate(services->context->scene->stations.count, sizeof *services->station_places);
    services->component_marks = allocate(roads->node_count, sizeof *services->component_marks);
    services->component_marks[roads->main_component] = MAIN_COMPONENT_MARK;
    for (size_t index = 0; index < services->context->scene->stations.count; index++) {
        const station *base = &services->context->scene->stations.items[index];
        const map_point place = {base->x, base->z};
        const road_place nearest = road_place_find(roads, place, NULL, 0);
        const road_place joined =
            road_place_find(roads, place, services->component_marks, MAIN_COMPONENT_MARK);
        const road_place on_road = joined.gap <= nearest.gap + DRIVEWAY_DETOUR ? joined : nearest;
        services->station_places[index] = on_road;
        if (on_road.stretch != NO_INDEX && base->vehicles > 0) {
            services->component_marks[stretch_component(roads, on_road.stretch)] |=
                (uint8_t)(1 << base->service_id);
        }
    }
}

amb_request_entry request_entry(const service_state *services, request_ref open) {
    amb_request_entry entry = {0};
    if (open.id != 0) {
        amb_requests_get(services->requests, open.id, &entry);
    }
    return entry;
}

static city_event request_event(city_event_type type, request_ref open, service kind,
                                amb_request_record record) {
    return (city_event){.type = type,
                        .request = open.number,
                        .reversed = (record.flags & AMB_REQUEST_FLAG_REVERSED) != 0,
                        .kind = kind,
                        .fail_count = record.fail_count,
                        .cooldown = record.cooldown};
}

request_ref request_open(service_state *services, bool reversed, uint64_t owner, service kind) {
    request_ref open = {.number = ++services->last_request_number};
    context_check(services->context,
                  amb_requests_open(services->requests, reversed, owner, &open.id));
    const amb_request_record record = request_entry(services, open).record;
    context_report(services->context, request_event(EVENT_REQUEST_OPENED, open, kind, record));
    return open;
}

void request_dispatch(service_state *services, request_ref open, service kind) {
    context_check(services->context, amb_requests_dispatch(services->requests, open.id));
    const amb_request_record record = request_entry(services, open).record;
    context_report(services->context, request_event(EVENT_REQUEST_DISPATCHED, open, kind, record));
}

static void report_closing(service_state *services, request_ref *open, service kind,
                           amb_request_record record, request_outcome outcome) {
    city_event event = request_event(EVENT_REQUEST_CLOSED, *open, kind, record);
    event.outcome = outcome;
    context_report(services->context, event);
    *open = (request_ref){0};
}

void request_close(service_state *services, request_ref *open, service kind,
                   request_outcome outcome) {
    amb_requests *requests = services->requests;
    const amb_request_record record = request_entry(services, *open).record;
    context_check(services->context, outcome == OUTCOME_COMPLETED
                                         ? amb_requests_complete(requests, open->id)
                                         : amb_requests_cancel(requests, open->id));
    report_closing(services, open, kind, record, outcome);
}

bool request_fail(service_state *services, request_ref *open, service kind) {
    amb_request_entry after = {0};
    context_check(services->context, amb_requests_fail(services->requests, open->id, &after));
    context_report(services->context,
                   request_event(EVENT_REQUEST_FAILED, *open, kind, after.record));
    if (after.state == AMB_REQUEST_ABANDONED) {
        report_closing(services, open, kind, after.record, OUTCOME_ABANDONED);
    }
    return open->id != 0;
}
