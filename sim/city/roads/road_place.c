#include "city/roads/road_place.h"

static bool box_is_within(const stretch *part, map_point place, float reach) {
    return part->low.x - place.x <= reach && place.x - part->high.x <= reach &&
           part->low.z - place.z <= reach && place.z - part->high.z <= reach;
}

static void try_stretch(const road_network *roads, uint32_t index, road_place *best) {
    const stretch *part = &roads->stretches.items[index];
    const map_point *points = roads->points.items + part->first_point;
    float metres = 0;
    for (uint32_t i = 1; i < part->point_count; i++) {
        const double share = nearest_share(points[i - 1], points[i], best->place);
        const float length = point_distance(points[i - 1], points[i]);
        const float gap =
            point_distance(point_between(points[i - 1], points[i], share), best->place);
        if (gap < best->gap) {
            *best = (road_place){best->place, index, metres + length * (float)share, gap};
        }
        metres += length;
    }
}

road_place road_place_find(const road_network *roads, map_point place,
                           const uint8_t *component_marks, unsigned mark) {
    road_place best = {.place = place, .stretch = NO_INDEX, .gap = INFINITY};
    for (uint32_t index = 0; index < roads->stretches.count; index++) {
        if (box_is_within(&roads->stretches.items[index], place, best.gap) &&
            (component_marks == NULL ||
             (component_marks[stretch_component(roads, index)] & mark) != 0)) {
            try_stretch(roads, index, &best);
        }
    }
    return best;
}
