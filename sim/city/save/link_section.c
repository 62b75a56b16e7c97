#include "city/save/sections.h"

#include "city/save/values.h"
#include "scene/links.h"

enum { TEXT_BYTES = 4 };

static bool has_links(const scene *the_scene) {
    bool found = the_scene->listener_path != NULL || the_scene->sounds_path != NULL ||
                 the_scene->terrain.path != NULL || the_scene->backdrop.path != NULL ||
                 the_scene->tables.count > 0;
    for (size_t i = 0; i < the_scene->masks.count; i++) {
        found = found || the_scene->masks.items[i].path != NULL;
    }
    return found;
}

static void write_link(const char *owner, const char *path, amb_writer *writer) {
    char *link = path != NULL ? path_to_link(owner, path) : NULL;
    write_text(link, writer);
    free(link);
}

static bool read_link(const char *owner, char **path, amb_reader *reader) {
    char *link = NULL;
    const bool valid = read_text(&link, reader);
    *path = link != NULL ? link_to_path(owner, link) : NULL;
    free(link);
    return valid;
}

void link_section_write(const scene *the_scene, const char *path, amb_writer *writer) {
    if (!has_links(the_scene)) {
        return;
    }
    amb_write_u8(writer, the_scene->listener_is_edited);
    write_link(path, the_scene->listener_path, writer);
    write_link(path, the_scene->sounds_path, writer);
    write_link(path, the_scene->terrain.path, writer);
    write_link(path, the_scene->backdrop.path, writer);
    for (size_t i = 0; i < the_scene->masks.count; i++) {
        write_link(path, the_scene->masks.items[i].path, writer);
    }
    amb_write_u32(writer, (uint32_t)the_scene->tables.count);
    for (size_t i = 0; i < the_scene->tables.count; i++) {
        write_link(path, the_scene->tables.items[i], writer);
    }
    for (size_t i = 0; the_scene->tables.count > 0 && i < the_scene->emitters.count; i++) {
        amb_write_u8(writer, the_scene->emitters.items[i].from_table);
    }
    amb_write_u32(writer, (uint32_t)the_scene->erased.count);
    for (size_t i = 0; i < the_scene->erased.count; i++) {
        write_emitter(&the_scene->erased.items[i], writer);
    }
}

static bool read_tables(scene *the_scene, const char *path, amb_reader *reader) {
    bool valid = true;
    READ_ARRAY_COUNT(the_scene->tables, reader, TEXT_BYTES);
    for (size_t i = 0; valid && i < the_scene->tables.count; i++) {
        valid = read_link(path, &the_scene->tables.items[i], reader) &&
                the_scene->tables.items[i] != NULL;
    }
    for (size_t i = 0; the_scene->tables.count > 0 && i < the_scene->emitters.count; i++) {
        the_scene->emitters.items[i].from_table = amb_read_u8(reader) != 0;
    }
    READ_ARRAY_COUNT(the_scene->erased, reader, EMITTER_BYTES);
    for (size_t i = 0; i < the_scene->erased.count; i++) {
        read_emitter(&the_scene->erased.items[i], reader);
    }
    return valid;
}

bool link_section_read(scene *the_scene, const char *path, amb_reader *reader, problem *error) {
    the_scene->listener_is_edited = amb_read_u8(reader) != 0;
    bool valid = read_link(path, &the_scene->listener_path, reader) &&
                 read_link(path, &the_scene->sounds_path, reader) &&
                 read_link(path, &the_scene->terrain.path, reader) &&
                 read_link(path, &the_scene->backdrop.path, reader);
    for (size_t i = 0; valid && i < the_scene->masks.count; i++) {
        valid = read_link(path, &the_scene->masks.items[i].path, reader);
    }
    if (!valid || !read_tables(the_scene, path, reader)) {
        return FAIL(error, "a link is malformed");
    }
    /* The save has a copy of everything else, so it opens anywhere. */
    if (the_scene->sounds_path != NULL && !path_exists(the_scene->sounds_path)) {
        note(NOTE_WARNING,
             "the save's folder of sounds, %s, is gone, so the built-in sounds are used",
             the_scene->sounds_path);
        free(the_scene->sounds_path);
        the_scene->sounds_path = NULL;
    }
    return true;
}
