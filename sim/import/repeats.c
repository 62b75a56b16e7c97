#include "import/steps.h"

#include <zlib.h>

/* What two matches share if they map the same thing. */
typedef struct match_key {
    uint64_t outline;
    uint32_t rule_index;
    float levels;
    float min_level;
    uint32_t match_index;
} match_key;

static uint64_t vertex_hash(vertex at) {
    const uint64_t x = crc32(0, (const Bytef *)&at.x, sizeof at.x);
    const uint64_t z = crc32(0, (const Bytef *)&at.z, sizeof at.z);
    return x << 32 | z;
}

/* A sum over the edges, so that it does not matter where a ring begins or which way a line runs. */
static uint64_t outline_hash(const shape *figure) {
    uint64_t hash = 0;
    for (size_t p = 0; p < figure->part_count; p++) {
        const vertex *line = figure->vertices + figure->parts[p].first;
        for (size_t i = 1; i < figure->parts[p].count; i++) {
            hash += vertex_hash(line[i - 1]) * vertex_hash(line[i]);
        }
    }
    return hash;
}

static int compare_things(const match_key *a, const match_key *b) {
    return a->outline != b->outline         ? COMPARE(a->outline, b->outline)
           : a->rule_index != b->rule_index ? COMPARE(a->rule_index, b->rule_index)
           : a->levels != b->levels         ? COMPARE(a->levels, b->levels)
                                            : COMPARE(a->min_level, b->min_level);
}

static int compare_keys(const void *first, const void *second) {
    const match_key *a = first;
    const match_key *b = second;
    const int order = compare_things(a, b);
    return order != 0 ? order : COMPARE(a->match_index, b->match_index);
}

void drop_repeated_outlines(catalog *map, match_list *matches) {
    match_key *keys = allocate(matches->count, sizeof *keys);
    size_t count = 0;
    for (uint32_t i = 0; i < matches->count; i++) {
        const rule_match *match = &matches->items[i];
        const feature *item = &map->features.items[match->feature_index];
        const measure measured = map->rules->emitters.items[match->rule_index].measured;
        if (measured == MEASURE_FLOOR || measured == MEASURE_LENGTH) {
            const shape outline = stored_shape(map, SHAPE_LINE, match->lines);
            keys[count++] = (match_key){outline_hash(&outline), match->rule_index, item->levels,
                                        item->min_level, i};
        }
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    bool *is_repeat = allocate(matches->count, sizeof *is_repeat);
    for (size_t i = 1; i < count; i++) {
        is_repeat[keys[i].match_index] = compare_things(&keys[i - 1], &keys[i]) == 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < matches->count; i++) {
        if (is_repeat[i]) {
            record_outcome(&map->features.items[matches->items[i].feature_index], OUTCOME_REPEATED);
        } else {
            matches->items[kept++] = matches->items[i];
        }
    }
    matches->count = kept;
    free(is_repeat);
    free(keys);
}
