#include "import/classify.h"

#include "import/geometry/point_index.h"

#include <math.h>

typedef struct surroundings {
    const feature *land_use; /* the smallest area around that some `within` accepts, or NULL */
    filter_bits enclosing;   /* what any of the areas around passed */
} surroundings;

typedef struct classifier {
    catalog *map;
    surroundings *around;
    point_index contents[MAX_FILTERS]; /* of each filter that a rule looks for inside areas */
    point_list found;
} classifier;

static void index_features(const catalog *map, const filter_bits *filters, point_index *index) {
    for (size_t i = 0; i < map->features.count; i++) {
        const feature *item = &map->features.items[i];
        if (!item->far_side && bits_meet(&item->passed, filters)) {
            point_index_add(index, item->anchor, (uint32_t)i);
        }
    }
    point_index_sort(index);
}

static void find_surroundings(classifier *work) {
    const catalog *map = work->map;
    filter_bits subjects = {0};
    filter_bits land_uses = {0};
    filter_bits enclosures = {0};
    for (size_t i = 0; i < map->rules->emitters.count; i++) {
        const emitter_rule *rule = &map->rules->emitters.items[i];
        if (rule->within != NO_FILTER || rule->not_within != NO_FILTER) {
            bits_add(&subjects, rule->match);
            bits_add(&land_uses, rule->within);
            bits_add(&enclosures, rule->within);
            bits_add(&enclosures, rule->not_within);
        }
    }
    point_index index = {0};
    index_features(map, &subjects, &index);
    for (size_t f = 0; f < map->features.count; f++) {
        const feature *outer = &map->features.items[f];
        if (outer->area == 0 || !bits_meet(&outer->passed, &enclosures)) {
            continue;
        }
        const shape outline = feature_shape(map, outer);
        const bool is_land_use = bits_meet(&outer->passed, &land_uses);
        points_in_area(&index, &outline, &work->found);
        for (size_t i = 0; i < work->found.count; i++) {
            const uint32_t inner = work->found.items[i].id;
            surroundings *around = &work->around[inner];
            if (inner == f || map->features.items[inner].area > outer->area) {
                continue;
            }
            for (size_t w = 0; w < COUNT_OF(outer->passed.words); w++) {
                around->enclosing.words[w] |= outer->passed.words[w];
            }
            if (is_land_use && (around->land_use == NULL || outer->area < around->land_use->area)) {
                around->land_use = outer;
            }
        }
    }
    ARRAY_FREE(index.points);
}

/* The median, by footprint, of the known levels close by; or 0 if too few are known. */
static float levels_nearby(classifier *work, const point_index *known, vertex at) {
    enum { FEWEST_NEIGHBOURS = 3, REACH_METRES = 150 };
    const box nearby = box_around(at, REACH_METRES);
    points_in_box(known, &nearby, &work->found);
    if (work->found.count < FEWEST_NEIGHBOURS) {
        return 0;
    }
    double footprints[MAX_LEVELS + 1] = {0};
    double total = 0;
    for (size_t i = 0; i < work->found.count; i++) {
        const feature *neighbour = &work->map->features.items[work->found.items[i].id];
        footprints[(size_t)fminf(ceilf(neighbour->levels), MAX_LEVELS)] += neighbour->area;
        total += neighbour->area;
    }
    size_t median = 0;
    double seen = 0;
    while (2 * seen < total) {
        seen += footprints[++median];
    }
    return (float)median;
}

static size_t estimate_levels(classifier *work) {
    catalog *map = work->map;
    const filter_id alike = map->rules->levels_from_neighbours;
    point_index known = {0};
    for (size_t i = 0; i < map->features.count; i++) {
        const feature *item = &map->features.items[i];
        if (item->area > 0 && item->levels > 0 && bits_have(&item->passed, alike)) {
            point_index_add(&known, item->anchor, (uint32_t)i);
        }
    }
    point_index_sort(&known);
    size_t estimated = 0;
    for (size_t i = 0; i < map->features.count; i++) {
        feature *item = &map->features.items[i];
        if (item->area > 0 && item->levels == 0 && bits_have(&item->passed, alike)) {
            /* A kiosk among towers is no tower: allow a level for each 3 m of width. */
            const float most = fmaxf(1, floorf(sqrtf((float)item->area) / 3));
            item->levels = fminf(levels_nearby(work, &known, item->anchor), most);
            estimated += item->levels > 0;
        }
    }
    ARRAY_FREE(known.points);
    return estimated;
}

static size_t count_inside(classifier *work, const feature *outer, filter_id sought) {
    if (outer->area == 0) {
        return 0;
    }
    point_index *index = &work->contents[sought];
    if (index->points.items == NULL) {
        filter_bits only = {0};
        bits_add(&only, sought);
        index_features(work->map, &only, index);
    }
    const shape outline = feature_shape(work->map, outer);
    points_in_area(index, &outline, &work->found);
    size_t count = 0;
    for (size_t i = 0; i < work->found.count; i++) {
        const feature *inner = &work->map->features.items[work->found.items[i].id];
        count += inner != outer && inner->area <= outer->area;
    }
    return count;
}

static bool rule_applies(classifier *work, const emitter_rule *rule, size_t index) {
    const feature *item = &work->map->features.items[index];
    const surroundings *around = &work->around[index];
    return bits_have(&item->passed, rule->match) &&
           measure_applies(rule->measured, (shape_kind)item->kind) &&
           item->levels >= rule->min_levels && item->area >= rule->min_area &&
           (rule->within == NO_FILTER ||
            (around->land_use != NULL && bits_have(&around->land_use->passed, rule->within))) &&
           !bits_have(&around->enclosing, rule->not_within) &&
           (rule->contains == NO_FILTER ||
            count_inside(work, item, rule->contains) >= rule->min_contained) &&
           (rule->not_contains == NO_FILTER || count_inside(work, item, rule->not_contains) == 0);
}

size_t classify(catalog *map, verdict_list *verdicts) {
    classifier work = {.map = map, .around = allocate(map->features.count, sizeof(surroundings))};
    find_surroundings(&work);
    const size_t estimated = estimate_levels(&work);
    for (size_t f = 0; f < map->features.count; f++) {
        for (size_t r = 0; r < map->rules->emitters.count; r++) {
            const emitter_rule *rule = &map->rules->emitters.items[r];
            if (rule_applies(&work, rule, f)) {
                ARRAY_PUSH(*verdicts, (verdict){(uint32_t)f, (uint32_t)r});
                if (!rule->goes_on) {
                    break;
                }
            }
        }
    }
    for (size_t i = 0; i < MAX_FILTERS; i++) {
        ARRAY_FREE(work.contents[i].points);
    }
    ARRAY_FREE(work.found);
    free(work.around);
    return estimated;
}
