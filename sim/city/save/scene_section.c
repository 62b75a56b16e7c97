#include "city/save/scene_section.h"

#include "scene/scene_check.h"

#include <stdio.h>
#include <string.h>

/* The fewest bytes that each takes. */
enum {
    EMITTER_BYTES = 14,
    POINT_BYTES = 8,
    ROAD_BYTES = 11,
    JUNCTION_BYTES = 22,
    STATION_BYTES = 14,
    DISTRICT_BYTES = 12
};

enum { FIXED_GRID = 1, HAS_PROJECTION = 2 };

static void write_text(const char *text, amb_writer *writer) {
    const size_t length = text != NULL ? strlen(text) : 0;
    amb_write_u32(writer, (uint32_t)length);
    amb_write_bytes(writer, text, length);
}

static void write_place(float x, float z, amb_writer *writer) {
    amb_write_f32(writer, x);
    amb_write_f32(writer, z);
}

static void write_roads(const scene *plan, amb_writer *writer) {
    amb_write_u32(writer, (uint32_t)plan->road_points.count);
    for (size_t i = 0; i < plan->road_points.count; i++) {
        write_place(plan->road_points.items[i].x, plan->road_points.items[i].z, writer);
    }
    amb_write_u32(writer, (uint32_t)plan->roads.count);
    for (size_t i = 0; i < plan->roads.count; i++) {
        const road *way = &plan->roads.items[i];
        amb_write_u32(writer, way->first_point);
        amb_write_u32(writer, way->point_count);
        amb_write_u8(writer, way->class_id);
        amb_write_u8(writer, way->lanes);
        amb_write_u8(writer, way->one_way);
    }
    amb_write_u32(writer, (uint32_t)plan->junctions.count);
    for (size_t i = 0; i < plan->junctions.count; i++) {
        const junction *site = &plan->junctions.items[i];
        write_place(site->x, site->z, writer);
        amb_write_f32(writer, site->radius);
        amb_write_u8(writer, site->group_count);
        amb_write_u8(writer, site->light_count);
        for (uint32_t light = 0; light < site->light_count; light++) {
            amb_write_f32(writer, site->lights[light].bearing);
            amb_write_u16(writer, site->lights[light].vehicle_groups);
            amb_write_u16(writer, site->lights[light].pedestrian_groups);
        }
    }
}

static void write_places(const scene *plan, amb_writer *writer) {
    amb_write_u32(writer, (uint32_t)plan->stations.count);
    for (size_t i = 0; i < plan->stations.count; i++) {
        const station *base = &plan->stations.items[i];
        write_place(base->x, base->z, writer);
        amb_write_u8(writer, base->service_id);
        amb_write_u8(writer, base->vehicles);
        write_text(base->name, writer);
    }
    amb_write_u32(writer, (uint32_t)plan->districts.count);
    for (size_t i = 0; i < plan->districts.count; i++) {
        write_place(plan->districts.items[i].x, plan->districts.items[i].z, writer);
        write_text(plan->districts.items[i].name, writer);
    }
}

void scene_section_write(const scene *plan, amb_writer *writer) {
    write_text(plan->name, writer);
    write_text(plan->credit, writer);
    write_text(plan->listener_settings, writer);
    amb_write_u64(writer, plan->seed);
    amb_write_u8(writer, (plan->fixed_grid ? FIXED_GRID : 0) |
                             (plan->projection.present ? HAS_PROJECTION : 0));
    if (plan->projection.present) {
        amb_write_f64(writer, plan->projection.longitude);
        amb_write_f64(writer, plan->projection.latitude);
    }
    amb_write_u32(writer, (uint32_t)plan->emitters.count);
    for (size_t i = 0; i < plan->emitters.count; i++) {
        const emitter *source = &plan->emitters.items[i];
        write_place(source->x, source->z, writer);
        amb_write_f32(writer, source->amount);
        amb_write_u8(writer, source->channel);
        amb_write_u8(writer, source->profile);
    }
    write_roads(plan, writer);
    write_places(plan, writer);
}

/* Gives 0 once the reader has failed, as it does if so many items cannot follow. */
static uint32_t read_count(amb_reader *reader, uint64_t item_bytes) {
    const uint32_t count = amb_read_u32(reader);
    return amb_reader_expect(reader, count, item_bytes) == AMB_OK ? count : 0;
}

#define READ_ARRAY_COUNT(array, reader, item_bytes)                                                \
    ((array).capacity = (array).count = read_count(reader, item_bytes),                            \
     (array).items = allocate((array).count, sizeof *(array).items))

/* `text` has room for `length` bytes, and is zeroed beyond them. */
static bool read_characters(char *text, uint32_t length, amb_reader *reader) {
    amb_read_bytes(reader, text, length);
    return strlen(text) == length;
}

static bool read_text(char **text, amb_reader *reader) {
    const uint32_t length = read_count(reader, 1);
    if (length == 0) {
        return true;
    }
    *text = allocate((size_t)length + 1, 1);
    return read_characters(*text, length, reader);
}

static bool read_name(char name[PLACE_NAME_BYTES], amb_reader *reader) {
    const uint32_t length = amb_read_u32(reader);
    return length < PLACE_NAME_BYTES && read_characters(name, length, reader);
}

static void read_place(float *x, float *z, amb_reader *reader) {
    *x = amb_read_f32(reader);
    *z = amb_read_f32(reader);
}

static bool read_general(scene *plan, amb_reader *reader) {
    if (!read_text(&plan->name, reader) || !read_text(&plan->credit, reader) ||
        !read_text(&plan->listener_settings, reader)) {
        return false;
    }
    plan->seed = amb_read_u64(reader);
    const uint8_t flags = amb_read_u8(reader);
    plan->fixed_grid = (flags & FIXED_GRID) != 0;
    plan->projection.present = (flags & HAS_PROJECTION) != 0;
    if (plan->projection.present) {
        plan->projection.longitude = amb_read_f64(reader);
        plan->projection.latitude = amb_read_f64(reader);
    }
    return flags <= (FIXED_GRID | HAS_PROJECTION);
}

static void read_emitters(scene *plan, amb_reader *reader) {
    READ_ARRAY_COUNT(plan->emitters, reader, EMITTER_BYTES);
    for (size_t i = 0; i < plan->emitters.count; i++) {
        emitter *source = &plan->emitters.items[i];
        read_place(&source->x, &source->z, reader);
        source->amount = amb_read_f32(reader);
        source->channel = amb_read_u8(reader);
        source->profile = amb_read_u8(reader);
    }
}

static bool read_roads(scene *plan, amb_reader *reader) {
    READ_ARRAY_COUNT(plan->road_points, reader, POINT_BYTES);
    for (size_t i = 0; i < plan->road_points.count; i++) {
        read_place(&plan->road_points.items[i].x, &plan->road_points.items[i].z, reader);
    }
    READ_ARRAY_COUNT(plan->roads, reader, ROAD_BYTES);
    for (size_t i = 0; i < plan->roads.count; i++) {
        road *way = &plan->roads.items[i];
        way->first_point = amb_read_u32(reader);
        way->point_count = amb_read_u32(reader);
        way->class_id = amb_read_u8(reader);
        way->lanes = amb_read_u8(reader);
        const uint8_t one_way = amb_read_u8(reader);
        if (one_way > 1) {
            return false;
        }
        way->one_way = one_way != 0;
    }
    return true;
}

static bool read_junctions(scene *plan, amb_reader *reader) {
    READ_ARRAY_COUNT(plan->junctions, reader, JUNCTION_BYTES);
    for (size_t i = 0; i < plan->junctions.count; i++) {
        junction *site = &plan->junctions.items[i];
        read_place(&site->x, &site->z, reader);
        site->radius = amb_read_f32(reader);
        site->group_count = amb_read_u8(reader);
        site->light_count = amb_read_u8(reader);
        if (site->light_count > MAX_JUNCTION_LIGHTS) {
            return false;
        }
        for (uint32_t light = 0; light < site->light_count; light++) {
            site->lights[light].bearing = amb_read_f32(reader);
            site->lights[light].vehicle_groups = amb_read_u16(reader);
            site->lights[light].pedestrian_groups = amb_read_u16(reader);
        }
    }
    return true;
}

static bool read_places(scene *plan, amb_reader *reader) {
    bool valid = true;
    READ_ARRAY_COUNT(plan->stations, reader, STATION_BYTES);
    for (size_t i = 0; valid && i < plan->stations.count; i++) {
        station *base = &plan->stations.items[i];
        read_place(&base->x, &base->z, reader);
        base->service_id = amb_read_u8(reader);
        base->vehicles = amb_read_u8(reader);
        valid = read_name(base->name, reader);
    }
    READ_ARRAY_COUNT(plan->districts, reader, DISTRICT_BYTES);
    for (size_t i = 0; valid && i < plan->districts.count; i++) {
        district *area = &plan->districts.items[i];
        read_place(&area->x, &area->z, reader);
        valid = read_name(area->name, reader);
    }
    return valid;
}

static bool copy_settings(field_settings *settings, const amb_field *field, problem *error) {
    amb_field_info info;
    if (!library_ok(amb_field_get_info(field, &info, sizeof info), error)) {
        return false;
    }
    *settings = (field_settings){.grid = info.cells_per_side,
                                 .map_size = info.map_size,
                                 .center_x = info.center_x,
                                 .center_z = info.center_z,
                                 .sweeps_per_day = info.sweeps_per_day,
                                 .channel_count = info.channel_count};
    for (uint32_t channel = 0; channel < info.channel_count; channel++) {
        (void)snprintf(settings->channels[channel], sizeof settings->channels[channel], "%s",
                       amb_field_channel_name(field, channel));
    }
    return true;
}

bool scene_section_read(scene *plan, const amb_field *field, amb_reader *reader, problem *error) {
    if (!read_general(plan, reader)) {
        return FAIL(error, "a text or a flag is malformed");
    }
    read_emitters(plan, reader);
    if (!read_roads(plan, reader) || !read_junctions(plan, reader) || !read_places(plan, reader)) {
        return FAIL(error, "a road, a junction or a name is malformed");
    }
    return copy_settings(&plan->field, field, error) && scene_check(plan, error);
}
