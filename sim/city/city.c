#include "city/state.h"

#include "scene/scene_check.h"

#include <assert.h>
#include <unistd.h>

/* The survey follows a sweep, but no more often than this. */
enum { SURVEY_FRAMES = 2048 };

bool city_expect(city *town, amb_status status) {
    if (status != AMB_OK && !town->failed) {
        town->failed = !library_ok(status, &town->failure);
    }
    return status == AMB_OK;
}

bool city_is_sound(const city *town, problem *error) {
    return !town->failed || FAIL(error, "%s", town->failure.text);
}

static void warn_once_of_saturation(city *town) {
    amb_field_info info;
    if (town->warned_of_saturation ||
        amb_field_get_info(town->field, &info, sizeof info) != AMB_OK ||
        info.saturated_count == 0) {
        return;
    }
    town->warned_of_saturation = true;
    note(NOTE_WARNING,
         "the amounts of '%s' in column %u, row %u add up to more than 8e9, and are held there (%u "
         "such in all); scale them down",
         town->plan.field.channels[info.saturated_channel],
         info.saturated_cell % info.cells_per_side, info.saturated_cell / info.cells_per_side,
         info.saturated_count);
}

static void take_survey(city *town) {
    city_expect(town, survey_take(&town->map, &town->plan.field, town->field));
    traffic_set_demand(&town->flow, &town->roads, &town->plan, &town->map);
}

/* Every system, in its order. */
static void run_frame(city *town) {
    const uint64_t frame = ++town->frame;
    if (frame % AMB_JUNCTION_STEP_FRAMES == 0) {
        traffic_step(&town->flow, &town->roads, town->controllers, city_hours(town));
        city_expect(town, junctions_step(town->controllers, &town->plan));
    }
    if (frame % TICK_FRAMES == 0) {
        weather_update(&town->climate, frame);
        incidents_arise(town);
        vehicles_advance(town);
        requests_serve(town);
        newsroom_gather(town);
        newsroom_broadcast(town);
    }
    placements_update(&town->sources, &town->plan, town->field);

    const bool sweeps = (frame & (town->sweep_interval - 1)) == 0;
    if (sweeps) {
        city_expect(town, city_deposit(town, town->field));
    }
    if (city_expect(town, amb_field_tick(town->field, 1, NULL)) && sweeps) {
        city_report(town, (city_event){.type = EVENT_SWEEP});
        warn_once_of_saturation(town);
        if (frame % SURVEY_FRAMES == 0) {
            take_survey(town);
        }
    }
    assert(amb_signal_count(town->sources.moved) == 0);
}

static uint32_t worker_count(uint32_t threads) {
    const long wanted = threads > 0 ? threads : sysconf(_SC_NPROCESSORS_ONLN);
    return wanted > REPORTER_COUNT ? REPORTER_COUNT : wanted > 1 ? (uint32_t)wanted - 1 : 0;
}

bool city_step(city *town, uint64_t frames, problem *error) {
    if (town->crew == NULL && frames > 0) {
        town->crew = workers_create(worker_count(town->threads));
    }
    for (uint64_t done = 0; done < frames && !town->failed; done++) {
        run_frame(town);
    }
    return city_is_sound(town, error);
}

bool city_refresh(city *town, problem *error) {
    placements_update(&town->sources, &town->plan, town->field);
    if (!town->failed && city_expect(town, city_deposit(town, town->field))) {
        city_expect(town, amb_field_sweep(town->field));
        warn_once_of_saturation(town);
    }
    return city_is_sound(town, error);
}

static bool create_field(const scene *plan, amb_device *device, amb_field **field, problem *error) {
    const char *names[AMB_MAX_CHANNELS];
    const amb_field_def def = field_settings_def(&plan->field, names);
    return library_ok(amb_field_create(device, &def, field), error);
}

bool city_create_preview(const city *town, amb_device *device, amb_field **preview,
                         problem *error) {
    return create_field(&town->plan, device, preview, error);
}

bool city_preview(const city *town, amb_field *preview, problem *error) {
    return library_ok(city_deposit(town, preview), error) &&
           library_ok(amb_field_sweep(preview), error);
}

static bool lay_roads(city *town, problem *error) {
    if (!network_build(&town->roads, &town->plan, error)) {
        return false;
    }
    traffic_init(&town->flow, &town->roads, &town->plan);
    town->controllers = allocate(town->plan.junctions.count, sizeof *town->controllers);
    const char *channel = amb_default_channel_name(AMB_CHANNEL_TRAFFIC);
    return library_ok(junctions_start(town->controllers, &town->plan), error) &&
           (amb_field_find_channel(town->field, channel, &town->traffic_channel) != AMB_OK ||
            road_cells_find(&town->traffic_cells, &town->roads, &town->plan, town->field, error));
}

bool city_assemble(scene *plan, amb_field *field, city **town, problem *error) {
    city *made = allocate(1, sizeof *made);
    made->plan = *plan;
    made->field = field;
    *plan = (scene){0};

    amb_field_info info = {0};
    city_expect(made, amb_field_get_info(field, &info, sizeof info));
    made->frame = info.frame;
    made->sweep_interval = info.sweep_interval;
    survey_init(&made->map, &made->plan.field);
    random_stream seeds = {made->plan.seed};
    made->climate = weather_start(random_next(&seeds));
    city_expect(made, services_init(&made->help, &made->plan, random_next(&seeds)));
    city_expect(made, newsroom_init(&made->news, random_next(&seeds) ^ made->frame));
    city_expect(made, placements_init(&made->sources, &made->plan, field));
    if (!city_is_sound(made, error) || !lay_roads(made, error)) {
        city_destroy(made);
        return false;
    }
    *town = made;
    return true;
}

/* Traffic follows from the emitters' cell values, and then adds to them. */
static bool start_traffic(city *town, problem *error) {
    take_survey(town);
    traffic_fill(&town->flow, &town->roads, city_hours(town));
    return city_refresh(town, error);
}

bool city_create(scene *plan, amb_device *device, city **town, problem *error) {
    amb_field *field = NULL;
    if (!scene_check(plan, error) || !create_field(plan, device, &field, error)) {
        scene_free(plan);
        return false;
    }
    city *made = NULL;
    if (!city_assemble(plan, field, &made, error)) {
        return false;
    }
    if (!city_refresh(made, error) ||
        (scene_has_incidents(&made->plan) && !start_traffic(made, error))) {
        city_destroy(made);
        return false;
    }
    *town = made;
    return true;
}

void city_destroy(city *town) {
    if (town == NULL) {
        return;
    }
    workers_destroy(town->crew);
    newsroom_free(&town->news);
    services_free(&town->help);
    free(town->controllers);
    traffic_free(&town->flow);
    ARRAY_FREE(town->traffic_cells);
    network_free(&town->roads);
    placements_free(&town->sources);
    amb_field_destroy(town->field);
    scene_free(&town->plan);
    free(town);
}

void city_set_threads(city *town, uint32_t threads) {
    workers_destroy(town->crew);
    town->crew = NULL;
    town->threads = threads;
}

uint64_t city_frames_to_sweep(const city *town) {
    return town->sweep_interval - town->frame % town->sweep_interval;
}

const scene *city_scene(const city *town) {
    return &town->plan;
}

amb_field *city_field(const city *town) {
    return town->field;
}

uint64_t city_frame(const city *town) {
    return town->frame;
}

city_time city_time_at(uint64_t frame) {
    /* In thirds of a frame, so that 08:00 is a whole number. */
    const uint32_t day = 3 * AMB_FRAMES_PER_DAY;
    const uint32_t thirds = 3 * (uint32_t)(frame % AMB_FRAMES_PER_DAY) + AMB_FRAMES_PER_DAY;
    const uint32_t minutes = thirds % day * 1440 / day;
    return (city_time){.day = 1 + frame / AMB_FRAMES_PER_DAY + thirds / day,
                       .hour = minutes / 60,
                       .minute = minutes % 60,
                       .hours = (float)(thirds % day) * 24 / (float)day};
}

size_t city_emitters_outside(const city *town) {
    size_t outside = 0;
    for (size_t index = 0; index < town->sources.cells.count; index++) {
        outside += town->sources.cells.items[index] < 0;
    }
    return outside;
}
