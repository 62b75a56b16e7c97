#include "formats/table/up_check.h"

enum {
    LEAST_METRES = 10,
    LEAST_OVER_NORTH = 4, /* a map is wider than it is tall */
    MOST_FROM_EAST = 10   /* beyond this ratio the positions are a climb, or a line over hills */
};

void up_check_finish(up_check *check, up_axis up, const char *file) {
    const double east = (double)check->high[0] - check->low[0];
    const double height = (double)check->high[1] - check->low[1];
    const double north = (double)check->high[2] - check->low[2];
    if (height > LEAST_METRES && height > LEAST_OVER_NORTH * north &&
        height < MOST_FROM_EAST * east && east < MOST_FROM_EAST * height) {
        const char *north_name = up == UP_Z ? "y" : "z";
        note(NOTE_WARNING,
             "%s: %s is taken as height and spans %.6g m, but %s is taken as north and spans %.6g "
             "m; if %s is the height, %s --up z",
             file, up == UP_Z ? "z" : "y", height, north_name, north, north_name,
             up == UP_Z ? "leave out" : "give");
    }
    *check = (up_check){0};
}
