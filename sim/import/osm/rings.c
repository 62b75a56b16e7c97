#include "import/osm/rings.h"

#include <assert.h>
#include <math.h>

/* Line i has the ends 2i and 2i + 1, so `end ^ 1` is the other end of the same line. */
typedef struct line_end {
    vertex at;
    uint32_t index;
    bool hole;
} line_end;

#define NO_PARTNER UINT32_MAX

static line_end end_of(const shape *lines, uint32_t index) {
    const shape_part *line = &lines->parts[index / 2];
    assert(line->count >= 2);
    return (line_end){lines->vertices[line->first + (index % 2 == 0 ? 0 : line->count - 1)], index,
                      line->hole};
}

static void pair_up(uint32_t *partners, uint32_t first, uint32_t second) {
    partners[first] = second;
    partners[second] = first;
}

/* Where an outer ring touches a hole, sorting by role keeps the two apart. */
static int by_place(const void *first, const void *second) {
    const line_end *a = first;
    const line_end *b = second;
    return a->at.x != b->at.x   ? COMPARE(a->at.x, b->at.x)
           : a->at.z != b->at.z ? COMPARE(a->at.z, b->at.z)
           : a->hole != b->hole ? (int)a->hole - (int)b->hole
                                : COMPARE(a->index, b->index);
}

/* For each end, the end that it meets, or NO_PARTNER. The caller frees the array. */
static uint32_t *pair_ends_that_meet(const shape *lines) {
    uint32_t *partners = allocate(2 * lines->part_count, sizeof *partners);
    line_end *ends = allocate(2 * lines->part_count, sizeof *ends);
    size_t count = 0;
    for (uint32_t end = 0; end < 2 * lines->part_count; end++) {
        const bool is_ring = same_vertex(end_of(lines, end).at, end_of(lines, end ^ 1).at);
        partners[end] = is_ring ? end ^ 1 : NO_PARTNER;
        if (!is_ring) {
            ends[count++] = end_of(lines, end);
        }
    }
    qsort(ends, count, sizeof *ends, by_place);
    for (size_t i = 1; i < count; i++) {
        if (partners[ends[i - 1].index] == NO_PARTNER && same_vertex(ends[i - 1].at, ends[i].at)) {
            pair_up(partners, ends[i - 1].index, ends[i].index);
        }
    }
    free(ends);
    return partners;
}

/* In degrees of latitude; near enough to compare distances within one area. */
static double rough_distance(vertex from, vertex to) {
    return hypot(remainder(to.x - from.x, 360) * cos(from.z * M_PI / 180), to.z - from.z);
}

/* Follows the joined lines from an open end to the open end at which they stop. */
static uint32_t follow_chain(const shape *lines, const uint32_t *partners, uint32_t end,
                             double *length) {
    for (;; end = partners[end ^ 1]) {
        const vertex *line = lines->vertices + lines->parts[end / 2].first;
        for (uint32_t i = 1; i < lines->parts[end / 2].count; i++) {
            *length += rough_distance(line[i - 1], line[i]);
        }
        if (partners[end ^ 1] == NO_PARTNER) {
            return end ^ 1;
        }
    }
}

/* An edge that might close a gap. */
typedef struct gap_edge {
    double cost;
    uint32_t from;
    uint32_t to;
} gap_edge;

static int cheapest_first(const void *first, const void *second) {
    const gap_edge *a = first;
    const gap_edge *b = second;
    return a->cost != b->cost   ? COMPARE(a->cost, b->cost)
           : a->from != b->from ? COMPARE(a->from, b->from)
                                : COMPARE(a->to, b->to);
}

/* Shortest first joins the two banks of a cut river, and closes a cut bay on itself. */
static bool close_gaps(const shape *lines, uint32_t *partners) {
    /* With more ends, trying every pair would be slow, and each chain just closes on itself. */
    enum { MAX_PAIRED_ENDS = 1024 };
    ARRAY(line_end) open = {0};
    for (uint32_t end = 0; end < 2 * lines->part_count; end++) {
        if (partners[end] == NO_PARTNER) {
            ARRAY_PUSH(open, end_of(lines, end));
        }
    }
    ARRAY(gap_edge) edges = {0};
    ARRAY_RESERVE(edges, 1);
    for (size_t i = 0; i < open.count; i++) {
        const line_end from = open.items[i];
        double length = 0;
        const line_end far_end = end_of(lines, follow_chain(lines, partners, from.index, &length));
        /* A chain that is nearly straight would enclose nothing, so it closes on itself last. */
        const double gap = rough_distance(from.at, far_end.at);
        ARRAY_PUSH(edges,
                   (gap_edge){gap < 0.9 * length ? gap : INFINITY, from.index, far_end.index});
        for (size_t k = 0; k < i && open.count <= MAX_PAIRED_ENDS; k++) {
            const line_end to = open.items[k];
            if (to.index != far_end.index && to.hole == from.hole) {
                ARRAY_PUSH(edges, (gap_edge){rough_distance(from.at, to.at), from.index, to.index});
            }
        }
    }
    qsort(edges.items, edges.count, sizeof *edges.items, cheapest_first);
    for (size_t i = 0; i < edges.count; i++) {
        const gap_edge *next = &edges.items[i];
        if (partners[next->from] == NO_PARTNER && partners[next->to] == NO_PARTNER) {
            pair_up(partners, next->from, next->to);
        }
    }
    /* Chains of mixed roles can leave an end of each role. */
    for (size_t i = 0; i < open.count; i++) {
        double length = 0;
        const uint32_t end = open.items[i].index;
        if (partners[end] == NO_PARTNER) {
            pair_up(partners, end, follow_chain(lines, partners, end, &length));
        }
    }
    const bool had_gaps = open.count > 0;
    ARRAY_FREE(edges);
    ARRAY_FREE(open);
    return had_gaps;
}

static void append_new_vertex(vertex_list *ring, vertex at) {
    if (ring->count == 0 || !same_vertex(ring->items[ring->count - 1], at)) {
        ARRAY_PUSH(*ring, at);
    }
}

/* Appends the lines that are joined, from `start` to an open end or back to `start`. */
static void add_chain(const shape *lines, const uint32_t *partners, uint32_t start, bool *used,
                      shape_buffer *chains) {
    vertex_list chain = {0};
    bool hole = true;
    uint32_t end = start;
    for (; end != NO_PARTNER && !used[end / 2]; end = partners[end ^ 1]) {
        const shape_part *line = &lines->parts[end / 2];
        for (uint32_t i = 0; i < line->count; i++) {
            const uint32_t step = end % 2 == 0 ? i : line->count - 1 - i;
            append_new_vertex(&chain, lines->vertices[line->first + step]);
        }
        used[end / 2] = true;
        hole = hole && line->hole;
    }
    if (chain.count > 0) {
        if (end == start) {
            append_new_vertex(&chain, chain.items[0]);
        }
        shape_buffer_add(chains, chain.items, chain.count, hole);
    }
    ARRAY_FREE(chain);
}

static void add_chains(const shape *lines, const uint32_t *partners, shape_buffer *chains) {
    bool *used = allocate(lines->part_count, sizeof *used);
    for (uint32_t end = 0; end < 2 * lines->part_count; end++) {
        if (partners[end] == NO_PARTNER) {
            add_chain(lines, partners, end, used, chains);
        }
    }
    for (uint32_t line = 0; line < lines->part_count; line++) {
        add_chain(lines, partners, 2 * line, used, chains);
    }
    free(used);
}

void join_into_chains(const shape *lines, shape_buffer *chains) {
    uint32_t *partners = pair_ends_that_meet(lines);
    add_chains(lines, partners, chains);
    free(partners);
}

bool join_into_rings(const shape *lines, shape_buffer *rings) {
    uint32_t *partners = pair_ends_that_meet(lines);
    const bool had_gaps = close_gaps(lines, partners);
    add_chains(lines, partners, rings);
    free(partners);
    return had_gaps;
}
