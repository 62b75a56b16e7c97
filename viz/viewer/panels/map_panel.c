/* What the map shows: the view, the channel and the layers. */
#include "viewer/panels/panels.h"

#define CONTROL 28.0f
#define CHANNEL_ROW 20.0f

static void draw_view_choices(screen *display, box *rest) {
    static const char *const views[VIEW_COUNT] = {"Cells", "Far", "Near"};
    static const char *const fields[] = {"Preview", "Last swept"};
    ui *gui = &display->gui;
    viewer *state = display->viewer;
    box heading = ui_heading(gui, rest, "VIEW");
    if (state->style.view != VIEW_CELLS) {
        box smooth = cut_right(&heading, text_width(&gui->pen, FONT_BODY, "Smooth") + 22);
        state->style.smooth ^= ui_checkbox(gui, smooth, "Smooth", state->style.smooth);
        ui_hint(gui, smooth, "Removes the jump at cell edges, and fades out at the border");
    }
    cut_top(rest, 3);
    box row = cut_top(rest, CONTROL);
    int clicked = ui_segments(gui, row, views, VIEW_COUNT, (int)state->style.view);
    state->style.view = clicked >= 0 ? (map_view)clicked : state->style.view;
    ui_hint(gui, row,
            "The raw cells, or the field as far or near sampling gives it at every pixel");
    cut_top(rest, 6);
    row = cut_top(rest, CONTROL);
    clicked = ui_segments(gui, row, fields, 2, state->show_swept);
    if (clicked >= 0) {
        viewer_show_swept(state, clicked == 1);
    }
    ui_hint(gui, row, "A preview is what a sweep would give now; the city and saves never use it");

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

static void draw_channels(screen *display, box *rest) {
    ui *gui = &display->gui;
    viewer *state = display->viewer;
    const map_style *style = &state->style;
    const field_settings *map = viewer_map(state);
    box heading = ui_heading(gui, rest, "CHANNELS");
    draw_text(&gui->pen, heading, aligned(TEXT_HEADING, ALIGN_RIGHT), "FULL COLOUR AT");

    box row = cut_top(rest, CHANNEL_ROW + 2);
    box refit = cut_right(&row, 40);
    row.width -= 8;
    if (ui_row(gui, row, "All channels", style_is_composite(style))) {
        viewer_show_channel(state, AMB_ALL_CHANNELS);
    }
    box mosaic = box_around((point){cut_left(&row, 17).x + 5, box_center(row).y}, 10, 10);
    for (uint32_t i = 0; i < 4; i++) {
        box tile = {mosaic.x + (i & 1 ? 5.0f : 0), mosaic.y + (i & 2 ? 5.0f : 0), 5, 5};
        draw_rounded(&gui->pen.target, tile, 1,
                     style->colors[style->order[i * map->channel_count / 4]]);
    }
    draw_text(&gui->pen, row, TEXT_BODY, "All channels");
    if (ui_button(gui, refit, "Refit", PLAIN)) {
        command_run(state, COMMAND_FIT_RANGES);
    }
    ui_hint(gui, refit,
            "Fits each colour range to the 95th percentile of the cells as they are now");
    cut_top(rest, 3);

    for (uint32_t i = 0; i < map->channel_count; i++) {
        uint32_t channel = style->order[i];
        color_range range = style->ranges[channel];
        row = cut_top(rest, CHANNEL_ROW);
        label name = name_label(map->channels[channel]);
        if (ui_row(gui, row, name.text, style->channel == channel)) {
            viewer_show_channel(state, style->channel == channel ? AMB_ALL_CHANNELS : channel);
        }
        row.width -= 4 + draw_text(&gui->pen, row, aligned(TEXT_SMALL, ALIGN_RIGHT),
                                   range.fitted ? amount_label(range.high, 3).text : "empty");
        draw_channel_name(display, row, channel,
                          range.fitted && style_has_channel(style, channel) ? TEXT_BODY
                                                                            : TEXT_MUTED);
    }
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
        [LAYER_LEGEND] = "The legend and the scale bar"};
    ui *gui = &display->gui;
    ui_heading(gui, rest, "LAYERS");
    box row = {0};
    for (int i = 0; i < LAYER_COUNT; i++) {
        row = i % 2 == 0 ? cut_top(rest, 22) : row;
        box half = cut_left(&row, rest->width / 2);
        command toggle = (command)(COMMAND_LAYER + i);
        if (ui_checkbox(gui, half, commands[toggle].name,
                        style_shows(&display->viewer->style, (map_layer)i))) {
            command_run(display->viewer, toggle);
        }
        ui_hint(gui, half, hints[i]);
    }
}

void draw_map_panel(screen *display, box *rest) {
    draw_view_choices(display, rest);
    ui_rule(&display->gui, rest);
    draw_channels(display, rest);
    ui_rule(&display->gui, rest);
    draw_layers(display, rest);
}
