#include "city/state.h"

#include "scene/scene_check.h"

static bool check_emitter(const city *town, const emitter *source, problem *error) {
    if (!isfinite(source->x) || !isfinite(source->z) ||
        !(fabsf(source->amount) <= AMB_MAX_AMOUNT)) {
        return FAIL(error, "an emitter needs a finite position, and an amount within 1e9");
    }
    return (source->channel < town->plan.field.channel_count && source->profile < PROFILE_COUNT) ||
           FAIL(error, "the emitter's channel or profile does not exist");
}

/* The counts are those that the edits before this one leave. */
static bool check_edit(const city *town, const city_edit *edit, size_t *emitters, size_t *incidents,
                       problem *error) {
    switch (edit->kind) {
    case EDIT_ADD_EMITTER:
        if (++*emitters > SCENE_MAX_EMITTERS) {
            return FAIL(error, "a city holds at most %d emitters", SCENE_MAX_EMITTERS);
        }
        /* fall through */
    case EDIT_SET_EMITTER:
        return (edit->index < *emitters || FAIL(error, "there is no emitter %u", edit->index)) &&
               check_emitter(town, &edit->source, error);
    case EDIT_REMOVE_EMITTER:
        return edit->index < (*emitters)-- || FAIL(error, "there is no emitter %u", edit->index);
    case EDIT_START_INCIDENT:
        return (++*incidents <= MAX_INCIDENTS ||
                FAIL(error, "a city holds at most %d incidents at a time", MAX_INCIDENTS)) &&
               incident_report_check(&edit->incident, error);
    case EDIT_CANCEL_INCIDENT:
        return true;
    }
    return FAIL(error, "there is no edit of kind %u", (unsigned)edit->kind);
}

/* Moves an emitter to another slot, with its cell and its signal. */
static void move_slot(city *town, uint32_t from, uint32_t to) {
    town->plan.emitters.items[to] = town->plan.emitters.items[from];
    town->sources.cells.items[to] = town->sources.cells.items[from];
    if (amb_signal_is_set(town->sources.moved, from)) {
        amb_signal_clear(town->sources.moved, from);
        amb_signal_set(town->sources.moved, to);
    }
}

static void add_emitter(city *town, city_edit *edit) {
    const uint32_t end = (uint32_t)town->plan.emitters.count;
    ARRAY_PUSH(town->plan.emitters, edit->source);
    ARRAY_PUSH(town->sources.cells, -1);
    city_expect(town, amb_signal_grow(town->sources.moved, end + 1));
    move_slot(town, edit->index, end);
    town->plan.emitters.items[edit->index] = edit->source;
    town->sources.cells.items[edit->index] =
        amb_field_cell_at(town->field, edit->source.x, edit->source.z);
    edit->kind = EDIT_REMOVE_EMITTER;
}

static void remove_emitter(city *town, city_edit *edit) {
    edit->source = town->plan.emitters.items[edit->index];
    amb_signal_clear(town->sources.moved, edit->index);
    town->sources.cells.count = --town->plan.emitters.count;
    move_slot(town, (uint32_t)town->plan.emitters.count, edit->index);
    edit->kind = EDIT_ADD_EMITTER;
}

static void set_emitter(city *town, city_edit *edit) {
    const emitter before = town->plan.emitters.items[edit->index];
    if (before.x != edit->source.x || before.z != edit->source.z) {
        amb_signal_set(town->sources.moved, edit->index);
    }
    town->plan.emitters.items[edit->index] = edit->source;
    edit->source = before;
}

static void start_incident(city *town, city_edit *edit) {
    incident *event = incident_add(&town->help, edit->incident);
    event->by_edit = true;
    edit->incident = event->report;
    edit->kind = EDIT_CANCEL_INCIDENT;
}

static void cancel_incident(city *town, city_edit *edit) {
    incident *event = incident_find(&town->help, edit->incident.id);
    if (event != NULL) {
        edit->incident = event->report;
        incident_cancel(town, event);
    }
    edit->kind = EDIT_START_INCIDENT;
}

bool city_apply(city *town, city_edit *edits, size_t count, problem *error) {
    static void (*const actions[])(city *, city_edit *) = {
        [EDIT_ADD_EMITTER] = add_emitter,         [EDIT_REMOVE_EMITTER] = remove_emitter,
        [EDIT_SET_EMITTER] = set_emitter,         [EDIT_START_INCIDENT] = start_incident,
        [EDIT_CANCEL_INCIDENT] = cancel_incident,
    };
    size_t emitters = town->plan.emitters.count;
    size_t incidents = town->help.incidents.count;
    for (size_t i = 0; i < count; i++) {
        if (!check_edit(town, &edits[i], &emitters, &incidents, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < count && !town->failed; i++) {
        actions[edits[i].kind](town, &edits[i]);
    }
    for (size_t i = 0; i < count / 2; i++) {
        const city_edit first = edits[i];
        edits[i] = edits[count - 1 - i];
        edits[count - 1 - i] = first;
    }
    return city_is_sound(town, error);
}
