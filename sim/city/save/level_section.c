#include "city/save/sections.h"

#include "city/save/values.h"
#include "scene/pictures.h"

/* The fewest bytes that each takes, without a mask's cells. */
enum { MASK_BYTES = 23, MOVER_BYTES = EMITTER_BYTES + 8 };

enum { HAS_EXTENT = 1, HAS_RANGE = 2 };

enum { HAS_STANDING = 128 }; /* added to a mask's `by` */

static size_t cell_count(const scene *the_scene) {
    return (size_t)the_scene->field.grid * the_scene->field.grid;
}

static void write_region(map_region region, amb_writer *writer) {
    write_place(region.west, region.south, writer);
    write_place(region.east, region.north, writer);
}

static void read_region(map_region *region, amb_reader *reader) {
    read_place(&region->west, &region->south, reader);
    read_place(&region->east, &region->north, reader);
}

static void write_profiles(const scene *the_scene, amb_writer *writer) {
    amb_write_u32(writer, (uint32_t)the_scene->profiles.count);
    for (size_t index = 0; index < the_scene->profiles.count; index++) {
        const custom_profile *curve = &the_scene->profiles.items[index];
        write_text(curve->name, writer);
        amb_write_u32(writer, curve->point_count);
        for (uint32_t i = 0; i < curve->point_count; i++) {
            amb_write_f32(writer, curve->points[i].hour);
            amb_write_f32(writer, curve->points[i].level);
        }
    }
}

static bool read_profiles(scene *the_scene, amb_reader *reader) {
    const uint32_t count = amb_read_u32(reader);
    bool valid = count <= MAX_PROFILES;
    for (uint32_t index = 0; valid && index < count; index++) {
        custom_profile curve = {0};
        valid = read_name(curve.name, sizeof curve.name, reader);
        curve.point_count = amb_read_u32(reader);
        valid = valid && curve.point_count <= MAX_PROFILE_POINTS;
        for (uint32_t i = 0; valid && i < curve.point_count; i++) {
            curve.points[i].hour = amb_read_f32(reader);
            curve.points[i].level = amb_read_f32(reader);
        }
        ARRAY_PUSH(the_scene->profiles, curve);
    }
    return valid;
}

static void write_cells(const float *cells, size_t count, amb_writer *writer) {
    for (size_t cell = 0; cells != NULL && cell < count; cell++) {
        amb_write_f32(writer, cells[cell]);
    }
}

static float *read_cells(size_t count, amb_reader *reader) {
    float *cells = allocate(count, sizeof *cells);
    for (size_t cell = 0; cell < count; cell++) {
        cells[cell] = amb_read_f32(reader);
    }
    return cells;
}

static void write_masks(const scene *the_scene, amb_writer *writer) {
    amb_write_u32(writer, (uint32_t)the_scene->masks.count);
    for (size_t index = 0; index < the_scene->masks.count; index++) {
        const scene_mask *layer = &the_scene->masks.items[index];
        amb_write_f32(writer, layer->source.amount);
        amb_write_u8(writer, layer->source.channel);
        amb_write_u8(writer, layer->source.profile);
        amb_write_u8(writer, layer->by | (layer->standing != NULL ? HAS_STANDING : 0));
        write_region(layer->region, writer);
        write_cells(layer->cells, cell_count(the_scene), writer);
        write_cells(layer->standing, cell_count(the_scene), writer);
    }
}

static void read_masks(scene *the_scene, amb_reader *reader) {
    const size_t count = cell_count(the_scene);
    READ_ARRAY_COUNT(the_scene->masks, reader, MASK_BYTES + count * sizeof(float));
    for (size_t index = 0; index < the_scene->masks.count; index++) {
        scene_mask *layer = &the_scene->masks.items[index];
        layer->source.amount = amb_read_f32(reader);
        layer->source.channel = amb_read_u8(reader);
        layer->source.profile = amb_read_u8(reader);
        const uint8_t by = amb_read_u8(reader);
        layer->by = by % HAS_STANDING;
        read_region(&layer->region, reader);
        layer->cells = read_cells(count, reader);
        layer->standing = by >= HAS_STANDING ? read_cells(count, reader) : NULL;
    }
}

static void write_movers(const scene *the_scene, amb_writer *writer) {
    amb_write_u32(writer, (uint32_t)the_scene->movers.count);
    for (size_t index = 0; index < the_scene->movers.count; index++) {
        const mover *walker = &the_scene->movers.items[index];
        write_emitter(&walker->source, writer);
        amb_write_f32(writer, walker->lap_hours);
        amb_write_u32(writer, (uint32_t)walker->points.count);
        for (size_t i = 0; i < walker->points.count; i++) {
            write_place(walker->points.items[i].x, walker->points.items[i].z, writer);
        }
    }
}

static void read_movers(scene *the_scene, amb_reader *reader) {
    READ_ARRAY_COUNT(the_scene->movers, reader, MOVER_BYTES);
    for (size_t index = 0; index < the_scene->movers.count; index++) {
        mover *walker = &the_scene->movers.items[index];
        read_emitter(&walker->source, reader);
        walker->lap_hours = amb_read_f32(reader);
        READ_ARRAY_COUNT(walker->points, reader, POINT_BYTES);
        for (size_t i = 0; i < walker->points.count; i++) {
            read_place(&walker->points.items[i].x, &walker->points.items[i].z, reader);
        }
    }
}

void level_section_write(const scene *the_scene, amb_writer *writer) {
    if (!scene_has_level_data(the_scene)) {
        return;
    }
    const terrain_map *terrain = &the_scene->terrain;
    amb_write_f32(writer, the_scene->start_hour);
    amb_write_u8(writer,
                 (terrain->has_extent ? HAS_EXTENT : 0) | (terrain->has_range ? HAS_RANGE : 0));
    amb_write_f32(writer, terrain->range[0]);
    amb_write_f32(writer, terrain->range[1]);
    for (uint32_t channel = 0; channel < the_scene->field.channel_count; channel++) {
        amb_write_u32(writer, the_scene->colors[channel]);
        write_text(the_scene->former_names[channel], writer);
    }
    write_profiles(the_scene, writer);
    write_masks(the_scene, writer);
    write_movers(the_scene, writer);
    write_region(the_scene->backdrop.region, writer);
    amb_write_u32(writer, (uint32_t)the_scene->backdrop.png_length);
    amb_write_bytes(writer, the_scene->backdrop.png, the_scene->backdrop.png_length);
}

static bool read_backdrop(backdrop_picture *backdrop, amb_reader *reader, problem *error) {
    read_region(&backdrop->region, reader);
    backdrop->png_length = read_count(reader, 1);
    if (backdrop->png_length == 0) {
        return true;
    }
    backdrop->png = allocate(backdrop->png_length, 1);
    amb_read_bytes(reader, backdrop->png, backdrop->png_length);
    return backdrop_decode(backdrop, "its backdrop", error);
}

bool level_section_read(scene *the_scene, amb_reader *reader, problem *error) {
    terrain_map *terrain = &the_scene->terrain;
    the_scene->start_hour = amb_read_f32(reader);
    const uint8_t flags = amb_read_u8(reader);
    terrain->has_extent = (flags & HAS_EXTENT) != 0;
    terrain->has_range = (flags & HAS_RANGE) != 0;
    terrain->range[0] = amb_read_f32(reader);
    terrain->range[1] = amb_read_f32(reader);
    bool valid = flags <= (HAS_EXTENT | HAS_RANGE);
    for (uint32_t channel = 0; valid && channel < the_scene->field.channel_count; channel++) {
        the_scene->colors[channel] = amb_read_u32(reader);
        valid = read_name(the_scene->former_names[channel], AMB_MAX_CHANNEL_NAME + 1, reader);
    }
    if (!valid || !read_profiles(the_scene, reader)) {
        return FAIL(error, "a flag, a name or a profile is malformed");
    }
    read_masks(the_scene, reader);
    read_movers(the_scene, reader);
    return read_backdrop(&the_scene->backdrop, reader, error);
}
