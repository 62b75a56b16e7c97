#include "viewer/pointer.h"

/* In points. */
#define CLICK_SLACK 4.0f
#define GRAB_REACH 12.0f

#define ZOOM_A_NOTCH 1.25f

static float distance(point first, point second) {
    return hypotf(first.x - second.x, first.y - second.y);
}

map_point pointer_place(const viewer *state) {
    map_point place = camera_to_map(&state->view, state->pointer.at);
    double parts = pow(10, fmax(ceil(log10((double)state->view.scale)), 0));
    return (map_point){(float)(round(place.x * parts) / parts) + 0.0f,
                       (float)(round(place.z * parts) / parts) + 0.0f};
}

float brush_radius(const viewer *state) {
    return state->tools.radius * map_cell_size(viewer_map(state));
}

static void apply(viewer *state, city_edit *edits, size_t count) {
    problem error;
    if (viewer_check(history_apply(&state->doc.edits, state->doc.town, edits, count, &error),
                     &error)) {
        state->edited |= count > 0;
    } else {
        pointer_cancel(state);
    }
}

static void extend_stroke(viewer *state) {
    const scene *plan = city_scene(state->doc.town);
    const tool_settings *tools = &state->tools;
    edit_list edits = {0};
    ARRAY_PUSH(state->pointer.path, pointer_place(state));
    if (tools->chosen == TOOL_PAINT) {
        /* An empty channel keeps the range that it is first painted in. */
        color_range *range = &state->look.ranges[tools->channel];
        range->fitted = true;
        brush_paint(plan, &state->pointer.path, brush_radius(state), tools->channel,
                    tools->strength * (range->high - range->low), &edits);
    } else {
        brush_erase(plan, &state->pointer.path, brush_radius(state),
                    tools->erase_all ? AMB_ALL_CHANNELS : tools->channel, &edits);
    }
    apply(state, edits.items, edits.count);
    ARRAY_FREE(edits);
}

const emitter *pointer_emitter(const viewer *state) {
    const scene *plan = city_scene(state->doc.town);
    if (state->pointer.doing == GESTURE_EMITTER) {
        return &plan->emitters.items[state->pointer.held_emitter];
    }
    map_point place = pointer_place(state);
    float reach = GRAB_REACH / state->view.scale;
    float least = reach * reach;
    const emitter *nearest = NULL;
    for (size_t i = 0; i < plan->emitters.count; i++) {
        const emitter *source = &plan->emitters.items[i];
        float square = glm_pow2(source->x - place.x) + glm_pow2(source->z - place.z);
        if (square < least && look_has_channel(&state->look, source->channel)) {
            least = square;
            nearest = source;
        }
    }
    return nearest;
}

static void drag_emitter(viewer *state) {
    city_edit edit = {.kind = EDIT_SET_EMITTER,
                      .index = state->pointer.held_emitter,
                      .source = *pointer_emitter(state)};
    map_point place = pointer_place(state);
    edit.source.x = place.x;
    edit.source.z = place.z;
    apply(state, &edit, 1);
}

static void start_incident(viewer *state) {
    map_point place = pointer_place(state);
    if (!region_holds(region_of_map(viewer_map(state)), place)) {
        note(NOTE_INFO, "That is beyond the edge of the map");
        return;
    }
    city_edit edit = {.kind = EDIT_START_INCIDENT,
                      .incident = {.place = place,
                                   .kind = state->tools.incident_kind,
                                   .major = state->tools.major}};
    state->look.layers |= 1u << LAYER_REQUESTS;
    apply(state, &edit, 1);
}

/* From where the drag began, so that rounding does not add up. */
static void drag_map(viewer *state) {
    const pointer_state *pointer = &state->pointer;
    state->view.center = pointer->pressed_center;
    camera_pan(
        &state->view, viewer_map(state),
        (point){pointer->at.x - pointer->pressed_at.x, pointer->at.y - pointer->pressed_at.y});
    state->fitted = false;
}

void pointer_move(viewer *state, point at, bool over_map) {
    pointer_state *pointer = &state->pointer;
    bool moved = at.x != pointer->at.x || at.y != pointer->at.y;
    pointer->at = at;
    pointer->over_map = over_map;
    if (!moved) {
        return;
    }
    if (pointer->doing == GESTURE_CLICK && distance(at, pointer->pressed_at) > CLICK_SLACK) {
        pointer->doing = GESTURE_PAN;
    }
    if (pointer->doing == GESTURE_PAN) {
        drag_map(state);
    } else if (pointer->doing == GESTURE_PIN) {
        probe_pin(&state->spot, pointer_place(state));
    } else if (pointer->doing == GESTURE_STROKE) {
        extend_stroke(state);
    } else if (pointer->doing == GESTURE_EMITTER) {
        drag_emitter(state);
    }
}

static gesture gesture_of_tool(viewer *state) {
    tool chosen = state->tools.chosen;
    if (chosen == TOOL_PROBE) {
        point pin = camera_to_screen(&state->view, state->spot.place);
        return state->spot.pinned && distance(pin, state->pointer.at) < GRAB_REACH ? GESTURE_PIN
                                                                                   : GESTURE_CLICK;
    }
    /* The city that is being opened would replace the edit unasked. */
    if (state->files.job.busy) {
        return GESTURE_PAN;
    }
    if (chosen == TOOL_MOVE) {
        const emitter *held = pointer_emitter(state);
        if (held == NULL) {
            return GESTURE_PAN;
        }
        state->pointer.held_emitter =
            (uint32_t)(held - city_scene(state->doc.town)->emitters.items);
        return GESTURE_EMITTER;
    }
    return chosen == TOOL_INCIDENT ? GESTURE_CLICK : GESTURE_STROKE;
}

void pointer_press(viewer *state, bool main_button) {
    pointer_state *pointer = &state->pointer;
    pointer_cancel(state);
    pointer->pressed_at = pointer->at;
    pointer->pressed_center = state->view.center;
    pointer->doing = main_button ? gesture_of_tool(state) : GESTURE_PAN;
    if (pointer->doing == GESTURE_STROKE) {
        extend_stroke(state);
    }
}

void pointer_release(viewer *state) {
    pointer_state *pointer = &state->pointer;
    if (pointer->doing == GESTURE_CLICK && state->tools.chosen == TOOL_INCIDENT) {
        start_incident(state);
    } else if (pointer->doing == GESTURE_CLICK) {
        probe_pin(&state->spot, pointer_place(state));
    } else if (pointer->doing == GESTURE_PIN && distance(pointer->at, pointer->pressed_at) < 1) {
        probe_unpin(&state->spot);
    }
    pointer_cancel(state);
}

void pointer_cancel(viewer *state) {
    state->pointer.doing = GESTURE_NONE;
    state->pointer.path.count = 0;
    history_end_step(&state->doc.edits);
}

void pointer_zoom(viewer *state, point about, float notches) {
    camera_zoom(&state->view, viewer_map(state), about, powf(ZOOM_A_NOTCH, notches));
    state->fitted = false;
    if (state->pointer.doing == GESTURE_PAN || state->pointer.doing == GESTURE_CLICK) {
        state->pointer.pressed_at = state->pointer.at;
        state->pointer.pressed_center = state->view.center;
    }
}
