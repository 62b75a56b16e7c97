#include "city/radio/stories.h"
#include "city/state.h"

size_t city_stretch_count(const city *town) {
    return town->roads.stretches.count;
}

stretch_view city_stretch(const city *town, size_t index) {
    const stretch *part = &town->roads.stretches.items[index];
    stretch_view view = {
        .road = part->road,
        .point_count = part->point_count,
        .points = town->roads.points.items + part->first_point,
        .low = part->low,
        .high = part->high,
        .length = part->length,
        .load = traffic_load(&town->flow, &town->roads, (uint32_t)index, 0, part->length)};
    for (uint32_t side = 0; side < 2; side++) {
        const float metres = traffic_queue_metres(&town->flow, 2 * (uint32_t)index + side);
        view.queue[side] = metres < part->length ? metres : part->length;
    }
    return view;
}

map_point city_stretch_point(const city *town, size_t index, float metres) {
    return stretch_point(&town->roads, (uint32_t)index, metres);
}

light_view city_light(const city *town, size_t junction_index, size_t light_index) {
    const uint16_t state = town->controllers[junction_index].lights[light_index].state;
    return (light_view){AMB_VEHICLE_LAMPS(state), AMB_PEDESTRIAN_LAMPS(state)};
}

size_t city_vehicle_count(const city *town) {
    return town->help.vehicles.count;
}

vehicle_view city_vehicle(const city *town, size_t index) {
    const vehicle *unit = &town->help.vehicles.items[index];
    const station *base = &town->plan.stations.items[unit->station];
    vehicle_view view = {.place = {base->x, base->z},
                         .station = unit->station,
                         .kind = base->service_id,
                         .task = unit->task};
    if (unit->task != VEHICLE_IDLE) {
        const map_point *corners = unit->way.points.items;
        const size_t ahead =
            route_follow(&unit->way, (float)(town->frame - unit->departed), &view.place);
        view.heading = point_bearing(corners[ahead - 1], corners[ahead]);
        if (unit->task != VEHICLE_WORKING) {
            view.route = corners + ahead;
            view.route_count = unit->way.points.count - ahead;
        }
    }
    return view;
}

static request_view view_ticket(const services *help, ticket open, map_point place, service kind) {
    const amb_request_entry entry = ticket_entry(help, open);
    return (request_view){.request = open.number,
                          .place = place,
                          .kind = kind,
                          .reversed = (entry.record.flags & AMB_REQUEST_FLAG_REVERSED) != 0,
                          .dispatched = entry.state == AMB_REQUEST_DISPATCHED,
                          .fail_count = entry.record.fail_count,
                          .cooldown = entry.record.cooldown};
}

bool city_next_request(const city *town, size_t *cursor, request_view *view) {
    const services *help = &town->help;
    if (*cursor < help->incidents.count) {
        const incident *event = &help->incidents.items[(*cursor)++];
        *view = view_ticket(help, event->call, event->report.place, event->report.kind);
        view->incident = event->report.id;
        view->major = event->report.major;
        return true;
    }
    while (*cursor < help->incidents.count + help->vehicles.count) {
        const size_t index = (*cursor)++ - help->incidents.count;
        if (help->vehicles.items[index].offer.id != 0) {
            const vehicle_view unit = city_vehicle(town, index);
            *view = view_ticket(help, help->vehicles.items[index].offer, unit.place, unit.kind);
            return true;
        }
    }
    return false;
}

incident_totals city_incident_totals(const city *town) {
    return town->help.totals;
}

const char *city_weather(const city *town) {
    return sky_name(town->climate.now);
}

const char *city_place_name(const city *town, map_point place) {
    return area_name(&town->plan, area_at(&town->plan, place));
}
