/* Notices positions whose height and north look swapped, as when a table from Unreal, Blender or a
 * GIS is read without --up z. */
#ifndef AMBIENCE_SIM_UP_CHECK_H
#define AMBIENCE_SIM_UP_CHECK_H

#include "formats/table/table_def.h"

/* The bounds of the positions so far: east, up and north. All zero is empty. */
typedef struct up_check {
    bool has_positions;
    float low[3];
    float high[3];
} up_check;

static inline void up_check_add(up_check *check, const float position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const float at = position[axis];
        check->low[axis] = check->has_positions && check->low[axis] < at ? check->low[axis] : at;
        check->high[axis] = check->has_positions && check->high[axis] > at ? check->high[axis] : at;
    }
    check->has_positions = true;
}

/* Warns if so, and empties the check. */
void up_check_finish(up_check *check, up_axis up, const char *file);

#endif
