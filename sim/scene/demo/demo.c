#include "scene/demo/demo.h"

#include <assert.h>
#include <string.h>

enum { NO_CHANNEL = AMB_MAX_CHANNELS };

bool demo_exists(const char *name) {
    return strcmp(name, "demo") == 0 || strcmp(name, "demo:valley") == 0;
}

/* Moves each source to the channel with the name that its own had `before`, or drops it. */
static void renumber_channels(const field_settings *before, scene *the_scene) {
    uint8_t moved_to[AMB_MAX_CHANNELS];
    memset(moved_to, NO_CHANNEL, sizeof moved_to);
    for (uint32_t channel = 0; channel < the_scene->field.channel_count; channel++) {
        uint32_t found = 0;
        problem absent;
        if (field_settings_find_channel(before, the_scene->field.channels[channel], &found,
                                        &absent)) {
            moved_to[found] = (uint8_t)channel;
        } else {
            note(NOTE_WARNING, "the demo leaves a channel empty: %s", absent.text);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < the_scene->emitters.count; i++) {
        emitter source = the_scene->emitters.items[i];
        source.channel = moved_to[source.channel];
        the_scene->emitters.items[kept] = source;
        kept += source.channel != NO_CHANNEL;
    }
    the_scene->emitters.count = kept;
    kept = 0;
    for (size_t i = 0; i < the_scene->movers.count; i++) {
        mover walker = the_scene->movers.items[i];
        walker.source.channel = moved_to[walker.source.channel];
        if (walker.source.channel == NO_CHANNEL) {
            ARRAY_FREE(walker.points);
        } else {
            the_scene->movers.items[kept++] = walker;
        }
    }
    the_scene->movers.count = kept;
}

bool demo_create(const char *name, uint64_t seed, const scene_overrides *overrides,
                 scene *the_scene, problem *error) {
    assert(demo_exists(name));
    if (strcmp(name, "demo") == 0) {
        demo_generate(seed, 1, the_scene);
    } else {
        valley_generate(seed, the_scene);
    }
    const field_settings before = the_scene->field;
    if (!scene_apply_overrides(overrides, the_scene, error)) {
        return false;
    }
    renumber_channels(&before, the_scene);
    return true;
}
