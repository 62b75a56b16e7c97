#include "viewer/panels/panels.h"

#include "viewer/edit.h"

#define TOP_BAR_HEIGHT 44.0f
#define STATUS_BAR_HEIGHT 24.0f
#define SIDEBAR_WIDTH 236.0f
#define PANEL_WIDTH 312.0f
#define TABS_HEIGHT 36.0f
#define NARROWEST_WITH_SIDEBAR 1100.0f

static void draw_panel(screen *display, box place, panel which) {
    static void (*const panels[PANEL_COUNT])(screen *, box *) = {
        draw_map_panel,      draw_probe_panel, draw_radio_panel,
        draw_requests_panel, draw_mixer_panel, draw_device_panel};
    scroller *scroll = &display->panel_scrolls[which];
    box rest = ui_scroll_begin(&display->gui, scroll, place, MARGIN);
    panels[which](display, &rest);
    ui_scroll_end(&display->gui, scroll, rest, MARGIN);
}

static void draw_tabbed_panel(screen *display, box place) {
    static const char *const names[PANEL_COUNT] = {"Map",      "Probe", "Radio",
                                                   "Requests", "Mixer", "Device"};
    viewer *state = display->viewer;
    int first = display->has_sidebar ? PANEL_PROBE : PANEL_MAP;
    if ((int)state->shown_panel < first) {
        state->shown_panel = PANEL_PROBE;
    }
    canvas_fill(&display->gui.pen.target, place, COLOR_PANEL);
    canvas_fill(&display->gui.pen.target, cut_left(&place, 1), COLOR_RULE);
    int clicked = ui_tabs(&display->gui, cut_top(&place, TABS_HEIGHT), names + first,
                          PANEL_COUNT - first, (int)state->shown_panel - first);
    if (clicked >= 0) {
        state->shown_panel = (panel)(first + clicked);
    }
    draw_panel(display, place, state->shown_panel);
}

void screen_draw(screen *display, viewer *state, painter pen, const ui_input *mouse) {
    display->viewer = state;
    ui_begin(&display->gui, pen, mouse);
    box rest = canvas_bounds(&pen.target);
    rest.width = greater(rest.width, MIN_WINDOW_WIDTH);
    rest.height = greater(rest.height, MIN_WINDOW_HEIGHT);
    box top_bar = cut_top(&rest, TOP_BAR_HEIGHT);
    box status_bar = cut_bottom(&rest, STATUS_BAR_HEIGHT);
    display->has_sidebar = rest.width >= NARROWEST_WITH_SIDEBAR;
    box sidebar = cut_left(&rest, display->has_sidebar ? SIDEBAR_WIDTH : 0);
    box panels = cut_right(&rest, PANEL_WIDTH);
    display->map_place = rest;

    draw_map_view(display, rest);
    draw_top_bar(display, top_bar);
    if (display->has_sidebar) {
        canvas_fill(&pen.target, sidebar, COLOR_PANEL);
        canvas_fill(&pen.target, cut_right(&sidebar, 1), COLOR_RULE);
        draw_panel(display, sidebar, PANEL_MAP);
    }
    draw_tabbed_panel(display, panels);
    draw_map_controls(display, rest);
    draw_messages(display, rest);
    draw_brush_menu(display);
    draw_status_bar(display, status_bar);
    draw_dialog(display);
    draw_notices(display, rest);
    ui_end(&display->gui);
    if (!mouse->main.down && state->pointer.gesture == GESTURE_NONE) {
        edit_end_step(state);
    }
}
