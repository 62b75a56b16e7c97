#include "viewer/history.h"

#include <assert.h>
#include <string.h>

static void keep_steps(history *self, size_t count) {
    while (self->steps.count > count) {
        free(self->steps.items[--self->steps.count].edits.items);
    }
}

static void forget_oldest(history *self) {
    size_t first = self->steps.count;
    for (size_t edits = 0;
         first > 0 && edits < MAX_UNDO_EDITS && self->steps.count - first < MAX_UNDO_STEPS - 1;) {
        edits += self->steps.items[--first].edits.count;
    }
    for (size_t i = 0; i < first; i++) {
        free(self->steps.items[i].edits.items);
    }
    if (first > 0) {
        self->done = self->steps.count -= first;
        memmove(self->steps.items, self->steps.items + first, self->done * sizeof(history_step));
    }
}

/* Dragging sets one emitter over and over, and only its first place needs keeping. */
static bool repeats(const history_step *step, const city_edit *edits, size_t count) {
    return count == 1 && step->edits.count == 1 && edits->kind == EDIT_SET_EMITTER &&
           step->edits.items->kind == EDIT_SET_EMITTER && step->edits.items->index == edits->index;
}

bool history_apply(history *self, city *world, city_edit *edits, size_t count, problem *error) {
    if (count == 0) {
        return true;
    }
    if (!city_apply(world, edits, count, error)) {
        return false;
    }
    if (!self->open) {
        keep_steps(self, self->done);
        forget_oldest(self);
        ARRAY_PUSH(self->steps, (history_step){.id_before = self->present_id});
        self->done = self->steps.count;
        self->open = true;
    }
    history_step *step = &self->steps.items[self->done - 1];
    self->present_id = step->id_after = ++self->last_id;
    if (!repeats(step, edits, count)) {
        ARRAY_RESERVE(step->edits, step->edits.count + count);
        memmove(step->edits.items + count, step->edits.items, step->edits.count * sizeof *edits);
        memcpy(step->edits.items, edits, count * sizeof *edits);
        step->edits.count += count;
    }
    return true;
}

bool history_move(history *self, city *world, bool undo, problem *error) {
    assert(undo ? history_can_undo(self) : history_can_redo(self));
    self->open = false;
    history_step *step = &self->steps.items[self->done - undo];
    if (!city_apply(world, step->edits.items, step->edits.count, error)) {
        return false;
    }
    self->done = undo ? self->done - 1 : self->done + 1;
    self->present_id = undo ? step->id_before : step->id_after;
    return true;
}

void history_free(history *self) {
    keep_steps(self, 0);
    ARRAY_FREE(self->steps);
    *self = (history){0};
}
