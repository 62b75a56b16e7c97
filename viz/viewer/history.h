/* Edits to a city, in steps that can be undone and redone. */
#ifndef AMBIENCE_VIZ_HISTORY_H
#define AMBIENCE_VIZ_HISTORY_H

#include "city/edit.h"

/* Beyond either limit the oldest steps are forgotten. */
enum { MOST_UNDO_STEPS = 200, MOST_UNDO_EDITS = 1000000 };

typedef struct history_step {
    ARRAY(city_edit) edits;
    uint64_t id_before; /* names the city's state without the step */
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

/* Applies edits as city_apply does. They are one step with those before, until history_end_step. */
bool history_apply(history *past, city *town, city_edit *edits, size_t count, problem *error);
void history_end_step(history *past);

/* Each does nothing where there is no such step. */
bool history_undo(history *past, city *town, problem *error);
bool history_redo(history *past, city *town, problem *error);

void history_mark_saved(history *past);
void history_free(history *past);

static inline bool history_can_undo(const history *past) {
    return past->done > 0;
}

static inline bool history_can_redo(const history *past) {
    return past->done < past->steps.count;
}

static inline bool history_is_unsaved(const history *past) {
    return past->present_id != past->saved_id;
}

#endif
