#include "import/steps.h"

#include "import/geometry/box_index.h"

/* A matched area that may merge with others of its group. */
typedef struct mergeable_area {
    rule_match *match;
    const emitter_rule *rule;
    uint32_t group;
    shape figure;
    size_t vertex_count;
    GEOSGeometry *geometry; /* NULL until it is needed */
} mergeable_area;

typedef ARRAY(mergeable_area *) cluster;

static GEOSGeometry *geometry_of(mergeable_area *item) {
    if (item->geometry == NULL) {
        item->geometry = area_to_geos(&item->figure);
    }
    return item->geometry;
}

/* Adds the candidates that meet `item` to the cluster, and removes them from the index. */
static void add_neighbours(mergeable_area *group, box_index *index, mergeable_area *item,
                           cluster *members) {
    /* Fields that only share a border are many, and need no merging. Shrinking one by this many
     * metres lets the quick test for any contact tell them from fields that overlap. */
    const double margin = 0.02;
    box_index_search(index, shape_bounds(&item->figure));
    if (index->found.count == 0) {
        return;
    }
    GEOSGeometry *shrunk =
        item->rule->measured == MEASURE_LAND ? GEOSBuffer(geometry_of(item), -margin, 1) : NULL;
    const GEOSPreparedGeometry *prepared = GEOSPrepare(shrunk != NULL ? shrunk : geometry_of(item));
    for (size_t i = 0; i < index->found.count; i++) {
        mergeable_area *other = &group[index->found.items[i]->id];
        if (GEOSPreparedIntersects(prepared, geometry_of(other)) == 1) {
            index->found.items[i]->removed = true;
            ARRAY_PUSH(*members, other);
        }
    }
    GEOSPreparedGeom_destroy(prepared);
    GEOSGeom_destroy(shrunk);
}

/* Takes over the members' geometries. */
static GEOSGeometry *union_of(mergeable_area **members, size_t count) {
    GEOSGeometry **areas = allocate(count, sizeof(GEOSGeometry *));
    for (size_t i = 0; i < count; i++) {
        areas[i] = geometry_of(members[i]);
        members[i]->geometry = NULL;
    }
    GEOSGeometry *merged = geos_union(areas, count);
    free(areas);
    return merged;
}

static int by_precedence(const void *first, const void *second) {
    const emitter_rule *a = (*(mergeable_area *const *)first)->rule;
    const emitter_rule *b = (*(mergeable_area *const *)second)->rule;
    return a->scale != b->scale ? COMPARE(b->scale, a->scale) : COMPARE(a, b);
}

/* Gives each rule the union of its areas, less what the rules before it have covered. Should GEOS
 * fail, that rule's areas stay unmerged. */
static void merge_cluster(cluster *members, merged_area_sink *sink, void *context) {
    qsort(members->items, members->count, sizeof(mergeable_area *), by_precedence);
    GEOSGeometry *covered = GEOSGeom_createEmptyPolygon();
    shape_buffer buffer = {0};
    for (size_t first = 0, end = 0; first < members->count; first = end) {
        const emitter_rule *rule = members->items[first]->rule;
        while (end < members->count && members->items[end]->rule == rule) {
            end++;
        }
        GEOSGeometry *merged = union_of(members->items + first, end - first);
        GEOSGeometry *own = merged != NULL ? GEOSDifference(merged, covered) : NULL;
        if (own != NULL) {
            shape_buffer_clear(&buffer);
            area_from_geos(own, &buffer);
            const shape area = shape_buffer_view(&buffer, SHAPE_AREA);
            sink(context, rule, &area);
            for (size_t i = first; i < end; i++) {
                members->items[i]->match->merged = true;
            }
        }
        GEOSGeometry *wider =
            own != NULL && end < members->count ? GEOSUnion(covered, merged) : NULL;
        if (wider != NULL) {
            GEOSGeom_destroy(covered);
            covered = wider;
        }
        GEOSGeom_destroy(merged);
        GEOSGeom_destroy(own);
    }
    GEOSGeom_destroy(covered);
    shape_buffer_free(&buffer);
}

/* Finds the clusters of areas that meet, by a breadth-first search. */
static void merge_group(mergeable_area *group, size_t count, merged_area_sink *sink,
                        void *context) {
    box_index index = {0};
    for (uint32_t i = 0; i < count; i++) {
        box_index_add(&index, shape_bounds(&group[i].figure), i);
    }
    cluster members = {0};
    for (size_t seed = 0; seed < count; seed++) {
        if (index.entries.items[seed].removed) {
            continue;
        }
        index.entries.items[seed].removed = true;
        members.count = 0;
        ARRAY_PUSH(members, &group[seed]);
        for (size_t next = 0; next < members.count; next++) {
            add_neighbours(group, &index, members.items[next], &members);
        }
        if (members.count > 1) {
            merge_cluster(&members, sink, context);
        }
        GEOSGeom_destroy(group[seed].geometry);
    }
    ARRAY_FREE(members);
    box_index_free(&index);
}

/* Within a group, the most detailed area comes first: it is then prepared once for all its
 * neighbours, and not walked through for each of them. */
static int by_group(const void *first, const void *second) {
    const mergeable_area *a = first;
    const mergeable_area *b = second;
    return a->group != b->group                 ? COMPARE(a->group, b->group)
           : a->vertex_count != b->vertex_count ? COMPARE(b->vertex_count, a->vertex_count)
                                                : COMPARE(a->match, b->match);
}

void merge_overlaps(const catalog *map, match_list *matches, merged_area_sink *sink,
                    void *context) {
    ARRAY(mergeable_area) all = {0};
    ARRAY_RESERVE(all, 1);
    for (size_t i = 0; i < matches->count; i++) {
        rule_match *match = &matches->items[i];
        const feature *item = &map->features.items[match->feature_index];
        const emitter_rule *rule = &map->rules->emitters.items[match->rule_index];
        const bool is_land = rule->measured == MEASURE_LAND;
        /* Merging would turn the guessed stretches of an incomplete outline into shore. */
        const bool is_shore = rule->measured == MEASURE_SHORE && !item->incomplete;
        const uint32_t group = is_land ? rule->channel : UINT8_MAX + 1 + match->rule_index;
        /* Two rules that give one feature to one channel are meant to add up. */
        const mergeable_area *last = all.count > 0 ? &all.items[all.count - 1] : NULL;
        const bool adds_up = last != NULL && last->group == group &&
                             last->match->feature_index == match->feature_index;
        if (item->area > 0 && rule->scale > 0 && (is_land || is_shore) && !adds_up) {
            mergeable_area added = {match, rule, group, feature_shape(map, item), 0, NULL};
            for (size_t p = 0; p < added.figure.part_count; p++) {
                added.vertex_count += added.figure.parts[p].count;
            }
            ARRAY_PUSH(all, added);
        }
    }
    qsort(all.items, all.count, sizeof *all.items, by_group);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end].group == all.items[first].group) {
            end++;
        }
        merge_group(all.items + first, end - first, sink, context);
    }
    ARRAY_FREE(all);
}
