/* A viewer for tests, in a scratch folder, on the shipped village unless another source is given.
 */
#ifndef AMBIENCE_TESTS_VIEWER_FIXTURE_H
#define AMBIENCE_TESTS_VIEWER_FIXTURE_H

#include "sim/towns.h"
#include "support/scratch.h"
#include "viewer/advance.h"
#include "viewer/commands.h"
#include "viewer/files_open.h"
#include "viewer/files_save.h"
#include "viewer/pointer.h"

#define VILLAGE PROJECT_ROOT "/assets/village.json"

static inline viewer *open_viewer(const char *source, amb_device *device) {
    static sound_options options;
    options = sound_options_default();
    viewer *app = NULL;
    assert_works((app = viewer_open(&(source_options){.name = source}, device,
                                    live_sound_open(&options, false), false, &error)));
    return app;
}

static inline viewer *open_village(void) {
    return open_viewer(VILLAGE, NULL);
}

static inline void close_viewer(viewer *app) {
    live_sound_close(app->sound);
    viewer_close(app);
}

static inline void point_at(viewer *app, float x, float z) {
    pointer_move(app, camera_to_screen(&app->view, (map_point){x, z}), true);
    viewer_refresh(app);
}

static inline void drag(viewer *app, float x, float z, float to_x, float to_z) {
    point_at(app, x, z);
    pointer_press(app, true);
    point_at(app, (x + to_x) / 2, (z + to_z) / 2);
    point_at(app, to_x, to_z);
    pointer_release(app);
    viewer_refresh(app);
}

static inline void click(viewer *app, float x, float z) {
    drag(app, x, z, x, z);
}

static inline void press(viewer *app, int key) {
    viewer_press_key(app, key);
    viewer_refresh(app);
}

static inline void paint_something(viewer *app) {
    press(app, 'b');
    click(app, 600, -100);
}

static inline size_t emitter_count(const viewer *app) {
    return city_scene(app->doc.city)->emitters.count;
}

static inline bool is_unsaved(const viewer *app) {
    return history_is_unsaved(&app->doc.edits);
}

#endif
