#include "towns.h"

#include "base/random.h"
#include "city/save/save.h"
#include "scene/junction_lights.h"
#include "scene/scene_file.h"

enum { STREETS = 5, BLOCK_METRES = 300, BUILDINGS = 400 };

static city *town_from_scene(scene *plan, amb_device *device) {
    city *town = NULL;
    assert_works(city_create(plan, device, &town, &error));
    return town;
}

city *town_from_text(const char *text) {
    char *json = copy_text(text);
    for (char *quote = strchr(json, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    scene plan = {0};
    assert_works(scene_parse("test", json, strlen(json), &(scene_read_options){0}, &plan, &error));
    free(json);
    return town_from_scene(&plan, NULL);
}

static float street_line(uint32_t index) {
    return ((float)index - (STREETS - 1) / 2.0f) * BLOCK_METRES;
}

static void lay_streets(scene *plan) {
    for (uint32_t line = 0; line < 2 * STREETS; line++) {
        ARRAY_PUSH(plan->roads,
                   (road){(uint32_t)plan->road_points.count, STREETS,
                          (uint8_t)(line % ROAD_CLASS_COUNT), 2, line % 4 == 3, false});
        for (uint32_t i = 0; i < STREETS; i++) {
            const float across = street_line(line / 2);
            ARRAY_PUSH(plan->road_points, line % 2 == 0 ? (map_point){across, street_line(i)}
                                                        : (map_point){street_line(i), across});
        }
        ARRAY_PUSH(
            plan->junctions,
            (junction){.x = street_line(line / 3), .z = street_line(line % 3), .radius = 15});
    }
    scene_derive_lights(plan, NULL);
}

city *busy_town(uint64_t seed, amb_device *device) {
    scene plan;
    scene_init(&plan);
    plan.seed = seed;
    plan.field.grid = 8;
    plan.field.map_size = 1600;
    lay_streets(&plan);
    random_stream chance = {1};
    for (uint32_t i = 0; i < BUILDINGS; i++) {
        const float x = random_between(&chance, -850, 850);
        const float z = random_between(&chance, -700, 700);
        ARRAY_PUSH(plan.emitters, (emitter){x, z, random_between(&chance, 0, 3),
                                            (uint8_t)(i % AMB_CHANNEL_TRAFFIC),
                                            (uint8_t)(i % PROFILE_COUNT), false});
    }
    for (service kind = 0; kind < SERVICE_COUNT; kind++) {
        ARRAY_PUSH(plan.stations, (station){street_line(kind) + 20, 100, (uint8_t)kind, 1, "Base"});
    }
    ARRAY_PUSH(plan.stations, (station){500, -400, SERVICE_FIRE, 2, "Annexe"});
    ARRAY_PUSH(plan.districts, (district){-400, 0, "Westend"});
    ARRAY_PUSH(plan.districts, (district){400, 0, "Eastend"});
    return town_from_scene(&plan, device);
}

void town_step(city *town, uint64_t frames) {
    assert_works(city_step(town, frames, &error));
}

city_edit town_edit(city *town, city_edit edit) {
    assert_works(city_apply(town, &edit, 1, &error));
    return edit;
}

uint64_t town_start_incident(city *town, service kind, float x, float z, bool major) {
    const incident_report report = {.place = {x, z}, .kind = kind, .major = major};
    return town_edit(town, (city_edit){EDIT_START_INCIDENT, .incident = report}).incident.id;
}

bool town_incident(const city *town, uint64_t id, request_view *view) {
    for (size_t cursor = 0; city_next_request(town, &cursor, view);) {
        if (view->incident == id) {
            return true;
        }
    }
    return false;
}

double field_total(const amb_field *field, uint32_t channel) {
    amb_field_info info;
    assert_ok(amb_field_get_info(field, &info, sizeof info));
    const size_t count = (size_t)info.cells_per_side * info.cells_per_side;
    float *values = allocate(count, sizeof *values);
    assert_ok(amb_field_get_values(field, channel, values, count));
    double total = 0;
    for (size_t cell = 0; cell < count; cell++) {
        total += values[cell];
    }
    free(values);
    return total;
}

saved town_save(const city *town) {
    saved file = {0};
    output_file memory = {.stream = open_memstream(&file.bytes, &file.length)};
    assert_works(save_write_stream(town, &memory, &error) &&
                 output_file_commit(&memory, OUTPUT_CACHED, &error));
    return file;
}

bool town_try_load(saved file, amb_device *device, city **town, problem *error) {
    FILE *stream = fmemopen(file.bytes, file.length, "rb");
    assert_non_null(stream);
    const bool ok = save_read_stream(stream, device, town, error);
    assert_int_equal(fclose(stream), 0);
    return ok;
}

city *town_reload(city *town, amb_device *device) {
    const saved file = town_save(town);
    city_destroy(town);
    city *loaded = NULL;
    assert_works(town_try_load(file, device, &loaded, &error));
    free(file.bytes);
    return loaded;
}

bool towns_save_alike(const city *first, const city *second) {
    const saved one = town_save(first);
    const saved other = town_save(second);
    const bool alike =
        one.length == other.length && memcmp(one.bytes, other.bytes, one.length) == 0;
    free(one.bytes);
    free(other.bytes);
    return alike;
}

static void record(void *context, const city_event *event) {
    event_list *events = context;
    ARRAY_PUSH(*events, *event);
    events->items[events->count - 1].headline = NULL;
}

void town_record(city *town, event_list *events) {
    city_set_event_sink(town, record, events);
}
