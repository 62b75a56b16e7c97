#include "scene/junction_index.h"

#include <math.h>

static double strip_of(double z) {
    const double strip_height = 256.0;
    return floor(z / strip_height);
}

static int compare_keys(const void *first, const void *second) {
    const junction_key *a = first;
    const junction_key *b = second;
    return a->strip != b->strip ? (a->strip < b->strip ? -1 : 1) : (a->x > b->x) - (a->x < b->x);
}

void junction_index_init(junction_index *index, const scene_def *scene, bool only_without_lights) {
    *index = (junction_index){0};
    ARRAY_RESERVE(index->keys, 1); /* qsort must not be given NULL */
    for (uint32_t i = 0; i < scene->junctions.count; i++) {
        const junction *site = &scene->junctions.items[i];
        if (!only_without_lights || site->light_count == 0) {
            ARRAY_PUSH(index->keys, (junction_key){strip_of(site->z), site->x, i});
            index->largest_radius = fmax(index->largest_radius, site->radius);
        }
    }
    qsort(index->keys.items, index->keys.count, sizeof(junction_key), compare_keys);
}

void junction_index_free(junction_index *index) {
    ARRAY_FREE(index->keys);
    ARRAY_FREE(index->found);
}

static size_t lower_bound(const junction_index *index, double strip, double x) {
    const junction_key key = {strip, x, 0};
    size_t low = 0;
    for (size_t high = index->keys.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare_keys(&index->keys.items[middle], &key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void junction_index_search(junction_index *index, map_point from, map_point to) {
    const double west = fminf(from.x, to.x) - index->largest_radius;
    const double east = fmaxf(from.x, to.x) + index->largest_radius;
    const double last_strip = strip_of(fmaxf(from.z, to.z) + index->largest_radius);
    size_t at = lower_bound(index, strip_of(fminf(from.z, to.z) - index->largest_radius), west);
    index->found.count = 0;
    while (at < index->keys.count && index->keys.items[at].strip <= last_strip) {
        const junction_key *key = &index->keys.items[at++];
        if (key->x < west || key->x > east) {
            at = lower_bound(index, key->strip + (key->x > east), west);
        } else {
            ARRAY_PUSH(index->found, key->junction);
        }
    }
}
