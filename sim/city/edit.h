/* Changes to a running city, each of which can be undone exactly. */
#ifndef AMBIENCE_SIM_CITY_EDIT_H
#define AMBIENCE_SIM_CITY_EDIT_H

#include "city/city.h"
#include "city/services/types.h"

typedef enum city_edit_kind {
    /* Puts `source` at `index`, and what stood there last. To append, give the emitter count. */
    EDIT_ADD_EMITTER,
    /* Removes the one at `index`; the last takes its place. So remove many from the highest index
     * down. */
    EDIT_REMOVE_EMITTER,
    /* Replaces the one at `index` with `source`. A new position sets its reposition signal. */
    EDIT_SET_EMITTER,
    /* Starts `incident`, whatever its `id`. Its request opens within 16 frames. */
    EDIT_START_INCIDENT,
    /* Takes back the incident with `incident.id` and recalls its vehicle, unless it is over. */
    EDIT_CANCEL_INCIDENT
} city_edit_kind;

typedef struct city_edit {
    city_edit_kind kind;
    uint32_t index;
    emitter source;
    incident_report incident;
} city_edit;

/* Applies the edits in order, all or none, and rewrites the array as the edits that undo them. So
 * applying it again is undo, and once more is redo. Several arrays are undone last first; to join
 * two applied arrays into one step, put the later one in front.
 *
 * watch.h shows the result at once. The field and the preview show it after city_refresh, which
 * should follow each edit or run of edits. */
bool city_apply(city *the_city, city_edit *edits, size_t count, problem *error);

#endif
