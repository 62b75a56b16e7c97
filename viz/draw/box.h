/* Rectangles, and layout by cutting pieces off them. */
#ifndef AMBIENCE_VIZ_BOX_H
#define AMBIENCE_VIZ_BOX_H

#include "base/scalar.h"

#include <stdbool.h>

typedef struct point {
    float x;
    float y;
} point;

typedef struct box {
    float x;
    float y;
    float width;
    float height;
} box;

static inline float box_right(box place) {
    return place.x + place.width;
}

static inline float box_bottom(box place) {
    return place.y + place.height;
}

static inline point box_center(box place) {
    return (point){place.x + place.width / 2, place.y + place.height / 2};
}

static inline box box_around(point center, float width, float height) {
    return (box){center.x - width / 2, center.y - height / 2, width, height};
}

static inline box box_inset(box place, float dx, float dy) {
    return (box){place.x + dx, place.y + dy, place.width - 2 * dx, place.height - 2 * dy};
}

static inline bool box_holds(box place, point at) {
    return at.x >= place.x && at.x < box_right(place) && at.y >= place.y &&
           at.y < box_bottom(place);
}

static inline bool boxes_overlap(box first, box second) {
    return first.x < box_right(second) && second.x < box_right(first) &&
           first.y < box_bottom(second) && second.y < box_bottom(first);
}

/* Each removes a strip from one side of `rest` and returns the strip. */
static inline box cut_left(box *rest, float width) {
    box piece = {rest->x, rest->y, width, rest->height};
    rest->x += width;
    rest->width -= width;
    return piece;
}

static inline box cut_right(box *rest, float width) {
    rest->width -= width;
    return (box){box_right(*rest), rest->y, width, rest->height};
}

static inline box cut_top(box *rest, float height) {
    box piece = {rest->x, rest->y, rest->width, height};
    rest->y += height;
    rest->height -= height;
    return piece;
}

static inline box cut_bottom(box *rest, float height) {
    rest->height -= height;
    return (box){rest->x, box_bottom(*rest), rest->width, height};
}

#endif
