#include "city/state.h"

#include "scene/scene_check.h"

#include <inttypes.h>

enum { CORNER_BYTES = 12 };

/* Beyond any run, and far from wrapping. */
#define LARGEST_COUNTER (UINT64_MAX / 4)

static void write_ticket(ticket open, amb_writer *writer) {
    amb_write_u64(writer, open.id);
    amb_write_u64(writer, open.number);
}

static ticket read_ticket(amb_reader *reader) {
    const amb_request_id id = amb_read_u64(reader);
    return (ticket){id, amb_read_u64(reader)};
}

static map_point read_point(amb_reader *reader) {
    const float x = amb_read_f32(reader);
    return (map_point){x, amb_read_f32(reader)};
}

static void write_incident(const incident *event, amb_writer *writer) {
    amb_write_u64(writer, event->report.id);
    amb_write_f32(writer, event->report.place.x);
    amb_write_f32(writer, event->report.place.z);
    amb_write_u8(writer, (uint8_t)event->report.kind);
    amb_write_u8(writer, event->report.major);
    write_ticket(event->call, writer);
    amb_write_u32(writer, event->vehicle);
}

static bool read_incident(services *help, amb_reader *reader, problem *error) {
    incident event = {.report.id = amb_read_u64(reader)};
    event.report.place = read_point(reader);
    event.report.kind = amb_read_u8(reader);
    const uint8_t major = amb_read_u8(reader);
    event.report.major = major != 0;
    event.call = read_ticket(reader);
    event.vehicle = amb_read_u32(reader);
    const size_t count = help->incidents.count;
    const uint64_t earlier = count > 0 ? help->incidents.items[count - 1].report.id : 0;
    if (major > 1 || event.report.id <= earlier || event.report.id > help->last_incident_id) {
        return FAIL(error, "incident %" PRIu64 " is out of range or of order", event.report.id);
    }
    ARRAY_PUSH(help->incidents, event);
    return incident_report_check(&event.report, error);
}

static void write_vehicle(const vehicle *unit, amb_writer *writer) {
    amb_write_u8(writer, (uint8_t)unit->task);
    write_ticket(unit->offer, writer);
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
    unit->offer = read_ticket(reader);
    unit->incident = amb_read_u64(reader);
    unit->departed = amb_read_u64(reader);
    unit->until = amb_read_u64(reader);
    const uint32_t corners = amb_read_u32(reader);
    const bool has_offer = unit->offer.id != 0 || unit->offer.number != 0;
    return unit->task < VEHICLE_TASK_COUNT && unit->departed <= frame &&
           (unit->task == VEHICLE_IDLE ? corners == 0 : corners >= 2 && !has_offer) &&
           read_route(&unit->way, corners, reader);
}

amb_status services_write(const services *help, amb_writer *writer) {
    amb_write_u64(writer, help->chance.state);
    amb_write_u64(writer, help->last_incident_id);
    amb_write_u64(writer, help->last_request_number);
    amb_write_u64(writer, help->totals.opened);
    amb_write_u64(writer, help->totals.completed);
    amb_write_u64(writer, help->totals.abandoned);
    amb_write_u32(writer, (uint32_t)help->incidents.count);
    for (size_t index = 0; index < help->incidents.count; index++) {
        write_incident(&help->incidents.items[index], writer);
    }
    amb_write_u32(writer, (uint32_t)help->vehicles.count);
    for (size_t index = 0; index < help->vehicles.count; index++) {
        write_vehicle(&help->vehicles.items[index], writer);
    }
    return amb_requests_write(help->requests, writer);
}

static bool ticket_matches(const services *help, ticket open, bool reversed, uint64_t owner,
                           amb_request_state state) {
    if (open.id == 0) {
        return open.number == 0 && state == AMB_REQUEST_WAITING;
    }
    const amb_request_entry entry = ticket_entry(help, open);
    return entry.state == state && entry.value == owner && open.number > 0 &&
           open.number <= help->last_request_number &&
           ((entry.record.flags & AMB_REQUEST_FLAG_REVERSED) != 0) == reversed;
}

static bool incident_is_linked(const services *help, const incident *event) {
    const bool waits = event->vehicle == NO_INDEX;
    return ticket_matches(help, event->call, false, event->report.id,
                          waits ? AMB_REQUEST_WAITING : AMB_REQUEST_DISPATCHED) &&
           (waits || (event->vehicle < help->vehicles.count &&
                      help->vehicles.items[event->vehicle].incident == event->report.id));
}

static bool vehicle_is_linked(const city *town, uint32_t index) {
    const vehicle *unit = &town->help.vehicles.items[index];
    if (unit->task == VEHICLE_IDLE || unit->task == VEHICLE_RETURNING) {
        return unit->incident == 0 &&
               ticket_matches(&town->help, unit->offer, true, index, AMB_REQUEST_WAITING);
    }
    const incident *event = incident_find(&town->help, unit->incident);
    return event != NULL && event->vehicle == index &&
           event->report.kind == vehicle_service(town, unit);
}

/* The frame's code follows these links without looking. */
static bool check_links(const city *town, problem *error) {
    const services *help = &town->help;
    size_t tickets = 0;
    for (size_t index = 0; index < help->incidents.count; index++) {
        const incident *event = &help->incidents.items[index];
        if (!incident_is_linked(help, event)) {
            return FAIL(error, "incident %" PRIu64 " disagrees with its request or its vehicle",
                        event->report.id);
        }
        tickets += event->call.id != 0;
    }
    for (uint32_t index = 0; index < help->vehicles.count; index++) {
        if (!vehicle_is_linked(town, index)) {
            return FAIL(error, "vehicle %u disagrees with its request or its incident", index);
        }
        tickets += help->vehicles.items[index].offer.id != 0;
    }
    amb_requests_info info;
    return library_ok(amb_requests_get_info(help->requests, &info, sizeof info), error) &&
           ((info.open_count == tickets && info.tick_interval == TICK_FRAMES &&
             info.max_failures == MAX_FAILURES &&
             info.frame == town->frame - town->frame % TICK_FRAMES) ||
            FAIL(error, "its requests do not match the city"));
}

bool services_read(city *town, amb_reader *reader, problem *error) {
    services *help = &town->help;
    help->chance.state = amb_read_u64(reader);
    help->last_incident_id = amb_read_u64(reader);
    help->last_request_number = amb_read_u64(reader);
    help->totals.opened = amb_read_u64(reader);
    help->totals.completed = amb_read_u64(reader);
    help->totals.abandoned = amb_read_u64(reader);
    const uint32_t incident_count = amb_read_u32(reader);
    if (incident_count > MAX_INCIDENTS || help->last_incident_id > LARGEST_COUNTER ||
        help->last_request_number > LARGEST_COUNTER || town->frame > LARGEST_COUNTER) {
        return FAIL(error, "a count is out of range");
    }
    for (uint32_t index = 0; index < incident_count; index++) {
        if (!read_incident(help, reader, error)) {
            return false;
        }
    }
    if (amb_read_u32(reader) != help->vehicles.count) {
        return FAIL(error, "its vehicles do not match the stations");
    }
    for (size_t index = 0; index < help->vehicles.count; index++) {
        if (!read_vehicle(&help->vehicles.items[index], town->frame, reader)) {
            return FAIL(error, "vehicle %zu has an impossible task or route", index);
        }
    }
    amb_requests_destroy(help->requests);
    help->requests = NULL;
    return library_ok(amb_requests_read(reader, NULL, &help->requests), error) &&
           check_links(town, error);
}
