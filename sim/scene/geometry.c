#include "scene/geometry.h"

map_point mover_place(const mover *walker, double hours) {
    const map_point *points = walker->points.items;
    const size_t count = walker->points.count;
    double lap = 0;
    for (size_t i = 0; i < count; i++) {
        lap += point_distance(points[i], points[i + 1 < count ? i + 1 : 0]);
    }
    const double laps = hours / walker->lap_hours;
    double left = (laps - floor(laps)) * lap;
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
