/* The cards that float over the map: the tools, their settings, and zoom. */
#include "viewer/panels/panels.h"

#include "viewer/pointer.h"

#define BUTTON 30.0f
#define PADDING 3.0f
#define TOOLS_WIDTH ((TOOL_COUNT + 2) * BUTTON + 9 + 2 * PADDING)
#define ROW 26.0f

static void draw_tools(screen *display, box card) {
    static const icon pictures[TOOL_COUNT] = {ICON_PROBE, ICON_BRUSH, ICON_ERASER, ICON_MOVE,
                                              ICON_ALERT};
    box rest = ui_card(&display->gui, card, PADDING);
    for (int i = 0; i < TOOL_COUNT; i++) {
        command_button(display, cut_left(&rest, BUTTON), (command)(COMMAND_TOOL + i), pictures[i],
                       display->viewer->tools.chosen == (tool)i);
    }
    canvas_fill(&display->gui.pen.target, box_around(box_center(cut_left(&rest, 9)), 1, 18),
                COLOR_RAISED);
    command_button(display, cut_left(&rest, BUTTON), COMMAND_UNDO, ICON_UNDO, false);
    command_button(display, cut_left(&rest, BUTTON), COMMAND_REDO, ICON_REDO, false);
}

static void draw_brush_settings(screen *display, box card) {
    ui *gui = &display->gui;
    tool_settings *tools = &display->viewer->tools;
    card.height = 3 * ROW + 20;
    box rest = ui_card(gui, card, 8);
    box picker = cut_top(&rest, ROW);
    cut_top(&rest, 4);
    ui_response mouse = ui_interact(gui, picker, "Brush channel");
    draw_rounded(&gui->pen.target, picker, CONTROL_RADIUS,
                 mouse.hovered ? COLOR_RAISED : COLOR_HOVER);
    display->channel_menu_open |= mouse.clicked;
    display->channel_menu_owner = picker;
    point arrow = box_center(cut_right(&picker, 24));
    draw_polygon(
        &gui->pen.target,
        (point[]){{arrow.x - 4, arrow.y - 2}, {arrow.x + 4, arrow.y - 2}, {arrow.x, arrow.y + 3}},
        3, COLOR_MUTED);
    cut_left(&picker, 8);
    draw_channel_name(display, picker, tools->channel, TEXT_BODY);

    rest = box_inset(rest, 2, 0);
    float span = logf(MAX_BRUSH_CELLS / MIN_BRUSH_CELLS);
    float size = logf(tools->radius / MIN_BRUSH_CELLS) / span;
    if (ui_slider_row(gui, cut_top(&rest, ROW), "Radius", &size,
                      distance_label(brush_radius(display->viewer)).text)) {
        tools->radius = MIN_BRUSH_CELLS * expf(size * span);
    }
    box last = cut_top(&rest, ROW);
    if (tools->chosen == TOOL_ERASE) {
        tools->erase_all ^= ui_checkbox(gui, last, "Every channel", tools->erase_all);
        return;
    }
    float strength = tools->strength / 2;
    color_range range = display->viewer->style.ranges[tools->channel];
    if (ui_slider_row(gui, last, "Amount", &strength,
                      amount_label(tools->strength * (range.high - range.low), 3).text)) {
        tools->strength = greater(roundf(strength * 40) / 20, 0.05f);
    }
    ui_hint(gui, last, "What one stroke adds to each cell that it covers");
}

static void draw_incident_settings(screen *display, box card) {
    static const char *const kinds[SERVICE_COUNT] = {
        [SERVICE_FIRE] = "Fire", [SERVICE_POLICE] = "Crime", [SERVICE_MEDICAL] = "Medical"};
    ui *gui = &display->gui;
    tool_settings *tools = &display->viewer->tools;
    card.height = 2 * ROW + 20;
    box rest = ui_card(gui, card, 8);
    int clicked =
        ui_segments(gui, cut_top(&rest, ROW + 2), kinds, SERVICE_COUNT, (int)tools->incident_kind);
    tools->incident_kind = clicked >= 0 ? (service)clicked : tools->incident_kind;
    cut_top(&rest, 4);
    tools->major ^=
        ui_checkbox(gui, box_inset(rest, 2, 0), "Major: interrupts the radio", tools->major);
}

void draw_map_controls(screen *display, box place) {
    box room = box_inset(place, MARGIN, MARGIN);
    float height = BUTTON + 2 * PADDING;
    box zoom =
        ui_card(&display->gui,
                (box){box_right(room) - height, room.y, height, 3 * BUTTON + 2 * PADDING}, PADDING);
    command_button(display, cut_top(&zoom, BUTTON), COMMAND_ZOOM_IN, ICON_PLUS, false);
    command_button(display, cut_top(&zoom, BUTTON), COMMAND_ZOOM_OUT, ICON_MINUS, false);
    command_button(display, cut_top(&zoom, BUTTON), COMMAND_FIT, ICON_FIT, false);

    draw_tools(display, (box){room.x, room.y, TOOLS_WIDTH, height});
    box settings = {room.x, room.y + height + 6, TOOLS_WIDTH, 0};
    tool chosen = display->viewer->tools.chosen;
    if (chosen == TOOL_PAINT || chosen == TOOL_ERASE) {
        draw_brush_settings(display, settings);
        return;
    }
    display->channel_menu_open = false;
    if (chosen == TOOL_INCIDENT) {
        draw_incident_settings(display, settings);
    }
}

/* It takes the whole window's mouse, so that a click anywhere else only closes it. */
void draw_channel_menu(screen *display) {
    ui *gui = &display->gui;
    viewer *state = display->viewer;
    if (!display->channel_menu_open) {
        return;
    }
    uint32_t count = viewer_map(state)->channel_count;
    box owner = display->channel_menu_owner;
    box menu = {owner.x, box_bottom(owner) + 2, owner.width, (float)count * 20 + 20};
    menu.height = lesser(menu.height, box_bottom(display->map_place) - menu.y - MARGIN);
    box window = canvas_bounds(&gui->pen.target);
    ui_layer(gui, window);
    draw_rounded(&gui->pen.target, menu, CARD_RADIUS, COLOR_PANEL);
    draw_card(&gui->pen.target, menu);
    if (gui->input.main.pressed && !ui_is_hovered(gui, menu)) {
        display->channel_menu_open = false;
    }
    box rest = ui_scroll_begin(gui, &display->menu_scroll, menu, 10);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t channel = state->style.order[i];
        box row = cut_top(&rest, 20);
        if (ui_row(gui, row, viewer_map(state)->channels[channel],
                   channel == state->tools.channel)) {
            state->tools.channel = channel;
            viewer_show_channel(state,
                                style_is_composite(&state->style) ? AMB_ALL_CHANNELS : channel);
            display->channel_menu_open = false;
        }
        draw_channel_name(display, row, channel, TEXT_BODY);
    }
    ui_scroll_end(gui, &display->menu_scroll, rest, 10);
}
