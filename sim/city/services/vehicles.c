#include "city/state.h"

enum { SHORTEST_WORK = 900, LONGEST_WORK = 2700, MAJOR_WORK_FACTOR = 3 };

service vehicle_service(const city *town, const vehicle *unit) {
    return town->plan.stations.items[unit->station].service_id;
}

void vehicle_depart(const city *town, vehicle *unit, vehicle_task task) {
    const float frames = unit->way.frames.items[unit->way.frames.count - 1];
    unit->task = task;
    unit->departed = town->frame;
    unit->until = town->frame + (uint64_t)ceilf(frames);
}

void vehicle_send_home(city *town, vehicle *unit) {
    services *help = &town->help;
    services_find_stations(town);
    map_point place;
    route_follow(&unit->way, (float)(town->frame - unit->departed), &place);
    const unsigned mark = 1u << vehicle_service(town, unit);
    const road_place start = road_place_find(&town->roads, place, help->island_marks, mark);
    router_find(help->finder, &start, 1, &help->station_spots[unit->station], &unit->way);
    unit->incident = 0;
    vehicle_depart(town, unit, VEHICLE_RETURNING);
}

static void begin_work(city *town, vehicle *unit) {
    const uint64_t frames =
        SHORTEST_WORK + random_below(&town->help.chance, LONGEST_WORK - SHORTEST_WORK);
    const bool major = incident_find(&town->help, unit->incident)->report.major;
    unit->task = VEHICLE_WORKING;
    unit->until = town->frame + frames * (major ? MAJOR_WORK_FACTOR : 1);
}

static void end_work(city *town, vehicle *unit) {
    incident *event = incident_find(&town->help, unit->incident);
    ticket_close(town, &event->call, event->report.kind, OUTCOME_COMPLETED);
    town->help.totals.completed++;
    incident_remove(&town->help, event);
    vehicle_send_home(town, unit);
}

void vehicles_advance(city *town) {
    for (size_t index = 0; index < town->help.vehicles.count; index++) {
        vehicle *unit = &town->help.vehicles.items[index];
        if (town->frame < unit->until || unit->offer.id != 0) {
            continue;
        }
        if (unit->task == VEHICLE_RESPONDING) {
            begin_work(town, unit);
        } else if (unit->task == VEHICLE_WORKING) {
            end_work(town, unit);
        } else {
            unit->task = VEHICLE_IDLE;
            route_free(&unit->way);
            unit->offer = ticket_open(town, true, index, vehicle_service(town, unit));
        }
    }
}
