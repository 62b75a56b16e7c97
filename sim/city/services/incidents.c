#include "scene/profile.h"
#include "city/state.h"

#include "scene/scene_check.h"

#include <string.h>

/* Incidents a day, under a clear sky at the busiest hour, for the square root of the busy area in
 * square kilometres. A true proportion would leave a village with nothing to watch. */
#define DAILY_INCIDENTS 125.0f
#define FEWEST_DAILY 150.0f
#define MOST_DAILY 1500.0f
#define MAJOR_SHARE 0.03f

enum { PLACE_TRIES = 24 };

bool scene_has_incidents(const scene *plan) {
    return plan->roads.count > 0 || plan->stations.count > 0;
}

bool incident_report_check(const incident_report *report, problem *error) {
    if ((unsigned)report->kind >= SERVICE_COUNT) {
        return FAIL(error, "there is no service number %u", (unsigned)report->kind);
    }
    return (fabsf(report->place.x) <= SCENE_MAX_COORDINATE &&
            fabsf(report->place.z) <= SCENE_MAX_COORDINATE) ||
           FAIL(error, "an incident's place must be within 1e9 m of the origin");
}

incident *incident_add(services *help, incident_report report) {
    report.id = ++help->last_incident_id;
    ARRAY_PUSH(help->incidents, (incident){.report = report, .vehicle = NO_INDEX});
    return &help->incidents.items[help->incidents.count - 1];
}

static int compare_id(const void *id, const void *item) {
    const uint64_t wanted = *(const uint64_t *)id;
    const uint64_t found = ((const incident *)item)->report.id;
    return (wanted > found) - (wanted < found);
}

incident *incident_find(const services *help, uint64_t id) {
    return help->incidents.count == 0 ? NULL
                                      : bsearch(&id, help->incidents.items, help->incidents.count,
                                                sizeof(incident), compare_id);
}

void incident_remove(services *help, incident *event) {
    const size_t later = --help->incidents.count - (size_t)(event - help->incidents.items);
    memmove(event, event + 1, later * sizeof *event);
}

void incident_cancel(city *town, incident *event) {
    services *help = &town->help;
    if (event->vehicle != NO_INDEX) {
        vehicle_send_home(town, &help->vehicles.items[event->vehicle]);
    }
    if (event->call.id != 0) {
        ticket_close(town, &event->call, event->report.kind, OUTCOME_CANCELLED);
    } else if (event->report.id == help->last_incident_id) {
        help->last_incident_id--; /* nothing has seen it, so it leaves no trace */
    }
    incident_remove(help, event);
}

/* An emitter's, or where there are none a road's or a station's. */
static map_point any_place(city *town) {
    const scene *plan = &town->plan;
    random_stream *chance = &town->help.chance;
    if (plan->emitters.count > 0) {
        const emitter *source =
            &plan->emitters.items[random_below(chance, (uint32_t)plan->emitters.count)];
        return (map_point){source->x, source->z};
    }
    if (plan->road_points.count > 0) {
        return plan->road_points.items[random_below(chance, (uint32_t)plan->road_points.count)];
    }
    const station *base =
        &plan->stations.items[random_below(chance, (uint32_t)plan->stations.count)];
    return (map_point){base->x, base->z};
}

/* Favours busy places. False if it found none on the map. */
static bool choose_place(city *town, map_point *place) {
    bool found = false;
    for (int tries = 0; tries < PLACE_TRIES; tries++) {
        const map_point candidate = any_place(town);
        if (amb_field_cell_at(town->field, candidate.x, candidate.z) >= 0) {
            found = true;
            *place = candidate;
            if (random_unit(&town->help.chance) < survey_zone_at(&town->map, candidate)->bustle) {
                break;
            }
        }
    }
    return found;
}

static void strike(city *town, service kind) {
    incident_report report = {.kind = kind, .major = random_unit(&town->help.chance) < MAJOR_SHARE};
    problem ignored;
    if (town->help.incidents.count < MAX_INCIDENTS && choose_place(town, &report.place) &&
        incident_report_check(&report, &ignored)) {
        incident_add(&town->help, report);
    }
}

static bool is_unlucky_tick(city *town) {
    const float danger = sky_danger(town->climate.now) * (1 + travel_level(city_hours(town))) / 2;
    const float daily_needed =
        random_unit(&town->help.chance) * AMB_FRAMES_PER_DAY / TICK_FRAMES / danger;
    /* The first tests spare most ticks the sum over the zones. */
    return daily_needed < FEWEST_DAILY ||
           (daily_needed < MOST_DAILY &&
            daily_needed < DAILY_INCIDENTS * sqrtf(survey_busy_area(&town->map)));
}

void incidents_arise(city *town) {
    static const service mix[] = {SERVICE_FIRE, SERVICE_POLICE, SERVICE_POLICE, SERVICE_MEDICAL,
                                  SERVICE_MEDICAL};
    services *help = &town->help;
    if (scene_has_incidents(&town->plan)) {
        /* A city is not born quiet: its first tick has a call for each service. */
        for (service kind = 0; town->frame == TICK_FRAMES && kind < SERVICE_COUNT; kind++) {
            strike(town, kind);
        }
        if (is_unlucky_tick(town)) {
            strike(town, mix[random_below(&help->chance, COUNT_OF(mix))]);
        }
    }
    for (size_t index = 0; index < help->incidents.count; index++) {
        incident *event = &help->incidents.items[index];
        if (event->call.id == 0) {
            event->call = ticket_open(town, false, event->report.id, event->report.kind);
            help->totals.opened++;
        }
    }
}
