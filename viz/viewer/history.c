#include "viewer/history.h"

#include <string.h>

static void keep_steps(history *past, size_t count) {
    while (past->steps.count > count) {
        free(past->steps.items[--past->steps.count].edits.items);
    }
}

static void forget_oldest(history *past) {
    size_t first = past->steps.count;
    for (size_t edits = 0;
         first > 0 && edits < MOST_UNDO_EDITS && past->steps.count - first < MOST_UNDO_STEPS - 1;) {
        edits += past->steps.items[--first].edits.count;
    }
    for (size_t i = 0; i < first; i++) {
        free(past->steps.items[i].edits.items);
    }
    if (first > 0) {
        past->done = past->steps.count -= first;
        memmove(past->steps.items, past->steps.items + first, past->done * sizeof(history_step));
    }
}

/* Dragging sets one emitter over and over, and only its first place needs keeping. */
static bool repeats(const history_step *step, const city_edit *edits, size_t count) {
    return count == 1 && step->edits.count == 1 && edits->kind == EDIT_SET_EMITTER &&
           step->edits.items->kind == EDIT_SET_EMITTER && step->edits.items->index == edits->index;
}

bool history_apply(history *past, city *town, city_edit *edits, size_t count, problem *error) {
    if (count == 0) {
        return true;
    }
    if (!city_apply(town, edits, count, error)) {
        return false;
    }
    if (!past->open) {
        keep_steps(past, past->done);
        forget_oldest(past);
        ARRAY_PUSH(past->steps, (history_step){.id_before = past->present_id});
        past->done = past->steps.count;
        past->open = true;
    }
    history_step *step = &past->steps.items[past->done - 1];
    past->present_id = step->id_after = ++past->last_id;
    if (!repeats(step, edits, count)) {
        ARRAY_RESERVE(step->edits, step->edits.count + count);
        memmove(step->edits.items + count, step->edits.items, step->edits.count * sizeof *edits);
        memcpy(step->edits.items, edits, count * sizeof *edits);
        step->edits.count += count;
    }
    return true;
}

void history_end_step(history *past) {
    past->open = false;
}

bool history_undo(history *past, city *town, problem *error) {
    history_end_step(past);
    if (!history_can_undo(past)) {
        return true;
    }
    history_step *step = &past->steps.items[past->done - 1];
    if (!city_apply(town, step->edits.items, step->edits.count, error)) {
        return false;
    }
    past->done--;
    past->present_id = step->id_before;
    return true;
}

bool history_redo(history *past, city *town, problem *error) {
    history_end_step(past);
    if (!history_can_redo(past)) {
        return true;
    }
    history_step *step = &past->steps.items[past->done];
    if (!city_apply(town, step->edits.items, step->edits.count, error)) {
        return false;
    }
    past->done++;
    past->present_id = step->id_after;
    return true;
}

void history_mark_saved(history *past) {
    past->saved_id = past->present_id;
}

void history_free(history *past) {
    keep_steps(past, 0);
    ARRAY_FREE(past->steps);
    *past = (history){0};
}
