#include "scene/geometry.h"

double loop_length(const map_point *points, size_t count) {
    double length = 0;
    for (size_t i = 0; i < count; i++) {
        length += point_distance(points[i], points[i + 1 < count ? i + 1 : 0]);
    }
    return length;
}

map_point loop_place(const map_point *points, size_t count, double laps) {
    double left = (laps - floor(laps)) * loop_length(points, count);
    for (size_t i = 0; i < count; i++) {
        const map_point next = points[i + 1 < count ? i + 1 : 0];
        const double length = point_distance(points[i], next);
        if (left < length) {
            return point_between(points[i], next, left / length);
        }
        left -= length;
    }
    return points[0];
}
