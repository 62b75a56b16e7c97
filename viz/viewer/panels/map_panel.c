/* What the map shows: the view, the channel and the layers. */
#include "viewer/panels/panels.h"

#include "viewer/panels/tuning_sliders.h"

#define CONTROL 28.0f

static void draw_view_choices(screen *display, box *rest) {
    static const char *const views[VIEW_COUNT] = {"Cells", "Far", "Near", "Reach"};
    ui *gui = &display->gui;
    viewer *state = display->viewer;
    box heading = ui_heading(gui, rest, "VIEW");
    if (state->style.view == VIEW_FAR || state->style.view == VIEW_NEAR) {
        box smooth = cut_right(&heading, text_width(&gui->pen, FONT_BODY, "Smooth") + 22);
        state->style.smooth ^= ui_checkbox(gui, smooth, "Smooth", state->style.smooth);
        ui_hint(gui, smooth, "Removes the jump at cell edges, and fades out at the border");
    }
    cut_top(rest, 3);
    box row = cut_top(rest, CONTROL);
    int clicked = ui_segments(gui, row, views, VIEW_COUNT, (int)state->style.view);
    if (clicked >= 0) {
        viewer_show_view(state, (map_view)clicked);
    }
    ui_hint(gui, row,
            "The raw cells; the 5×5 window, far or near; or all that is heard within a reach");
    if (state->style.view == VIEW_REACH) {
        cut_top(rest, 4);
        draw_sampling_slider(display, cut_top(rest, SLIDER_ROW), TUNING_REACH);
    }
}

static void draw_sweep_choices(screen *display, box *rest) {
    static const char *const fields[] = {"Preview", "Last swept"};
    ui *gui = &display->gui;
    viewer *state = display->viewer;
    cut_top(rest, 6);
    box row = cut_top(rest, CONTROL);
    int clicked = ui_segments(gui, row, fields, 2, state->show_swept);
    if (clicked >= 0) {
        viewer_show_swept(state, clicked == 1);
    }
    ui_hint(gui, row,
            "A preview is what a sweep would give now; it never changes the level or a save");

    amb_field_info info = {0};
    amb_field_get_info(city_field(state->doc.city), &info, sizeof info);
    uint64_t frames = city_frames_to_sweep(state->doc.city);
    cut_top(rest, 4);
    row = cut_top(rest, 18);
    draw_text(&gui->pen, cut_left(&row, 72), TEXT_SMALL, "Next sweep");
    draw_textf(&gui->pen, cut_right(&row, 36), painted(TEXT_NUMBER, COLOR_MUTED), "%.0f s",
               ceil((double)frames / viewer_speeds[state->speed]));
    ui_bar(gui, box_inset(row, 0, 7), 1 - (float)frames / (float)info.sweep_interval, COLOR_FAINT);
}

static void draw_layers(screen *display, box *rest) {
    static const char *const hints[LAYER_COUNT] = {
        [LAYER_GRID] = "The edges of the cells",
        [LAYER_ROADS] = "Roads, drawn more strongly with more traffic",
        [LAYER_EMITTERS] = "What deposits into the field; a larger dot deposits more",
        [LAYER_LIGHTS] = "Traffic lights, and their queues in dark red. Zoom in to see them",
        [LAYER_SERVICES] = "Fire, police and medical stations, their vehicles and their routes",
        [LAYER_REQUESTS] = "Open incidents. A white ring is what is left of a cooldown",
        [LAYER_LABELS] = "The names of districts and stations",
        [LAYER_LEGEND] = "The legend and the scale bar",
        [LAYER_RELIEF] = "The terrain, shaded as if lit from the north-west",
        [LAYER_BACKDROP] = "The level's own picture"};
    ui *gui = &display->gui;
    ui_heading(gui, rest, "LAYERS");
    box row = {0};
    map_content map = viewer_map_content(display->viewer);
    for (int i = 0, listed = 0; i < LAYER_COUNT; i++) {
        command toggle = (command)(COMMAND_LAYER + i);
        if (!map_has_layer(&map, (map_layer)i) || !command_suits_source(display->viewer, toggle)) {
            continue;
        }
        row = listed++ % 2 == 0 ? cut_top(rest, 22) : row;
        box half = cut_left(&row, rest->width / 2);
        if (ui_checkbox(gui, half, commands[toggle].name,
                        style_shows(&display->viewer->style, (map_layer)i))) {
            command_run(display->viewer, toggle);
        }
        ui_hint(gui, half, hints[i]);
    }
}

void draw_map_panel(screen *display, box *rest) {
    draw_view_choices(display, rest);
    if (display->viewer->game == NULL) {
        draw_sweep_choices(display, rest);
    }
    ui_rule(&display->gui, rest);
    draw_channel_list(display, rest);
    ui_rule(&display->gui, rest);
    draw_layers(display, rest);
}
