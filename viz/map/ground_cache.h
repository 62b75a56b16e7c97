/* Keeps the picture of the ground between frames. A pan scrolls it and draws only the new strips.
 * Any other change is drawn coarsely at once, and refined within a time budget for each frame. */
#ifndef AMBIENCE_VIZ_GROUND_CACHE_H
#define AMBIENCE_VIZ_GROUND_CACHE_H

#include "map/map.h"

/* All zero is empty. */
typedef struct ground_cache {
    canvas picture;
    bool *stale; /* for each row */
    int next_row;
    camera anchor; /* the picture is this view, scrolled by a whole number of pixels */
    int scrolled_right;
    int scrolled_down;
    map_style style;
    uint64_t reach_version;
    bool valid;
    double seconds_per_pixel;
} ground_cache;

/* Resizes the picture to match `like`, updates it, and refines it for about `seconds`. */
bool ground_cache_update(ground_cache *cache, const canvas *like, const map_content *map,
                         double seconds, problem *error);

/* Call when the field or the city has changed. The old rows stay until they are redrawn. */
void ground_cache_mark_stale(ground_cache *cache);

/* Makes refining continue at `top`, in points. */
void ground_cache_continue_at(ground_cache *cache, float top);

/* Call when another city is opened. The next update redraws everything. */
void ground_cache_invalidate(ground_cache *cache);

bool ground_cache_is_sharp(const ground_cache *cache);
void ground_cache_free(ground_cache *cache);

#endif
