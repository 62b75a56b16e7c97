/* Draws the whole window from a viewer, and hands the mouse to it. */
#ifndef AMBIENCE_VIZ_SCREEN_H
#define AMBIENCE_VIZ_SCREEN_H

#include "map/ground_cache.h"
#include "viewer/commands.h"
#include "viewer/ui/widgets.h"

enum { LEAST_WINDOW_WIDTH = 640, LEAST_WINDOW_HEIGHT = 480, TIMED_FRAMES = 128 };

typedef struct frame_times {
    float seconds[TIMED_FRAMES]; /* a ring */
    uint64_t count;
} frame_times;

/* All zero is ready. */
typedef struct screen {
    ui gui;
    viewer *state;
    bool has_sidebar; /* the map's controls are beside it, and not among the panels */
    box map_place;
    box legend_place; /* within the map */

    ground_cache ground;
    uint64_t drawn_city;
    uint64_t drawn_field;
    camera drawn_view;
    bool ground_failed;

    scroller panel_scrolls[PANEL_COUNT];
    scroller dialog_scroll;
    scroller menu_scroll;
    bool channel_menu_open;
    box channel_menu_owner;
    uint32_t opened_segment; /* of the radio, plus one */

    frame_times frames;
    double busy_since;
} screen;

void screen_draw(screen *display, viewer *state, painter pen, const ui_input *input);

/* Whether drawing again would sharpen nothing. */
bool screen_is_sharp(const screen *display);

void screen_count_frame(screen *display, double seconds);
void screen_free(screen *display);

#endif
