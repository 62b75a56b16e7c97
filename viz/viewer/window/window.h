/* The viewer in an SDL window. */
#ifndef AMBIENCE_VIZ_WINDOW_H
#define AMBIENCE_VIZ_WINDOW_H

#include "viewer/panels/panels.h"
#include "viewer/window/video.h"

typedef struct window {
    video output;
    painter pen;
    screen screen;
    ui_input input;
    bool key_was_used; /* as a command, so the text that the same press makes is dropped */
    int deferred_key;  /* to press once the next frame is drawn; or 0 */
    char title[160];

    int pending_redraws; /* a control may change what its frame has already drawn */
    double last_tick;    /* seconds */
    double next_frame;   /* when it is due, while things move */
} window;

/* The size is in points; 0 is the default, as far as the screen has room. A `zoom` of 0 is chosen
 * from the screen's density. */
bool window_open(window *win, int width, int height, float zoom, problem *error);
void window_close(window *win);

/* Waits for input or for the next frame, at most a quarter of a second, and draws if need be. */
bool window_update(window *win, viewer *state, problem *error);

/* Whether it has nothing more to draw until something happens. */
bool window_is_idle(const window *win, const viewer *state);

/* What the window last showed. */
bool window_save_picture(const window *win, const viewer *state, const char *path, problem *error);

/* Hands an event to the viewer or to the mouse's state. Returns whether a frame must be drawn
 * before the next event, so that the two are not taken as one. */
bool window_take_event(window *win, viewer *state, const SDL_Event *event);

#endif
