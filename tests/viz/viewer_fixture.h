/* A viewer for tests, in a scratch folder, on the shipped village unless another source is given.
 */
#ifndef AMBIENCE_TESTS_DESK_H
#define AMBIENCE_TESTS_DESK_H

#include "sim/towns.h"
#include "support/scratch.h"
#include "viewer/commands.h"
#include "viewer/files.h"
#include "viewer/pointer.h"

#define VILLAGE PROJECT_ROOT "/assets/village.json"

static inline viewer *desk_open_on(const char *source, amb_device *device) {
    static sound_options options;
    options = sound_options_default();
    viewer *desk = NULL;
    assert_works((desk = viewer_open(&(source_options){.name = source}, device,
                                     live_sound_open(&options, false), false, &error)));
    return desk;
}

static inline viewer *desk_open(void) {
    return desk_open_on(VILLAGE, NULL);
}

static inline void desk_close(viewer *desk) {
    live_sound_close(desk->sound);
    viewer_close(desk);
}

static inline void point_at(viewer *desk, float x, float z) {
    pointer_move(desk, camera_to_screen(&desk->view, (map_point){x, z}), true);
    viewer_settle(desk);
}

static inline void drag(viewer *desk, float x, float z, float to_x, float to_z) {
    point_at(desk, x, z);
    pointer_press(desk, true);
    point_at(desk, (x + to_x) / 2, (z + to_z) / 2);
    point_at(desk, to_x, to_z);
    pointer_release(desk);
    viewer_settle(desk);
}

static inline void click(viewer *desk, float x, float z) {
    drag(desk, x, z, x, z);
}

static inline void press(viewer *desk, int key) {
    viewer_press_key(desk, key);
    viewer_settle(desk);
}

static inline void paint_something(viewer *desk) {
    press(desk, 'b');
    click(desk, 600, -100);
}

static inline size_t emitter_count(const viewer *desk) {
    return city_scene(desk->doc.town)->emitters.count;
}

static inline bool is_unsaved(const viewer *desk) {
    return history_is_unsaved(&desk->doc.edits);
}

#endif
