#include "city/services/services.h"

#include "scene/scene_check.h"

#include <inttypes.h>

enum { CORNER_BYTES = 12 };

static void transfer_request(transfer *io, request_ref *open) {
    transfer_u64(io, &open->id);
    transfer_u64(io, &open->number);
}

static bool transfer_incident(transfer *io, service_state *services, size_t index, problem *error) {
    incident *call = &services->incidents.items[index];
    transfer_u64(io, &call->report.id);
    transfer_place(io, &call->report.place.x, &call->report.place.z);
    TRANSFER_BYTE(io, call->report.kind);
    transfer_flags(io, &call->report.major, NULL);
    transfer_request(io, &call->request);
    transfer_u32(io, &call->vehicle);
    const uint64_t earlier = index > 0 ? call[-1].report.id : 0;
    if (io->malformed || call->report.id <= earlier ||
        call->report.id > services->last_incident_id) {
        return FAIL(error, "incident %" PRIu64 " is out of range or of order", call->report.id);
    }
    return incident_report_check(&call->report, error);
}

static bool transfer_route(transfer *io, route *way) {
    TRANSFER_COUNT(io, way->points, SIZE_MAX, CORNER_BYTES);
    if (io->reader != NULL) {
        ARRAY_RESERVE(way->frames, way->points.count);
        way->frames.count = way->points.count;
    }
    bool valid = true;
    for (size_t i = 0; valid && i < way->points.count; i++) {
        map_point *corner = &way->points.items[i];
        float *frames = &way->frames.items[i];
        transfer_place(io, &corner->x, &corner->z);
        transfer_f32(io, frames);
        valid = fabsf(corner->x) <= SCENE_MAX_COORDINATE &&
                fabsf(corner->z) <= SCENE_MAX_COORDINATE && isfinite(*frames) &&
                (i == 0 ? *frames == 0 : *frames >= frames[-1]);
    }
    return valid;
}

static bool transfer_vehicle(transfer *io, vehicle *unit, uint64_t frame) {
    TRANSFER_BYTE(io, unit->task);
    transfer_request(io, &unit->request);
    transfer_u64(io, &unit->incident);
    transfer_u64(io, &unit->departed);
    transfer_u64(io, &unit->until);
    const bool has_offer = unit->request.id != 0 || unit->request.number != 0;
    return transfer_route(io, &unit->way) && unit->task < VEHICLE_TASK_COUNT &&
           unit->departed <= frame &&
           (unit->task == VEHICLE_IDLE ? unit->way.points.count == 0
                                       : unit->way.points.count >= 2 && !has_offer);
}

static bool request_matches(const service_state *services, request_ref open, bool reversed,
                            uint64_t owner, amb_request_state state) {
    if (open.id == 0) {
        return open.number == 0 && state == AMB_REQUEST_WAITING;
    }
    const amb_request_entry entry = request_entry(services, open);
    return entry.state == state && entry.value == owner && open.number > 0 &&
           open.number <= services->last_request_number &&
           ((entry.record.flags & AMB_REQUEST_FLAG_REVERSED) != 0) == reversed;
}

static bool incident_is_linked(const service_state *services, const incident *call) {
    const bool waits = call->vehicle == NO_INDEX;
    return request_matches(services, call->request, false, call->report.id,
                           waits ? AMB_REQUEST_WAITING : AMB_REQUEST_DISPATCHED) &&
           (waits || (call->vehicle < services->vehicles.count &&
                      services->vehicles.items[call->vehicle].incident == call->report.id));
}

static bool vehicle_is_linked(const service_state *services, uint32_t index) {
    const vehicle *unit = &services->vehicles.items[index];
    if (unit->task == VEHICLE_IDLE || unit->task == VEHICLE_RETURNING) {
        return unit->incident == 0 &&
               request_matches(services, unit->request, true, index, AMB_REQUEST_WAITING);
    }
    const incident *call = incident_find(services, unit->incident);
    return call != NULL && call->vehicle == index &&
           call->report.kind == vehicle_service(services, unit);
}

/* The simulation follows these references without checking them. */
static bool check_links(const service_state *services, problem *error) {
    size_t open_count = 0;
    for (size_t index = 0; index < services->incidents.count; index++) {
        const incident *call = &services->incidents.items[index];
        if (!incident_is_linked(services, call)) {
            return FAIL(error, "incident %" PRIu64 " disagrees with its request or its vehicle",
                        call->report.id);
        }
        open_count += call->request.id != 0;
    }
    for (uint32_t index = 0; index < services->vehicles.count; index++) {
        if (!vehicle_is_linked(services, index)) {
            return FAIL(error, "vehicle %u disagrees with its request or its incident", index);
        }
        open_count += services->vehicles.items[index].request.id != 0;
    }
    amb_requests_info info;
    return library_ok(amb_requests_get_info(services->requests, &info, sizeof info), error) &&
           ((info.open_count == open_count && info.tick_interval == TICK_FRAMES &&
             info.max_failures == MAX_FAILURES &&
             info.frame == services->context->frame - services->context->frame % TICK_FRAMES) ||
            FAIL(error, "its requests do not match the city"));
}

bool services_transfer(transfer *io, service_state *services, problem *error) {
    transfer_u64(io, &services->random.state);
    transfer_u64(io, &services->last_incident_id);
    transfer_u64(io, &services->last_request_number);
    transfer_u64(io, &services->totals.opened);
    transfer_u64(io, &services->totals.completed);
    transfer_u64(io, &services->totals.abandoned);
    TRANSFER_COUNT(io, services->incidents, MAX_INCIDENTS, 0);
    if (io->malformed || services->last_incident_id > LARGEST_COUNTER ||
        services->last_request_number > LARGEST_COUNTER ||
        services->context->frame > LARGEST_COUNTER) {
        return FAIL(error, "a count is out of range");
    }
    for (size_t index = 0; index < services->incidents.count; index++) {
        if (!transfer_incident(io, services, index, error)) {
            return false;
        }
    }
    if (!transfer_expected(io, (uint32_t)services->vehicles.count)) {
        return FAIL(error, "its vehicles do not match the stations");
    }
    for (size_t index = 0; index < services->vehicles.count; index++) {
        if (!transfer_vehicle(io, &services->vehicles.items[index], services->context->frame)) {
            return FAIL(error, "vehicle %zu has an impossible task or route", index);
        }
    }
    if (io->writer != NULL) {
        return library_ok(amb_requests_write(services->requests, io->writer), error);
    }
    amb_requests_destroy(services->requests);
    services->requests = NULL;
    return library_ok(amb_requests_read(io->reader, NULL, &services->requests), error) &&
           check_links(services, error);
}
