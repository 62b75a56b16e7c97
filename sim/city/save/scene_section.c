#include "city/save/sections.h"

#include "city/save/values.h"

/* The fewest bytes that each takes. */
enum { ROAD_BYTES = 11, JUNCTION_BYTES = 22, STATION_BYTES = 14, DISTRICT_BYTES = 12 };

enum { FIXED_GRID = 1, HAS_PROJECTION = 2 };

enum { ONE_WAY = 1, TUNNEL = 2 };

static void write_roads(const scene *the_scene, amb_writer *writer) {
    amb_write_u32(writer, (uint32_t)the_scene->road_points.count);
    for (size_t i = 0; i < the_scene->road_points.count; i++) {
        write_place(the_scene->road_points.items[i].x, the_scene->road_points.items[i].z, writer);
    }
    amb_write_u32(writer, (uint32_t)the_scene->roads.count);
    for (size_t i = 0; i < the_scene->roads.count; i++) {
        const road *way = &the_scene->roads.items[i];
        amb_write_u32(writer, way->first_point);
        amb_write_u32(writer, way->point_count);
        amb_write_u8(writer, way->class_id);
        amb_write_u8(writer, way->lanes);
        amb_write_u8(writer, (way->one_way ? ONE_WAY : 0) | (way->tunnel ? TUNNEL : 0));
    }
    amb_write_u32(writer, (uint32_t)the_scene->junctions.count);
    for (size_t i = 0; i < the_scene->junctions.count; i++) {
        const junction *site = &the_scene->junctions.items[i];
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

static void write_places(const scene *the_scene, amb_writer *writer) {
    amb_write_u32(writer, (uint32_t)the_scene->stations.count);
    for (size_t i = 0; i < the_scene->stations.count; i++) {
        const station *base = &the_scene->stations.items[i];
        write_place(base->x, base->z, writer);
        amb_write_u8(writer, base->service_id);
        amb_write_u8(writer, base->vehicles);
        write_text(base->name, writer);
    }
    amb_write_u32(writer, (uint32_t)the_scene->districts.count);
    for (size_t i = 0; i < the_scene->districts.count; i++) {
        write_place(the_scene->districts.items[i].x, the_scene->districts.items[i].z, writer);
        write_text(the_scene->districts.items[i].name, writer);
    }
}

void scene_section_write(const scene *the_scene, amb_writer *writer) {
    write_text(the_scene->name, writer);
    write_text(the_scene->credit, writer);
    write_text(the_scene->listener_settings, writer);
    amb_write_u64(writer, the_scene->seed);
    amb_write_u8(writer, (the_scene->fixed_grid ? FIXED_GRID : 0) |
                             (the_scene->projection.present ? HAS_PROJECTION : 0));
    if (the_scene->projection.present) {
        amb_write_f64(writer, the_scene->projection.longitude);
        amb_write_f64(writer, the_scene->projection.latitude);
    }
    amb_write_u32(writer, (uint32_t)the_scene->emitters.count);
    for (size_t i = 0; i < the_scene->emitters.count; i++) {
        write_emitter(&the_scene->emitters.items[i], writer);
    }
    write_roads(the_scene, writer);
    write_places(the_scene, writer);
}

static bool read_general(scene *the_scene, amb_reader *reader) {
    if (!read_text(&the_scene->name, reader) || !read_text(&the_scene->credit, reader) ||
        !read_text(&the_scene->listener_settings, reader)) {
        return false;
    }
    the_scene->seed = amb_read_u64(reader);
    const uint8_t flags = amb_read_u8(reader);
    the_scene->fixed_grid = (flags & FIXED_GRID) != 0;
    the_scene->projection.present = (flags & HAS_PROJECTION) != 0;
    if (the_scene->projection.present) {
        the_scene->projection.longitude = amb_read_f64(reader);
        the_scene->projection.latitude = amb_read_f64(reader);
    }
    return flags <= (FIXED_GRID | HAS_PROJECTION);
}

static void read_emitters(scene *the_scene, amb_reader *reader) {
    READ_ARRAY_COUNT(the_scene->emitters, reader, EMITTER_BYTES);
    for (size_t i = 0; i < the_scene->emitters.count; i++) {
        read_emitter(&the_scene->emitters.items[i], reader);
    }
}

static bool read_roads(scene *the_scene, amb_reader *reader) {
    READ_ARRAY_COUNT(the_scene->road_points, reader, POINT_BYTES);
    for (size_t i = 0; i < the_scene->road_points.count; i++) {
        read_place(&the_scene->road_points.items[i].x, &the_scene->road_points.items[i].z, reader);
    }
    READ_ARRAY_COUNT(the_scene->roads, reader, ROAD_BYTES);
    for (size_t i = 0; i < the_scene->roads.count; i++) {
        road *way = &the_scene->roads.items[i];
        way->first_point = amb_read_u32(reader);
        way->point_count = amb_read_u32(reader);
        way->class_id = amb_read_u8(reader);
        way->lanes = amb_read_u8(reader);
        const uint8_t flags = amb_read_u8(reader);
        if (flags > (ONE_WAY | TUNNEL)) {
            return false;
        }
        way->one_way = (flags & ONE_WAY) != 0;
        way->tunnel = (flags & TUNNEL) != 0;
    }
    return true;
}

static bool read_junctions(scene *the_scene, amb_reader *reader) {
    READ_ARRAY_COUNT(the_scene->junctions, reader, JUNCTION_BYTES);
    for (size_t i = 0; i < the_scene->junctions.count; i++) {
        junction *site = &the_scene->junctions.items[i];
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

static bool read_places(scene *the_scene, amb_reader *reader) {
    bool valid = true;
    READ_ARRAY_COUNT(the_scene->stations, reader, STATION_BYTES);
    for (size_t i = 0; valid && i < the_scene->stations.count; i++) {
        station *base = &the_scene->stations.items[i];
        read_place(&base->x, &base->z, reader);
        base->service_id = amb_read_u8(reader);
        base->vehicles = amb_read_u8(reader);
        valid = read_name(base->name, sizeof base->name, reader);
    }
    READ_ARRAY_COUNT(the_scene->districts, reader, DISTRICT_BYTES);
    for (size_t i = 0; valid && i < the_scene->districts.count; i++) {
        district *area = &the_scene->districts.items[i];
        read_place(&area->x, &area->z, reader);
        valid = read_name(area->name, sizeof area->name, reader);
    }
    return valid;
}

bool scene_section_read(scene *the_scene, amb_reader *reader, problem *error) {
    if (!read_general(the_scene, reader)) {
        return FAIL(error, "a text or a flag is malformed");
    }
    read_emitters(the_scene, reader);
    return (read_roads(the_scene, reader) && read_junctions(the_scene, reader) &&
            read_places(the_scene, reader)) ||
           FAIL(error, "a road, a junction or a name is malformed");
}
