#include "city/services/services.h"

#include "scene/scene_check.h"

#include <inttypes.h>

enum { CORNER_BYTES = 12 };

static void write_request_ref(request_ref open, amb_writer *writer) {
    amb_write_u64(writer, open.id);
    amb_write_u64(writer, open.number);
}

static request_ref read_request_ref(amb_reader *reader) {
    const amb_request_id id = amb_read_u64(reader);
    return (request_ref){id, amb_read_u64(reader)};
}

static map_point read_point(amb_reader *reader) {
    const float x = amb_read_f32(reader);
    return (map_point){x, amb_read_f32(reader)};
}

static void write_incident(const incident *call, amb_writer *writer) {
    amb_write_u64(writer, call->report.id);
    amb_write_f32(writer, call->report.place.x);
    amb_write_f32(writer, call->report.place.z);
    amb_write_u8(writer, (uint8_t)call->report.kind);
    amb_write_u8(writer, call->report.major);
    write_request_ref(call->request, writer);
    amb_write_u32(writer, call->vehicle);
}

static bool read_incident(service_state *services, amb_reader *reader, problem *error) {
    incident call = {.report.id = amb_read_u64(reader)};
    call.report.place = read_point(reader);
    call.report.kind = amb_read_u8(reader);
    const uint8_t major = amb_read_u8(reader);
    call.report.major = major != 0;
    call.request = read_request_ref(reader);
    call.vehicle = amb_read_u32(reader);
    const size_t count = services->incidents.count;
    const uint64_t earlier = count > 0 ? services->incidents.items[count - 1].report.id : 0;
    if (major > 1 || call.report.id <= earlier || call.report.id > services->last_incident_id) {
        return FAIL(error, "incident %" PRIu64 " is out of range or of order", call.report.id);
    }
    ARRAY_PUSH(services->incidents, call);
    return incident_report_check(&call.report, error);
}

static void write_vehicle(const vehicle *unit, amb_writer *writer) {
    amb_write_u8(writer, (uint8_t)unit->task);
    write_request_ref(unit->request, writer);
    amb_write_u64(writer, unit->incident);
    amb_write_u64(writer, unit->departed);
    amb_write_u64(writer, unit->until);
    amb_write_u32(writer, (uint32_t)unit->way.points.count);
    for (size_t i = 0; i < unit->way.points.count; i++) {
        amb_write_f32(writer, unit->way.points.items[i].x);
        amb_write_f32(writer, unit->way.points.items[i].z);
        amb_write_f32(writer, unit->way.frames.items[i]);
    }
}

static bool read_route(route *way, uint32_t corners, amb_reader *reader) {
    bool valid = amb_reader_expect(reader, corners, CORNER_BYTES) == AMB_OK;
    float before = 0;
    for (uint32_t i = 0; valid && i < corners; i++) {
        const map_point corner = read_point(reader);
        const float frames = amb_read_f32(reader);
        valid = fabsf(corner.x) <= SCENE_MAX_COORDINATE &&
                fabsf(corner.z) <= SCENE_MAX_COORDINATE && isfinite(frames) &&
                (i == 0 ? frames == 0 : frames >= before);
        before = frames;
        ARRAY_PUSH(way->points, corner);
        ARRAY_PUSH(way->frames, frames);
    }
    return valid;
}

static bool read_vehicle(vehicle *unit, uint64_t frame, amb_reader *reader) {
    unit->task = amb_read_u8(reader);
    unit->request = read_request_ref(reader);
    unit->incident = amb_read_u64(reader);
    unit->departed = amb_read_u64(reader);
    unit->until = amb_read_u64(reader);
    const uint32_t corners = amb_read_u32(reader);
    const bool has_offer = unit->request.id != 0 || unit->request.number != 0;
    return unit->task < VEHICLE_TASK_COUNT && unit->departed <= frame &&
           (unit->task == VEHICLE_IDLE ? corners == 0 : corners >= 2 && !has_offer) &&
           read_route(&unit->way, corners, reader);
}

amb_status services_write(const service_state *services, amb_writer *writer) {
    amb_write_u64(writer, services->random.state);
    amb_write_u64(writer, services->last_incident_id);
    amb_write_u64(writer, services->last_request_number);
    amb_write_u64(writer, services->totals.opened);
    amb_write_u64(writer, services->totals.completed);
    amb_write_u64(writer, services->totals.abandoned);
    amb_write_u32(writer, (uint32_t)services->incidents.count);
    for (size_t index = 0; index < services->incidents.count; index++) {
        write_incident(&services->incidents.items[index], writer);
    }
    amb_write_u32(writer, (uint32_t)services->vehicles.count);
    for (size_t index = 0; index < services->vehicles.count; index++) {
        write_vehicle(&services->vehicles.items[index], writer);
    }
    return amb_requests_write(services->requests, writer);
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

bool services_read(service_state *services, amb_reader *reader, problem *error) {
    services->random.state = amb_read_u64(reader);
    services->last_incident_id = amb_read_u64(reader);
    services->last_request_number = amb_read_u64(reader);
    services->totals.opened = amb_read_u64(reader);
    services->totals.completed = amb_read_u64(reader);
    services->totals.abandoned = amb_read_u64(reader);
    const uint32_t incident_count = amb_read_u32(reader);
    if (incident_count > MAX_INCIDENTS || services->last_incident_id > LARGEST_COUNTER ||
        services->last_request_number > LARGEST_COUNTER ||
        services->context->frame > LARGEST_COUNTER) {
        return FAIL(error, "a count is out of range");
    }
    for (uint32_t index = 0; index < incident_count; index++) {
        if (!read_incident(services, reader, error)) {
            return false;
        }
    }
    if (amb_read_u32(reader) != services->vehicles.count) {
        return FAIL(error, "its vehicles do not match the stations");
    }
    for (size_t index = 0; index < services->vehicles.count; index++) {
        if (!read_vehicle(&services->vehicles.items[index], services->context->frame, reader)) {
            return FAIL(error, "vehicle %zu has an impossible task or route", index);
        }
    }
    amb_requests_destroy(services->requests);
    services->requests = NULL;
    return library_ok(amb_requests_read(reader, NULL, &services->requests), error) &&
           check_links(services, error);
}
