/* Areas and lines are shared among cells exactly, and points are found in the areas around them. */
#include "support/check.h"

#include "base/random.h"
#include "import/geometry/cell_cutter.h"
#include "import/geometry/containers.h"
#include "import/geometry/geos_shape.h"

#include <math.h>

enum { GRID = 7, CELLS = GRID * GRID };

/* Cells of no round size, so that their edges round in float32. */
static const field_settings settings = {
    .grid = GRID, .map_size = 1000, .center_x = 30000.3f, .sweeps_per_day = 1, .channel_count = 1};

typedef struct tally {
    amb_field *field;
    double cells[CELLS];
} tally;

static void count_piece(void *context, map_point centre, double size) {
    tally *sums = context;
    const int32_t cell = amb_field_cell_at(sums->field, centre.x, centre.z);
    assert_in_range(cell, 0, CELLS - 1);
    sums->cells[cell] += size;
}

static tally shared(const shape *figure, void (*share)(cell_cutter *, const shape *)) {
    const char *names[AMB_MAX_CHANNELS];
    amb_field_def def = field_settings_def(&settings, names);
    def.channel_names = NULL;
    tally sums = {0};
    assert_ok(amb_field_create(NULL, &def, &sums.field));
    cell_cutter cutter = cutter_make(&settings, count_piece, &sums);
    share(&cutter, figure);
    ARRAY_FREE(cutter.scratch);
    amb_field_destroy(sums.field);
    return sums;
}

static int cell_of(vertex at) {
    const double column = floor((at.x - settings.center_x + 500) * GRID / 1000);
    const double row = floor((at.z + 500) * GRID / 1000);
    return column < 0 || column >= GRID || row < 0 || row >= GRID ? -1 : (int)(column + GRID * row);
}

static bool is_inside(const shape *area, vertex at) {
    bool inside = false;
    for (size_t p = 0; p < area->part_count; p++) {
        const vertex *ring = area->vertices + area->parts[p].first;
        for (size_t i = 1; i < area->parts[p].count; i++) {
            const vertex a = ring[i - 1];
            const vertex b = ring[i];
            inside ^= (a.z > at.z) != (b.z > at.z) &&
                      at.x < a.x + (b.x - a.x) * (at.z - a.z) / (b.z - a.z);
        }
    }
    return inside;
}

enum { CORNERS = 20, RING = CORNERS + 1 };
static const shape_part star_parts[] = {{0, RING, false}, {RING, RING, true}};

/* A jagged ring that may run off the map, with a jagged hole. Each runs either way round. */
static shape random_star(random_stream *dice, vertex vertices[2 * RING]) {
    const vertex middle = {settings.center_x + random_between(dice, -300, 300),
                           random_between(dice, -300, 300)};
    for (int ring = 0; ring < 2; ring++) {
        const double step = (random_below(dice, 2) ? 2 : -2) * M_PI / CORNERS;
        for (int i = 0; i < CORNERS; i++) {
            const double reach =
                ring ? random_between(dice, 20, 170) : random_between(dice, 200, 600);
            vertices[ring * RING + i] =
                (vertex){middle.x + reach * cos(i * step), middle.z + reach * sin(i * step)};
        }
        vertices[ring * RING + CORNERS] = vertices[ring * RING];
    }
    return (shape){SHAPE_AREA, star_parts, 2, vertices};
}

TEST(each_cell_gets_the_area_that_covers_it) {
    enum { SAMPLES = GRID * 60 };
    const double step = 1000.0 / SAMPLES;
    random_stream dice = {1};
    for (int trial = 0; trial < 8; trial++) {
        vertex vertices[2 * RING];
        const shape star = random_star(&dice, vertices);
        double expected[CELLS] = {0};
        for (int row = 0; row < SAMPLES; row++) {
            for (int column = 0; column < SAMPLES; column++) {
                const vertex at = {settings.center_x - 500 + (column + 0.5) * step,
                                   -500 + (row + 0.5) * step};
                expected[cell_of(at)] += is_inside(&star, at) ? step * step : 0;
            }
        }
        const tally sums = shared(&star, cut_area);
        for (int cell = 0; cell < CELLS; cell++) {
            assert_near(sums.cells[cell], expected[cell], 150); /* of 20,408 */
        }
    }
}

TEST(an_area_on_the_map_keeps_its_total) {
    const vertex corners[] = {{29600, -400}, {30400, -400}, {30000, 450}, {29600, -400},
                              {29900, -300}, {30100, -300}, {30000, 0},   {29900, -300}};
    const shape_part parts[] = {{0, 4, false}, {4, 4, true}};
    const tally sums = shared(&(shape){SHAPE_AREA, parts, 2, corners}, cut_area);
    double total = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        total += sums.cells[cell];
    }
    assert_true(fabs(total - (340000 - 30000)) < 1e-3);
}

TEST(each_cell_gets_the_length_that_crosses_it) {
    enum { STEPS = 5000 };
    random_stream dice = {2};
    for (int trial = 0; trial < 8; trial++) {
        vertex vertices[2 * RING];
        shape outline = random_star(&dice, vertices);
        outline.part_count = 1;
        double expected[CELLS + 1] = {0};
        for (int i = 0; i < CORNERS; i++) {
            for (int k = 0; k < STEPS; k++) {
                const vertex at = vertex_between(vertices[i], vertices[i + 1], (k + 0.5) / STEPS);
                expected[cell_of(at) + 1] += vertex_distance(vertices[i], vertices[i + 1]) / STEPS;
            }
        }
        const tally sums = shared(&outline, cut_line);
        for (int cell = 0; cell < CELLS; cell++) {
            assert_near(sums.cells[cell], expected[cell + 1], 0.5);
        }
    }
}

/* So many areas overlap that the index is rebuilt without the points that have their area. */
TEST(each_point_gets_the_smallest_area_around_it) {
    enum { POINTS = 1000, AREAS = 200 };
    static vertex vertices[AREAS][2 * RING];
    random_stream dice = {3};
    placed_list areas = {0};
    placed_list points = {0};
    for (uint32_t i = 0; i < AREAS; i++) {
        const shape star = random_star(&dice, vertices[i]);
        ARRAY_PUSH(areas, (placed_shape){star, {0, 0}, shape_area(&star), POINTS + i});
    }
    for (uint32_t i = 0; i < POINTS; i++) {
        const vertex at = {settings.center_x + random_between(&dice, -900, 900),
                           random_between(&dice, -900, 900)};
        ARRAY_PUSH(points, (placed_shape){.anchor = at, .id = i});
    }
    geos_start();
    uint32_t *containers = find_containers(&areas, &points, POINTS);
    size_t contained = 0;
    for (size_t i = 0; i < POINTS; i++) {
        placed_shape smallest = {.area = INFINITY, .id = NO_CONTAINER};
        for (size_t k = 0; k < AREAS; k++) {
            if (areas.items[k].area < smallest.area &&
                is_inside(&areas.items[k].figure, points.items[i].anchor)) {
                smallest = areas.items[k];
            }
        }
        assert_int_equal(containers[i], smallest.id);
        contained += smallest.id != NO_CONTAINER;
    }
    assert_in_range(contained, POINTS / 2, POINTS - 1);
    free(containers);
    ARRAY_FREE(areas);
    ARRAY_FREE(points);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_cell_gets_the_area_that_covers_it),
        cmocka_unit_test(an_area_on_the_map_keeps_its_total),
        cmocka_unit_test(each_cell_gets_the_length_that_crosses_it),
        cmocka_unit_test(each_point_gets_the_smallest_area_around_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
