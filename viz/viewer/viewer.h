/* The viewer's state, with no window and no drawing. The modules that include this header change
 * it, and the panels show it. */
#ifndef AMBIENCE_VIZ_VIEWER_H
#define AMBIENCE_VIZ_VIEWER_H

#include "audio/live_sound.h"
#include "city/watch.h"
#include "map/camera.h"
#include "viewer/accelerator.h"
#include "viewer/brush.h"
#include "viewer/chooser.h"
#include "viewer/document.h"
#include "viewer/notices.h"
#include "viewer/probe.h"

typedef enum tool { TOOL_PROBE, TOOL_PAINT, TOOL_ERASE, TOOL_MOVE, TOOL_INCIDENT, TOOL_COUNT } tool;

typedef enum panel {
    PANEL_MAP,
    PANEL_PROBE,
    PANEL_RADIO,
    PANEL_REQUESTS,
    PANEL_MIXER,
    PANEL_DEVICE,
    PANEL_COUNT
} panel;

typedef enum dialog {
    DIALOG_NONE,
    DIALOG_HELP,
    DIALOG_FILE,
    DIALOG_REPLACE,
    DIALOG_UNSAVED_EDITS,
    DIALOG_UNSAVED_TUNING
} dialog;

/* An action that waits until the user has saved or discarded unsaved work. */
typedef enum pending_action {
    PENDING_NONE,
    PENDING_OPEN,
    PENDING_RELOAD,
    PENDING_QUIT
} pending_action;

typedef enum gesture {
    GESTURE_NONE,
    GESTURE_CLICK, /* until it has gone far enough to be a pan */
    GESTURE_PAN,
    GESTURE_PIN,
    GESTURE_STROKE,
    GESTURE_EMITTER
} gesture;

typedef struct tool_settings {
    tool chosen;
    uint32_t channel;
    float radius;   /* cells */
    float strength; /* of the channel's colour range */
    bool erase_all;
    service incident_kind;
    bool major;
} tool_settings;

typedef struct pointer_state {
    point at; /* in the map's view */
    bool over_map;
    gesture gesture;
    point pressed_at;
    map_point pressed_center;
    stroke_path path;
    uint32_t held_emitter;
} pointer_state;

typedef struct file_state {
    source_options flags; /* from the command line */
    chooser chooser;
    char *path_to_replace;
    char *tuning_path;
    pending_action pending;
    char *pending_source;
    bool edits_discarded;
    bool tuning_discarded;

    background job;
    bool reloading;
    source_options loading;
    char *loading_source;
    document loaded;
    bool load_worked;
    problem load_error;
    notices load_notes;
} file_state;

typedef struct viewer {
    document doc;
    file_state files;
    accelerator accelerator;
    live_sound *sound;
    notices notes;
    bool echo_notes; /* to standard error */

    camera view;
    bool fitted; /* the camera goes on fitting this region as the window changes size */
    map_region fitted_region;
    map_style style;
    bool show_swept;
    uint64_t city_version;  /* rises when another city is opened */
    uint64_t field_version; /* rises when the shown field or the emitters change */
    bool edited;            /* since the last refresh */

    bool paused;
    int speed;
    double pending_frames;
    double preview_seconds; /* until the next preview */
    uint64_t preview_frame;
    double watch_seconds;
    double idle_seconds;

    headline emergency;
    double emergency_seconds; /* until its banner is hidden */
    uint64_t emergencies;

    probe probe;
    float listener[3];
    tool_settings tools;
    pointer_state pointer;
    panel shown_panel;
    dialog dialog;
    bool wants_screenshot;
    bool finished;
} viewer;

/* Loads the source. `device` (which may be NULL) and `sound` must outlive the viewer. The calling
 * thread's notes appear in the window, and with `echo_notes` on standard error too. */
viewer *viewer_open(const source_options *source, amb_device *device, live_sound *sound,
                    bool echo_notes, problem *error);

/* Close the sound first, since that reads the viewer's field. Accepts NULL. */
void viewer_close(viewer *state);

/* Takes over a loaded document, or leaves it to the caller on failure. A `reload` keeps the view
 * and the tuning. */
bool viewer_adopt(viewer *state, document *doc, bool reload, problem *error);

/* Brings the field, the probe and the listener up to date with edits and with the view. */
void viewer_refresh(viewer *state);
void viewer_update_preview(viewer *state);

/* Ends the mouse's drag or click without completing it, and closes the undo step. */
void viewer_end_gesture(viewer *state);

void viewer_resize(viewer *state, float width, float height);
void viewer_fit(viewer *state, map_region region);
void viewer_look_at(viewer *state, map_point place);
void viewer_show_swept(viewer *state, bool swept);

/* Also makes it the brush's, unless it is AMB_ALL_CHANNELS. */
void viewer_show_channel(viewer *state, uint32_t channel);

/* The preview, or the field as last swept. */
static inline const amb_field *viewer_field(const viewer *state) {
    return state->show_swept ? city_field(state->doc.city) : state->doc.preview;
}

static inline bool viewer_preview_is_stale(const viewer *state) {
    return !state->show_swept && state->preview_frame != city_frame(state->doc.city);
}

static inline const field_settings *viewer_map(const viewer *state) {
    return &city_scene(state->doc.city)->field;
}

/* A note for standard error alone. */
void viewer_echo(viewer *state, note_level level, const char *text);

/* Shows the problem unless the call `worked`, and returns `worked`. */
static inline bool viewer_check(bool worked, const problem *error) {
    if (!worked) {
        note(NOTE_ERROR, "%s", error->text);
    }
    return worked;
}

#endif
