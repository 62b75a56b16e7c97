#include "import/cut_areas.h"

#include "import/geometry/box_sides.h"
#include "scene/projection.h"

#include <math.h>

/* The projection bends the box's sides a little, so each is taken at its middle. */
static box project_box(const catalog *map) {
    const box degrees = map->extract_box;
    const vertex middle = vertex_between(degrees.low, degrees.high, 0.5);
    const projector plane = projector_make(&map->middle);
    box metres;
    double unused = 0;
    const bool ok = !box_is_empty(&degrees) &&
                    project(&plane, degrees.low.x, middle.z, &metres.low.x, &unused) &&
                    project(&plane, degrees.high.x, middle.z, &metres.high.x, &unused) &&
                    project(&plane, middle.x, degrees.low.z, &unused, &metres.low.z) &&
                    project(&plane, middle.x, degrees.high.z, &unused, &metres.high.z);
    return ok ? metres : box_empty();
}

extract find_extract(const catalog *map) {
    enum { SAMPLED_FEATURES = 1000 };
    extract found = {.bounds = project_box(map),
                     .sample_step = 1 + map->features.count / SAMPLED_FEATURES};
    for (size_t f = 0; f < map->features.count; f += found.sample_step) {
        const feature *item = &map->features.items[f];
        const shape figure = feature_shape(map, item);
        const vertex at = figure.vertices[figure.parts[0].first];
        if ((item->is_road || bits_intersect(&item->passed, &map->buildings)) &&
            box_holds(&found.bounds, at)) {
            ARRAY_PUSH(found.settlement, at);
        }
    }
    return found;
}

/* What lies this close to the border counts as on it. */
static double border_width(const box *bounds) {
    return vertex_distance(bounds->low, bounds->high) / 50;
}

/* An extract may drop the edge that crosses its border, so a cut line can stop that far short of
 * it. One that stops farther inside has another cause, such as an extract that is no box. */
static double cut_margin(const box *bounds, const shape *outline) {
    double longest_edge = 0;
    for (size_t p = 0; p < outline->part_count; p++) {
        const vertex *line = outline->vertices + outline->parts[p].first;
        for (size_t i = 1; i < outline->parts[p].count; i++) {
            longest_edge = fmax(longest_edge, vertex_distance(line[i - 1], line[i]));
        }
    }
    return fmax(longest_edge, border_width(bounds));
}

static bool is_cut_by_box(const box *bounds, const shape *outline, double margin) {
    enum { MAX_CROSSINGS = 1000 }; /* of the border; the time grows with their square */
    size_t crossings = 0;
    bool has_outer = false;
    bool has_open_outer = false;
    for (size_t p = 0; p < outline->part_count; p++) {
        const shape_part *line = &outline->parts[p];
        const vertex *vertices = outline->vertices + line->first;
        const bool is_open = !part_is_closed(outline, line);
        if (is_open && fmax(box_depth(bounds, vertices[0]),
                            box_depth(bounds, vertices[line->count - 1])) > margin) {
            return false;
        }
        crossings += is_open;
        for (size_t i = 1; i < line->count; i++) {
            crossings += box_holds(bounds, vertices[i - 1]) != box_holds(bounds, vertices[i]);
        }
        has_outer |= !line->hole;
        has_open_outer |= !line->hole && is_open;
    }
    return !box_is_empty(bounds) && crossings <= MAX_CROSSINGS && (has_open_outer || !has_outer);
}

/* One of the two areas that the outline allows. */
typedef struct side {
    lazy_area outer; /* what its outer rings enclose */
    lazy_area area;  /* that, with its holes */
    double perimeter;
    double crowding; /* see crowding() */
    double shared;   /* the square metres that it has in common with the straight-edged area */
} side;

/* What is known of an area that is being closed. */
typedef struct cut_outline {
    const extract *source;
    shape outline;
    double margin;         /* how far inside the box its outline may stop */
    double missing_length; /* of its outline, estimated */
    double straight_size;  /* of the straight-edged area's part in the box */
    bool is_open_land;
} cut_outline;

/* A hole lies inside the outer ring. Near the border it may only seem to, since an edge of that
 * ring can cross the box and have no node in it. */
static bool holds_a_hole(const cut_outline *cut, side *one) {
    for (size_t p = 0; p < cut->outline.part_count; p++) {
        const shape_part *line = &cut->outline.parts[p];
        const vertex at = cut->outline.vertices[line->first + line->count / 2];
        if (line->hole &&
            box_depth(&cut->source->bounds, at) > border_width(&cut->source->bounds) &&
            lazy_area_covers(&one->outer, at)) {
            return true;
        }
    }
    return false;
}

/* Roughly the logarithm of how likely it is that this side is the area. */
static double score(const cut_outline *cut, side *one) {
    const double hole_weight = 8;
    const double crowding_weight = 2;
    /* The shorter way around the box is the likelier, unless enough is missing for either. */
    const double shortness = -log(one->perimeter + cut->missing_length + cut->margin);
    const double likeness =
        one->shared / fmax(1, fmax(cut->straight_size, geos_area(one->area.geometry)));
    if (!cut->is_open_land) {
        return shortness + likeness;
    }
    return shortness + likeness + hole_weight * holds_a_hole(cut, one) -
           crowding_weight * log1p(one->crowding);
}

/* The buildings and roads in an area, against the few that a wood of its size might have. */
static double crowding(const extract *source, lazy_area *area) {
    const double square_metres_each = 2e5;
    size_t held = 0;
    for (size_t i = 0; i < source->settlement.count; i++) {
        held += lazy_area_covers(area, source->settlement.items[i]);
    }
    const double step = (double)source->sample_step;
    return (double)held * step / (step + geos_area(area->geometry) / square_metres_each);
}

/* The caller frees the areas of both sides. */
static void find_sides(const cut_outline *cut, const GEOSGeometry *straight_inside, side sides[2]) {
    const box_sides outers = divide_box(&cut->source->bounds, &cut->outline, false);
    const box_sides holes = divide_box(&cut->source->bounds, &cut->outline, true);
    /* What the straight-edged area has inside a hole is an island. */
    GEOSGeometry *in_holes = geos_difference(straight_inside, holes.areas[1]);
    for (int i = 0; i < 2; i++) {
        GEOSGeometry *holed = geos_difference(outers.areas[i], holes.areas[0]);
        GEOSGeometry *islands = geos_difference(in_holes, outers.areas[i]);
        GEOSGeometry *area = geos_sym_difference(holed, islands);
        GEOSGeometry *unshared = geos_difference(straight_inside, area);
        sides[i] = (side){.outer = {.geometry = outers.areas[i]},
                          .area = {.geometry = area},
                          .perimeter = outers.perimeters[i],
                          .shared = cut->straight_size - geos_area(unshared)};
        sides[i].crowding = cut->is_open_land ? crowding(cut->source, &sides[i].area) : 0;
        GEOSGeom_destroy(unshared);
        GEOSGeom_destroy(islands);
        GEOSGeom_destroy(holed);
    }
    GEOSGeom_destroy(in_holes);
    GEOSGeom_destroy(holes.areas[0]);
    GEOSGeom_destroy(holes.areas[1]);
}

static cut_outline describe_cut(const extract *source, const catalog *map, const feature *item) {
    cut_outline cut = {.source = source,
                       .outline = stored_shape(map, SHAPE_LINE, item->known_outline)};
    cut.margin = item->has_whole_ways ? border_width(&source->bounds)
                                      : cut_margin(&source->bounds, &cut.outline);
    cut.is_open_land = !bits_intersect(&item->passed, &map->buildings) &&
                       !bits_intersect(&item->passed, &map->land_uses) &&
                       !bits_have(&item->passed, map->rules->districts);
    cut.missing_length =
        cut.is_open_land ? shape_length(&cut.outline) * (1 / item->known_share - 1) : 0;
    return cut;
}

GEOSGeometry *close_along_extract(const extract *source, const catalog *map, feature *item,
                                  const GEOSGeometry *straight) {
    const double sure_lead = 2; /* in the score; with less, the choice is reported as a guess */
    const double tie = 0.25;    /* a smaller lead goes to the shorter way around */
    const double most_crowding = 20;
    cut_outline cut = describe_cut(source, map, item);
    if (!is_cut_by_box(&source->bounds, &cut.outline, cut.margin)) {
        return NULL;
    }
    GEOSGeometry *whole_box = box_to_geos(&source->bounds);
    GEOSGeometry *beyond = geos_difference(straight, whole_box);
    GEOSGeometry *straight_inside = geos_difference(straight, beyond);
    cut.straight_size = geos_area(straight_inside);
    side sides[2];
    find_sides(&cut, straight_inside, sides);
    const double lead = score(&cut, &sides[1]) - score(&cut, &sides[0]);

    const side *best = &sides[lead > tie];
    const GEOSGeometry *inside = best->area.geometry;
    /* Outside the box there is only the straight-edged area to go by, unless it is inside out. */
    const bool is_inside_out = best->shared < cut.straight_size / 4 && geos_area(inside) > 0;
    GEOSGeometry *closed = NULL;
    /* If both sides are built over, the file lacks some of the outline inside the box too. */
    if (best->crowding <= most_crowding || best->shared > geos_area(inside) / 2) {
        closed = is_inside_out ? GEOSGeom_clone(inside) : geos_sym_difference(inside, beyond);
        item->closure = fabs(lead) >= sure_lead ? CLOSED_ALONG_BOX : CLOSED_ON_A_GUESS;
    }
    for (int i = 0; i < 2; i++) {
        lazy_area_free(&sides[i].outer);
        lazy_area_free(&sides[i].area);
    }
    GEOSGeom_destroy(straight_inside);
    GEOSGeom_destroy(beyond);
    GEOSGeom_destroy(whole_box);
    return closed;
}
