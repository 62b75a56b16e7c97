#include "city/save/sections.h"

#include "scene/links.h"
#include "scene/scene_check.h"

static bool has_links(const scene *the_scene) {
    bool found = the_scene->listener_path != NULL || the_scene->sounds_path != NULL ||
                 the_scene->terrain.path != NULL || the_scene->backdrop.path != NULL ||
                 the_scene->tables.count > 0;
    for (size_t i = 0; i < the_scene->masks.count; i++) {
        found = found || the_scene->masks.items[i].path != NULL;
    }
    return found;
}

static void transfer_link(transfer *io, const char *owner, char **path) {
    char *link = *path != NULL ? path_to_link(owner, *path) : NULL;
    transfer_text(io, &link);
    if (io->reader != NULL && link != NULL) {
        *path = link_to_path(owner, link);
    }
    free(link);
}

static void transfer_tables(transfer *io, scene *the_scene, const char *path) {
    TRANSFER_COUNT(io, the_scene->tables, SIZE_MAX, TEXT_BYTES);
    for (size_t i = 0; i < the_scene->tables.count; i++) {
        transfer_link(io, path, &the_scene->tables.items[i]);
        io->malformed |= the_scene->tables.items[i] == NULL;
    }
    for (size_t i = 0; the_scene->tables.count > 0 && i < the_scene->emitters.count; i++) {
        transfer_flags(io, &the_scene->emitters.items[i].from_table, NULL);
    }
    TRANSFER_COUNT(io, the_scene->erased, SCENE_MAX_EMITTERS, EMITTER_BYTES);
    for (size_t i = 0; i < the_scene->erased.count; i++) {
        transfer_emitter(io, &the_scene->erased.items[i]);
    }
}

void transfer_link_section(transfer *io, scene *the_scene, const char *path) {
    if (io->writer != NULL && !has_links(the_scene)) {
        return;
    }
    transfer_flags(io, &the_scene->listener_is_edited, NULL);
    transfer_link(io, path, &the_scene->listener_path);
    transfer_link(io, path, &the_scene->sounds_path);
    transfer_link(io, path, &the_scene->terrain.path);
    transfer_link(io, path, &the_scene->backdrop.path);
    for (size_t i = 0; i < the_scene->masks.count; i++) {
        transfer_link(io, path, &the_scene->masks.items[i].path);
    }
    transfer_tables(io, the_scene, path);
    /* The save has a copy of everything else, so it opens anywhere. */
    if (io->reader != NULL && !io->malformed && the_scene->sounds_path != NULL &&
        !path_exists(the_scene->sounds_path)) {
        note(NOTE_WARNING,
             "the save's folder of sounds, %s, is gone, so the built-in sounds are used",
             the_scene->sounds_path);
        free(the_scene->sounds_path);
        the_scene->sounds_path = NULL;
    }
}
