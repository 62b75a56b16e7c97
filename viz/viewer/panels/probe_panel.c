/* What is heard at the probe, and why. */
#include "viewer/panels/panels.h"

#include "base/text.h"
#include "city/watch.h"

#define SLIDER_ROW 22.0f
#define CHANNEL_ROW 17.0f
#define CELL_WIDTH 28.0f
#define CELL_HEIGHT 20.0f
#define MIN_PLOT_HEIGHT 96.0f

/* The height slider's scale is logarithmic from this many cells, up to twice the map. */
#define LOWEST_HEIGHT 0.02f
/* The cap's slider covers so many powers of ten, and ends in no cap. */
#define CAP_DECADES 4.0f

static void draw_shares(screen *display, box place) {
    const painter *pen = &display->gui.pen;
    const amb_window *window = &display->viewer->probe.window;
    for (int i = 0; i < AMB_WINDOW_CELLS; i++) {
        int rows_down = AMB_WINDOW_SIDE - 1 - i / AMB_WINDOW_SIDE;
        box cell = {place.x + CELL_WIDTH * (float)(i % AMB_WINDOW_SIDE),
                    place.y + CELL_HEIGHT * (float)rows_down, CELL_WIDTH - 1, CELL_HEIGHT - 1};
        float share = window->shares[i];
        if (window->cells[i] < 0) {
            draw_border(&pen->target, cell, 2, COLOR_HOVER);
            continue;
        }
        float strength = lesser(sqrtf(share) * 1.7f, 1);
        draw_rounded(&pen->target, cell, 2,
                     color_mix(COLOR_WELL, COLOR_ACCENT, (uint32_t)(10 + strength * 240)));
        color ink = strength > 0.62f ? COLOR_VOID : share >= 0.01f ? COLOR_TEXT : COLOR_MUTED;
        text_style style = aligned(painted(TEXT_SMALL, ink), ALIGN_CENTER);
        draw_textf(pen, cell, style, share >= 0.0995f || share < 0.0005f ? "%.0f" : "%.1f",
                   (double)share * 100);
    }
    ui_hint(&display->gui, place, "Each cell's share of the weight in the 5×5 window, in percent");
}

static void draw_place(screen *display, box rest) {
    ui *gui = &display->gui;
    viewer *state = display->viewer;
    const probe *sample = &state->probe;
    if (ui_button(gui, cut_bottom(&rest, 24), sample->pinned ? "Unpin" : "Pin here", PLAIN)) {
        command_run(state, COMMAND_PIN);
    }
    char name[4 * PLACE_NAME_BYTES];
    text_escape(name, sizeof name, city_place_name(state->doc.city, sample->place));
    bool on_map = region_holds(region_of_map(viewer_map(state)), sample->place);
    draw_text(&gui->pen, cut_top(&rest, 18), TEXT_STRONG,
              on_map ? name_label(name).text : "Beyond the map");
    cut_top(&rest, 4);
    ui_property(gui, &rest, "x", "%.7g m", (double)sample->place.x);
    ui_property(gui, &rest, "z", "%.7g m", (double)sample->place.z);
    if (on_map) {
        ui_property(gui, &rest, "Cell", "%d, %d", sample->window.column, sample->window.row);
    }
}

static float greatest_range(const viewer *state) {
    float greatest = 0;
    for (uint32_t i = 0; i < viewer_map(state)->channel_count; i++) {
        color_range range = state->style.ranges[i];
        if (style_has_channel(&state->style, i) && range.fitted) {
            greatest = greater(greatest, range.high);
        }
    }
    return greatest > 0 ? greatest : 1;
}

/* Each setting is rounded to what is shown, so that the same flags repeat a sample. */
static void draw_settings(screen *display, box *rest) {
    ui *gui = &display->gui;
    map_style *style = &display->viewer->style;
    const field_settings *map = viewer_map(display->viewer);

    float lowest = LOWEST_HEIGHT * map_cell_size(map);
    float span = log1pf(2 * map->map_size / lowest);
    float position = log1pf(greater(style->height, 0) / lowest) / span;
    box row = cut_top(rest, SLIDER_ROW);
    if (ui_slider_row(gui, row, "Height", &position, distance_label(style->height).text)) {
        style->height = round_to_digits(lowest * expm1f(position * span), 2);
    }
    ui_hint(gui, row, "The listener's height above the ground, for the probe and the map");

    float width = AMB_MAX_NEAR_WEIGHT - AMB_MIN_NEAR_WEIGHT;
    position = sqrtf((style->near_weight - AMB_MIN_NEAR_WEIGHT) / width);
    row = cut_top(rest, SLIDER_ROW);
    if (ui_slider_row(gui, row, "Near weight", &position,
                      amount_label(style->near_weight, 3).text)) {
        style->near_weight = roundf((AMB_MIN_NEAR_WEIGHT + position * position * width) * 10) / 10;
        style->view = VIEW_NEAR;
    }
    ui_hint(gui, row, "How steeply near sampling falls with distance. Moving it shows that view");

    float top = 4 * greatest_range(display->viewer);
    bool capped = !isinf(style->max_per_cell);
    position = capped ? 1 + log10f(greater(style->max_per_cell / top, 1e-9f)) / CAP_DECADES : 1;
    row = cut_top(rest, SLIDER_ROW);
    if (ui_slider_row(gui, row, "Max per cell", &position,
                      capped ? amount_label(style->max_per_cell, 3).text : "none")) {
        style->max_per_cell =
            position > 0.98f ? INFINITY
                             : round_to_digits(top * powf(10, (position - 1) * CAP_DECADES), 2);
    }
    ui_hint(gui, row, "A cap on each cell's value before the mean");
}

static void draw_values(screen *display, box *rest) {
    ui *gui = &display->gui;
    viewer *state = display->viewer;
    map_style sampled = state->style;
    sampled.view = probe_view(&sampled);
    box heading = ui_heading(gui, rest, "HEARD HERE");
    draw_text(&gui->pen, heading, aligned(TEXT_SMALL, ALIGN_RIGHT), style_caption(&sampled).text);
    for (uint32_t i = 0; i < viewer_map(state)->channel_count; i++) {
        uint32_t channel = sampled.order[i];
        float value = state->probe.values[channel];
        box row = cut_top(rest, CHANNEL_ROW);
        if (ui_row(gui, row, "Value", sampled.channel == channel)) {
            viewer_show_channel(state, sampled.channel == channel ? AMB_ALL_CHANNELS : channel);
        }
        ui_hint(gui, row, "A full bar is the top of the channel's colour range. Click to map it");
        color ink = value != 0 ? COLOR_TEXT : COLOR_FAINT;
        draw_disc(&gui->pen.target, (point){cut_left(&row, 11).x + 3, box_center(row).y}, 3,
                  sampled.colors[channel]);
        draw_text(&gui->pen, cut_left(&row, 118), painted(TEXT_SMALL, ink),
                  name_label(viewer_map(state)->channels[channel]).text);
        draw_text(&gui->pen, cut_right(&row, 60), painted(TEXT_NUMBER, ink),
                  amount_label(value, fabsf(value) < 0.01f ? 3 : 4).text);
        color_range range = sampled.ranges[channel];
        ui_bar(gui, box_inset(row, 0, 5), value / (value < 0 ? range.low : range.high),
               sampled.colors[channel]);
    }
}

void draw_probe_panel(screen *display, box *rest) {
    rest->y -= 5;
    box heading = ui_heading(&display->gui, rest, "WEIGHT, %");
    box top = cut_top(rest, AMB_WINDOW_SIDE * CELL_HEIGHT - 1);
    draw_shares(display, cut_left(&top, AMB_WINDOW_SIDE * CELL_WIDTH));
    cut_left(&top, 11);
    draw_place(display, (box){top.x, heading.y, top.width, box_bottom(top) - heading.y});
    cut_top(rest, 8);
    draw_settings(display, rest);
    rest->y -= 3;
    ui_rule(&display->gui, rest);
    draw_values(display, rest);
    ui_rule(&display->gui, rest);
    float spare = box_bottom(display->map_place) - MARGIN - rest->y -
                  display->panel_scrolls[PANEL_PROBE].offset;
    draw_probe_plot(display, cut_top(rest, clamped(spare, MIN_PLOT_HEIGHT, 240)));
}
