/* Edits to a city, in steps that can be undone and redone. */
#ifndef AMBIENCE_VIZ_HISTORY_H
#define AMBIENCE_VIZ_HISTORY_H

#include "city/edit.h"

/* Beyond either limit the oldest steps are forgotten. */
enum { MAX_UNDO_STEPS = 200, MAX_UNDO_EDITS = 1000000 };

typedef struct history_step {
    ARRAY(city_edit) edits;
    uint64_t id_before; /* each state of the city has its own id */
    uint64_t id_after;
} history_step;

/* All zero is empty, with nothing unsaved. */
typedef struct history {
    ARRAY(history_step) steps;
    size_t done;
    bool open; /* the next edits join the last step */
    uint64_t last_id;
    uint64_t present_id;
    uint64_t saved_id;
} history;

/* Applies edits as city_apply does. They join the last step while `open`. */
bool history_apply(history *self, city *world, city_edit *edits, size_t count, problem *error);

/* Undoes or redoes one step, which must exist. */
bool history_move(history *self, city *world, bool undo, problem *error);

void history_free(history *self);

static inline bool history_can_undo(const history *self) {
    return self->done > 0;
}

static inline bool history_can_redo(const history *self) {
    return self->done < self->steps.count;
}

static inline bool history_is_unsaved(const history *self) {
    return self->present_id != self->saved_id;
}

#endif
