/* All that the viewer knows, with no window and no drawing. commands.h, pointer.h and files.h act
 * on it, and the panels show it. */
#ifndef AMBIENCE_VIZ_VIEWER_H
#define AMBIENCE_VIZ_VIEWER_H

#include "audio/live_sound.h"
#include "city/radio/broadcast.h"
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

/* What waits for the user to say what becomes of unsaved work. */
typedef enum intent { INTENT_NONE, INTENT_OPEN, INTENT_RELOAD, INTENT_QUIT } intent;

typedef enum gesture {
    GESTURE_NONE,
    GESTURE_CLICK, /* until it has gone far enough to be a pan */
    GESTURE_PAN,
    GESTURE_PIN,
    GESTURE_STROKE,
    GESTURE_EMITTER
} gesture;

enum { SPEED_COUNT = 4 };

/* Frames a second. */
extern const double viewer_speeds[SPEED_COUNT];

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
    gesture doing;
    point pressed_at;
    map_point pressed_center;
    stroke_path path;
    uint32_t held_emitter;
} pointer_state;

typedef struct file_state {
    source_options flags; /* from the command line */
    chooser dialog;
    char *path_to_replace;
    char *tuning_path;
    intent pending;
    char *pending_source;
    bool edits_waived;
    bool tuning_waived;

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
    accelerator kernels;
    live_sound *sound;
    notices notes;
    bool echo_notes; /* to standard error */

    camera view;
    bool fitted; /* the camera goes on fitting this region as the window changes size */
    map_region fitted_region;
    map_look look;
    bool show_swept;
    uint64_t city_version;  /* rises when another city is opened */
    uint64_t field_version; /* rises when the shown field or the emitters change */
    bool edited;            /* since the last refresh */

    bool paused;
    int speed;
    double owed_frames;
    double preview_seconds; /* until it is due again */
    uint64_t preview_frame;
    double watch_seconds;
    double idle_seconds;

    headline emergency;
    double emergency_seconds; /* for which its banner is still up */
    uint64_t emergencies;

    probe spot;
    float listener[3];
    tool_settings tools;
    pointer_state pointer;
    panel shown_panel;
    dialog asking;
    bool wants_screenshot;
    bool finished;
} viewer;

/* Loads the source. It keeps `device`, which may be NULL, and `sound`. Until it is closed it shows
 * the calling thread's notes, and with `echo_notes` prints them too. */
viewer *viewer_open(const source_options *source, amb_device *device, live_sound *sound,
                    bool echo_notes, problem *error);

/* Close the sound first, since that reads the viewer's field. Accepts NULL. */
void viewer_close(viewer *state);

/* Takes over a loaded document, or leaves it to the caller on failure. A `reload` keeps the view
 * and the tuning. */
bool viewer_adopt(viewer *state, document *doc, bool reload, problem *error);

/* Lets `seconds` of real time pass. Returns whether there is anything new to show. */
bool viewer_advance(viewer *state, double seconds);

/* Runs frames at once, paused or not. */
void viewer_step(viewer *state, uint64_t frames);

/* Brings the field, the probe and the listener up to date with edits and with the view. */
void viewer_settle(viewer *state);

/* Whether the next frame will differ from this one even if nobody touches anything. */
bool viewer_is_moving(const viewer *state);

/* Whether a city is loading or a kernel is being built. */
bool viewer_is_waiting(const viewer *state);

void viewer_resize(viewer *state, float width, float height);
void viewer_fit(viewer *state, map_region region);
void viewer_look_at(viewer *state, map_point place);
void viewer_show_swept(viewer *state, bool swept);

/* Also makes it the brush's, unless it is AMB_ALL_CHANNELS. */
void viewer_show_channel(viewer *state, uint32_t channel);

/* The preview, or the field as last swept. */
const amb_field *viewer_field(const viewer *state);

static inline const field_settings *viewer_map(const viewer *state) {
    return &city_scene(state->doc.town)->field;
}

/* A note for standard error alone. */
void viewer_echo(viewer *state, note_level level, const char *text);

/* Shows the problem unless the call `worked`, and returns `worked`. */
bool viewer_check(bool worked, const problem *error);

#endif
