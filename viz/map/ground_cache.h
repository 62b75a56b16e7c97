/* Keeps the picture of the ground from one frame to the next. Panning slides it and draws only what
 * comes into view. Anything else is drawn coarsely at once, and sharpened as time allows. */
#ifndef AMBIENCE_VIZ_GROUND_CACHE_H
#define AMBIENCE_VIZ_GROUND_CACHE_H

#include "map/map.h"

/* All zero is empty. */
typedef struct ground_cache {
    canvas picture;
    bool *stale; /* for each row */
    int next_row;
    camera anchor; /* the picture is this view, slid by a whole number of pixels */
    int slid_right;
    int slid_down;
    map_look look;
    bool valid;
    double seconds_a_pixel;
} ground_cache;

/* Brings the picture to the size of `like` and up to date, sharpening it for about `seconds`. */
bool ground_cache_update(ground_cache *cache, const canvas *like, const map_subject *map,
                         double seconds, problem *error);

/* The field or the city has changed: every row is drawn again in its turn. */
void ground_cache_age(ground_cache *cache);

/* The rows from `top` points down come next. */
void ground_cache_favor(ground_cache *cache, float top);

/* The picture is of another city. */
void ground_cache_drop(ground_cache *cache);

bool ground_cache_is_sharp(const ground_cache *cache);
void ground_cache_free(ground_cache *cache);

#endif
