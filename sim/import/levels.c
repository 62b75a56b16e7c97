#include "import/steps.h"

#include "import/geometry/box_index.h"

#include <math.h>

double floor_count(const feature *item, double default_levels) {
    const double levels = item->levels > 0 ? item->levels : default_levels;
    return fmax(levels - item->min_level, fmin(levels, 1));
}

/* For each building part, the building that it lies in. The caller frees the array. */
static uint32_t *find_buildings_of_parts(const catalog *map) {
    placed_list buildings = {0};
    placed_list parts = {0};
    for (size_t f = 0; f < map->features.count; f++) {
        const feature *item = &map->features.items[f];
        if (item->area > 0 && bits_have(&item->passed, map->rules->building_parts)) {
            placed_list_add(&parts, map, f);
        } else if (bits_intersect(&item->passed, &map->buildings) &&
                   !bits_have(&item->passed, map->rules->underground)) {
            placed_list_add(&buildings, map, f);
        }
    }
    /* A part may overhang its building, but one of twice its size belongs to another. */
    for (size_t i = 0; i < parts.count; i++) {
        parts.items[i].area /= 2;
    }
    uint32_t *containers = find_containers(&buildings, &parts, map->features.count);
    ARRAY_FREE(buildings);
    ARRAY_FREE(parts);
    return containers;
}

void absorb_building_parts(catalog *map) {
    uint32_t *buildings = find_buildings_of_parts(map);
    struct {
        double footprint;
        double floor;
    } *sums = allocate(map->features.count, sizeof *sums);
    for (size_t f = 0; f < map->features.count; f++) {
        feature *part = &map->features.items[f];
        if (buildings[f] != NO_CONTAINER) {
            record_outcome(part, OUTCOME_BUILDING_PART);
        }
        if (buildings[f] != NO_CONTAINER && part->levels > 0) {
            sums[buildings[f]].footprint += part->area;
            sums[buildings[f]].floor += part->area * floor_count(part, 1);
        }
    }
    for (size_t f = 0; f < map->features.count; f++) {
        feature *item = &map->features.items[f];
        /* Parts that cover less than half, such as a spire, say little about the rest. */
        if (item->levels == 0 && 2 * sums[f].footprint > item->area) {
            const double floors = sums[f].floor / fmin(sums[f].footprint, item->area);
            item->levels = (float)fmin(floors + item->min_level, MAX_LEVELS);
        }
    }
    free(sums);
    free(buildings);
}

/* The median, by footprint, of the known levels close by; or 0 if too few are known. */
static float median_levels_near(const catalog *map, box_index *known, vertex at) {
    enum { FEWEST_NEIGHBOURS = 3, DISTANCE_METRES = 150 };
    box_index_search(known, box_around(at, DISTANCE_METRES));
    if (known->found.count < FEWEST_NEIGHBOURS) {
        return 0;
    }
    double footprints[MAX_LEVELS + 1] = {0};
    double total = 0;
    for (size_t i = 0; i < known->found.count; i++) {
        const feature *neighbour = &map->features.items[known->found.items[i]->id];
        footprints[(size_t)fminf(ceilf(neighbour->levels), MAX_LEVELS)] += neighbour->area;
        total += neighbour->area;
    }
    size_t median = 0;
    for (double seen = 0; 2 * seen < total && median < MAX_LEVELS;) {
        seen += footprints[++median];
    }
    return (float)median;
}

size_t estimate_levels(catalog *map) {
    /* Buildings this close share one search, which bounds the cost however densely they stand. */
    enum { SHARING_METRES = 10, CROWD = 2000, CROWD_SHARING_METRES = 40 };
    box_index known = {0};
    box_index unknown = {0};
    for (uint32_t f = 0; f < map->features.count; f++) {
        const feature *item = &map->features.items[f];
        if (item->area > 0 && item->outcome_id != OUTCOME_BUILDING_PART &&
            bits_have(&item->passed, map->rules->levels_from_neighbours)) {
            box_index_add(item->levels > 0 ? &known : &unknown, box_around(item->anchor, 0), f);
        }
    }
    size_t estimated = 0;
    for (size_t u = 0; known.entries.count > 0 && u < unknown.entries.count; u++) {
        if (unknown.entries.items[u].removed) {
            continue;
        }
        const vertex at = unknown.entries.items[u].bounds.low;
        const float median = median_levels_near(map, &known, at);
        box_index_search(&unknown, box_around(at, known.found.count > CROWD ? CROWD_SHARING_METRES
                                                                            : SHARING_METRES));
        for (size_t i = 0; i < unknown.found.count; i++) {
            feature *item = &map->features.items[unknown.found.items[i]->id];
            /* A kiosk among towers is no tower: allow a level for each 3 m of width. */
            item->levels = fminf(median, fmaxf(1, floorf(sqrtf((float)item->area) / 3)));
            estimated += item->levels > 0;
            unknown.found.items[i]->removed = true;
        }
    }
    box_index_free(&known);
    box_index_free(&unknown);
    return estimated;
}
