/* The map in the middle of the window. */
#include "viewer/panels/panels.h"

#include "viewer/pointer.h"

/* Seconds of a frame that may go to sharpening the ground. */
#define WHILE_MOVING 0.004
#define WHILE_RUNNING 0.008
#define WHILE_AWAITED 0.035

static void pass_mouse(screen *display, box place) {
    const ui_input *input = &display->gui.input;
    viewer *state = display->state;
    point at = {input->pointer.x - place.x, input->pointer.y - place.y};
    bool over = ui_points_at(&display->gui, place) && !display->gui.holding;
    pointer_move(state, at, over);
    if (over && (input->main.pressed || input->other.pressed)) {
        pointer_press(state, input->main.pressed);
    }
    if (input->main.released || input->other.released) {
        pointer_release(state);
    }
    if (over && input->wheel != 0) {
        pointer_zoom(state, at, input->wheel);
    }
}

/* A change of the city that the user is waiting to see gets more time than one that merely
 * happens. */
static double sharpening_time(const screen *display, bool edited) {
    const viewer *state = display->state;
    const camera *view = &state->view;
    const camera *before = &display->drawn_view;
    if (view->scale != before->scale || view->center.x != before->center.x ||
        view->center.z != before->center.z || state->pointer.doing == GESTURE_PAN) {
        return WHILE_MOVING;
    }
    return edited || state->paused ? WHILE_AWAITED : WHILE_RUNNING;
}

static void draw_ground(screen *display, const canvas *target, map_subject map, bool edited) {
    viewer *state = display->state;
    if (display->drawn_city != state->city_version) {
        ground_cache_drop(&display->ground);
    } else if (display->drawn_field != state->field_version) {
        ground_cache_age(&display->ground);
    }
    if (edited && state->pointer.over_map) {
        float cells = state->tools.radius + AMB_WINDOW_SIDE / 2.0f;
        ground_cache_favor(&display->ground,
                           state->pointer.at.y -
                               cells * map_cell_size(viewer_map(state)) * state->view.scale);
    }
    const amb_field *source = map.field;
    map.field = accelerator_field(&state->kernels, source, state->field_version, map.look);
    problem error;
    double seconds = sharpening_time(display, edited);
    bool drawn = ground_cache_update(&display->ground, target, &map, seconds, &error);
    if (!drawn && map.field != source) {
        accelerator_give_up(&state->kernels, &error);
        map.field = source;
        drawn = ground_cache_update(&display->ground, target, &map, seconds, &error);
    }
    if (!display->ground_failed) {
        viewer_check(drawn, &error);
    }
    display->ground_failed = !drawn;
    display->drawn_city = state->city_version;
    display->drawn_field = state->field_version;
    display->drawn_view = state->view;
    canvas_copy(target, &display->ground.picture);
}

/* The sidebar's list of channels is the composite's legend. A window too narrow for the sidebar has
 * no room to keep the legend open either. */
static void draw_keys(screen *display, const painter *pen, const map_subject *map) {
    const pointer_state *pointer = &display->state->pointer;
    bool pointed_at = pointer->over_map && pointer->doing == GESTURE_NONE &&
                      box_holds(display->legend_place, pointer->at);
    legend_form form = display->has_sidebar && look_is_composite(map->look) ? LEGEND_NONE
                       : pointed_at                                         ? LEGEND_WHOLE
                                                                            : LEGEND_FOLDED;
    box room = box_inset(canvas_bounds(&pen->target), MARGIN, MARGIN);
    cut_top(&room, 40);
    display->legend_place = map_draw_keys(pen, room, map, form);
}

void draw_map_view(screen *display, box place) {
    viewer *state = display->state;
    painter pen = {canvas_part(&display->gui.pen.target, place), display->gui.pen.type};
    if (area_is_empty(pen.target.clip)) {
        return;
    }
    box room = canvas_bounds(&pen.target);
    viewer_resize(state, room.width, room.height);
    pass_mouse(display, place);
    bool edited = state->edited;
    viewer_settle(state);

    map_subject map = {state->doc.town, viewer_field(state), &state->look, &state->view};
    draw_ground(display, &pen.target, map, edited);
    map_draw_lights(&pen.target, &map);
    map_draw_markers(&pen, &map);
    draw_map_cursors(display, &pen, &map);

    draw_keys(display, &pen, &map);
}
