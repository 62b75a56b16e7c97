#include "city/city.h"

#include "city/deposits.h"
#include "scene/scene_check.h"
#include "scene/scene_field.h"

#include <assert.h>

/* The survey follows a sweep, but no more often than this. */
enum { SURVEY_FRAMES = 2048 };

bool city_is_valid(const city *the_city, problem *error) {
    return !the_city->context.failed || FAIL(error, "%s", the_city->context.failure.text);
}

static void warn_once_of_saturation(city *the_city) {
    amb_field_info info;
    if (the_city->warned_of_saturation ||
        amb_field_get_info(the_city->field, &info, sizeof info) != AMB_OK ||
        info.saturated_count == 0) {
        return;
    }
    the_city->warned_of_saturation = true;
    note(NOTE_WARNING,
         "the amounts of '%s' in column %u, row %u add up to more than 8e9, and are held there (%u "
         "such in all); scale them down",
         the_city->scene.field.channels[info.saturated_channel],
         info.saturated_cell % info.cells_per_side, info.saturated_cell / info.cells_per_side,
         info.saturated_count);
}

static void take_survey(city *the_city) {
    context_check(&the_city->context,
                  survey_take(&the_city->context.survey, &the_city->scene.field, the_city->field));
    traffic_set_demand(&the_city->traffic, &the_city->roads, &the_city->scene,
                       &the_city->context.survey);
}

/* Every system, in its order. */
static void run_frame(city *the_city) {
    const uint64_t frame = ++the_city->context.frame;
    if (frame % AMB_JUNCTION_STEP_FRAMES == 0) {
        traffic_step(&the_city->traffic, &the_city->roads, the_city->controllers,
                     context_hours(&the_city->context));
        context_check(&the_city->context, junctions_step(the_city->controllers, &the_city->scene));
    }
    if (frame % TICK_FRAMES == 0) {
        weather_update(&the_city->context.weather, frame);
        incidents_update(&the_city->services);
        vehicles_advance(&the_city->services);
        requests_serve(&the_city->services);
        radio_gather(&the_city->radio);
        radio_broadcast(&the_city->radio);
    }
    emitter_cells_update(&the_city->emitter_cells, &the_city->scene, the_city->field);

    const bool sweeps = (frame & (the_city->sweep_interval - 1)) == 0;
    if (sweeps) {
        context_check(&the_city->context, city_deposit_for_sweep(the_city));
    }
    if (context_check(&the_city->context, amb_field_tick(the_city->field, 1, NULL)) && sweeps) {
        context_report(&the_city->context, (city_event){.type = EVENT_SWEEP});
        warn_once_of_saturation(the_city);
        if (frame % SURVEY_FRAMES == 0) {
            take_survey(the_city);
        }
    }
    assert(amb_signal_count(the_city->emitter_cells.moved) == 0);
}

bool city_step(city *the_city, uint64_t frames, problem *error) {
    for (uint64_t done = 0; done < frames && !the_city->context.failed; done++) {
        run_frame(the_city);
    }
    return city_is_valid(the_city, error);
}

bool city_refresh(city *the_city, problem *error) {
    emitter_cells_update(&the_city->emitter_cells, &the_city->scene, the_city->field);
    if (!the_city->context.failed &&
        context_check(&the_city->context, city_deposit_for_sweep(the_city))) {
        context_check(&the_city->context, amb_field_sweep(the_city->field));
        warn_once_of_saturation(the_city);
    }
    return city_is_valid(the_city, error);
}

static bool lay_roads(city *the_city, problem *error) {
    if (!network_build(&the_city->roads, &the_city->scene, error)) {
        return false;
    }
    traffic_init(&the_city->traffic, &the_city->roads, &the_city->scene);
    the_city->controllers =
        allocate(the_city->scene.junctions.count, sizeof *the_city->controllers);
    return library_ok(junctions_start(the_city->controllers, &the_city->scene), error) &&
           city_find_traffic_cells(the_city, error);
}

bool city_assemble(scene *the_scene, amb_field *field, amb_device *device, city **the_city,
                   problem *error) {
    city *made = allocate(1, sizeof *made);
    made->scene = *the_scene;
    made->field = field;
    made->device = device;
    *the_scene = (scene){0};

    amb_field_info info = {0};
    context_check(&made->context, amb_field_get_info(field, &info, sizeof info));
    made->context.scene = &made->scene;
    made->context.field = field;
    made->context.frame = info.frame;
    made->context.clock_offset = clock_set(0, 0, made->scene.start_hour);
    made->services = (service_state){
        .context = &made->context, .roads = &made->roads, .traffic = &made->traffic};
    made->sweep_interval = info.sweep_interval;
    survey_init(&made->context.survey, &made->scene.field);
    random_stream seeds = {made->scene.seed};
    made->context.weather = weather_start(random_next(&seeds));
    context_check(&made->context, services_init(&made->services, random_next(&seeds)));
    context_check(&made->context, radio_init(&made->radio, &made->services,
                                             random_next(&seeds) ^ made->context.frame));
    context_check(&made->context, emitter_cells_init(&made->emitter_cells, &made->scene, field));
    if (!city_is_valid(made, error) || !lay_roads(made, error)) {
        city_destroy(made);
        return false;
    }
    *the_city = made;
    return true;
}

/* Traffic depends on the emitters' cell values, so it takes a second refresh. */
static bool refresh_with_usual_traffic(city *the_city, problem *error) {
    if (!city_refresh(the_city, error)) {
        return false;
    }
    if (the_city->scene.roads.count == 0 && the_city->scene.stations.count == 0) {
        return true;
    }
    take_survey(the_city);
    traffic_fill(&the_city->traffic, &the_city->roads, context_hours(&the_city->context));
    return city_refresh(the_city, error);
}

bool city_set_hour(city *the_city, float hours, problem *error) {
    if (!(hours >= 0 && hours <= 24)) {
        return FAIL(error, "the hour must be from 0 to 24, not %g", hours);
    }
    city_context *context = &the_city->context;
    context->clock_offset = clock_set(context->clock_offset, context->frame, hours);
    the_city->standing_until = 0;
    return refresh_with_usual_traffic(the_city, error);
}

bool city_create(scene *the_scene, amb_device *device, city **the_city, problem *error) {
    amb_field *field = NULL;
    if (!scene_check(the_scene, error) || !scene_create_field(the_scene, device, &field, error)) {
        scene_free(the_scene);
        return false;
    }
    city *made = NULL;
    if (!city_assemble(the_scene, field, device, &made, error)) {
        return false;
    }
    if (!refresh_with_usual_traffic(made, error)) {
        city_destroy(made);
        return false;
    }
    *the_city = made;
    return true;
}

bool city_create_from_field(amb_field *field, amb_device *device, city **the_city, problem *error) {
    scene the_scene;
    amb_field_info info;
    /* The scene's masks hold the values, so nothing else may add to the next sweep. */
    if (!scene_from_field(&the_scene, field, error) || !scene_check(&the_scene, error) ||
        !library_ok(amb_field_get_info(field, &info, sizeof info), error) ||
        (info.frame > LARGEST_COUNTER && !FAIL(error, "the field's frame is beyond 2^62")) ||
        !library_ok(amb_field_clear_standing(field, AMB_ALL_CHANNELS), error) ||
        !library_ok(amb_field_clear_accumulators(field, AMB_ALL_CHANNELS), error)) {
        scene_free(&the_scene);
        amb_field_destroy(field);
        return false;
    }
    return city_assemble(&the_scene, field, device, the_city, error);
}

void city_destroy(city *the_city) {
    if (the_city == NULL) {
        return;
    }
    radio_free(&the_city->radio);
    services_free(&the_city->services);
    free(the_city->controllers);
    traffic_free(&the_city->traffic);
    ARRAY_FREE(the_city->traffic_cells);
    network_free(&the_city->roads);
    emitter_cells_free(&the_city->emitter_cells);
    amb_field_destroy(the_city->field);
    scene_free(&the_city->scene);
    free(the_city);
}

void city_set_event_sink(city *the_city, city_event_sink *sink, void *context) {
    the_city->context.sink = sink;
    the_city->context.sink_context = context;
}

uint64_t city_frames_to_sweep(const city *the_city) {
    return the_city->sweep_interval - the_city->context.frame % the_city->sweep_interval;
}

const scene *city_scene(const city *the_city) {
    return &the_city->scene;
}

amb_field *city_field(const city *the_city) {
    return the_city->field;
}

uint64_t city_frame(const city *the_city) {
    return the_city->context.frame;
}

city_time city_clock(const city *the_city, uint64_t frame) {
    return clock_time(the_city->context.clock_offset, frame);
}

size_t city_emitters_outside(const city *the_city) {
    size_t outside = 0;
    for (size_t index = 0; index < the_city->emitter_cells.cells.count; index++) {
        outside += the_city->emitter_cells.cells.items[index] < 0;
    }
    return outside;
}
