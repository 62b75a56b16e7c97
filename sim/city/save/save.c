#include "city/save/save.h"

#include "city/save/container.h"
#include "city/save/scene_section.h"
#include "city/state.h"

#include <errno.h>
#include <string.h>

/* In the order of reading: each may rely on those before it. */
typedef enum part {
    PART_FIELD,
    PART_SCENE,
    PART_SIGNAL,
    PART_SURVEY,
    PART_TRAFFIC,
    PART_LIGHTS,
    PART_WEATHER,
    PART_SERVICES,
    PART_COUNT
} part;

static const char *const tags[PART_COUNT] = {"GRID", "PLAN", "MOVE", "ZONE",
                                             "FLOW", "LAMP", "WTHR", "HELP"};

typedef struct loading {
    FILE *stream;
    section sections[PART_COUNT];
    uint32_t record_version;
    amb_device *device;
    amb_field *field; /* the field and the scene pass to the city */
    scene plan;
    city *town;
} loading;

static amb_status write_part(const city *town, part which, amb_writer *writer) {
    switch (which) {
    case PART_FIELD:
        return amb_field_write(town->field, writer);
    case PART_SCENE:
        scene_section_write(&town->plan, writer);
        break;
    case PART_SIGNAL:
        return placements_write(&town->sources, writer);
    case PART_SURVEY:
        survey_write(&town->map, writer);
        break;
    case PART_TRAFFIC:
        traffic_write(&town->flow, &town->roads, writer);
        break;
    case PART_LIGHTS:
        junctions_write(town->controllers, &town->plan, writer);
        break;
    case PART_WEATHER:
        weather_write(&town->climate, writer);
        break;
    default:
        return services_write(&town->help, writer);
    }
    return amb_writer_check(writer);
}

static bool read_part(loading *load, part which, amb_reader *reader, problem *error) {
    city *town = load->town;
    switch (which) {
    case PART_FIELD:
        return library_ok(amb_field_read(reader, load->device, NULL, &load->field), error);
    case PART_SCENE:
        return scene_section_read(&load->plan, load->field, reader, error);
    case PART_SIGNAL:
        return placements_read(&town->sources, reader, error);
    case PART_SURVEY:
        return survey_read(&town->map, &town->plan.field, reader, error);
    case PART_TRAFFIC:
        traffic_set_demand(&town->flow, &town->roads, &town->plan, &town->map);
        return traffic_read(&town->flow, &town->roads, reader, error);
    case PART_LIGHTS:
        return junctions_read(town->controllers, &town->plan, reader, error);
    case PART_WEATHER:
        return weather_read(&town->climate, reader, error);
    default:
        return services_read(town, reader, error);
    }
}

bool save_write_stream(const city *town, output_file *file, problem *error) {
    bool ok = city_is_sound(town, error);
    section sections[PART_COUNT];
    for (part which = 0; ok && which < PART_COUNT; which++) {
        amb_writer measure;
        amb_writer_init(&measure, NULL, 0);
        ok = library_ok(write_part(town, which, &measure), error);
        sections[which] = (section){.tag = tags[which], .length = measure.length};
    }
    ok = ok && container_write_header(file, sections, PART_COUNT, error);
    for (part which = 0; ok && which < PART_COUNT; which++) {
        amb_writer writer;
        amb_writer_init(&writer, allocate(sections[which].length, 1), sections[which].length);
        ok = library_ok(write_part(town, which, &writer), error) &&
             container_write_section(file, &sections[which], writer.bytes, error);
        free(writer.bytes);
    }
    return ok;
}

bool save_write(const city *town, const char *path, problem *error) {
    output_file file = {0};
    const bool ok = output_file_open(&file, path, error) && save_write_stream(town, &file, error) &&
                    output_file_commit(&file, OUTPUT_SYNCED, error);
    output_file_discard(&file);
    return ok;
}

static bool parse_part(loading *load, part which, const uint8_t *contents, problem *error) {
    amb_reader reader;
    amb_reader_init(&reader, contents, load->sections[which].length, load->record_version);
    bool ok = read_part(load, which, &reader, error);
    if (reader.status != AMB_OK) {
        /* A reader that has run out gives zeros, so this is the first cause. */
        ok = library_ok(reader.status, error);
    } else if (ok && reader.offset != reader.length) {
        ok = FAIL(error, "it is longer than what it holds");
    }
    if (!ok) {
        problem_add_place(error, "cannot load section %s of the save", load->sections[which].tag);
    }
    return ok;
}

static bool load_parts(loading *load, part first, part last, problem *error) {
    bool ok = true;
    for (part which = first; ok && which <= last; which++) {
        uint8_t *contents = NULL;
        ok = container_load(load->stream, &load->sections[which], &contents, error) &&
             parse_part(load, which, contents, error);
        free(contents);
    }
    return ok;
}

static bool assemble(loading *load, problem *error) {
    /* A few bytes of stations can ask for many vehicles. */
    uint64_t vehicles = 0;
    for (size_t i = 0; i < load->plan.stations.count; i++) {
        vehicles += load->plan.stations.items[i].vehicles;
    }
    if (vehicles * SAVED_VEHICLE_BYTES > load->sections[PART_SERVICES].length) {
        return FAIL(error, "the save is damaged: its stations have more vehicles than it holds");
    }
    amb_field *field = load->field;
    load->field = NULL;
    return city_assemble(&load->plan, field, &load->town, error);
}

bool save_read_stream(FILE *stream, amb_device *device, city **town, problem *error) {
    loading load = {.stream = stream, .device = device};
    for (part which = 0; which < PART_COUNT; which++) {
        load.sections[which].tag = tags[which];
    }
    if (container_scan(stream, load.sections, PART_COUNT, &load.record_version, error) &&
        load_parts(&load, PART_FIELD, PART_SCENE, error) && assemble(&load, error) &&
        load_parts(&load, PART_SIGNAL, PART_SERVICES, error)) {
        *town = load.town;
        return true;
    }
    city_destroy(load.town);
    scene_free(&load.plan);
    amb_field_destroy(load.field);
    return false;
}

bool save_read(const char *path, amb_device *device, city **town, problem *error) {
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL) {
        return FAIL(error, "%s: cannot open it: %s", path, strerror(errno));
    }
    const bool ok = save_read_stream(stream, device, town, error);
    (void)fclose(stream);
    if (!ok) {
        problem_add_place(error, "%s", path);
    }
    return ok;
}
