#include "scene/demo/stages.h"

enum { MAX_ROUTE_POINTS = 12 };
static const float POINT_SPACING = 70.0f;

/* A curve through its points, up to the first that is left at zero. An end that stops short of the
 * map's edge is drawn a little past the road that it joins, and is cut back to it. */
typedef struct route {
    road_class class_id;
    uint8_t lanes;
    map_point points[MAX_ROUTE_POINTS];
} route;

/* clang-format off */
static const route ROUTES[] = {
    /* The bypass, and the highway from the north to the port. */
    {ROAD_HIGHWAY, 6, {{-7160, -700}, {-5600, -500}, {-4200, 350}, {-2900, 1450}, {-1000, 2000},
                       {1000, 2200}, {2800, 1800}, {4300, 1950}, {5700, 2800}, {7160, 3150}}},
    {ROAD_HIGHWAY, 4, {{900, 7160}, {1100, 5600}, {1900, 4000}, {2650, 2500}, {2800, 1000},
                       {3250, -500}, {3100, -1800}, {2900, -2700}}},
    /* Three rings, from the inside out. */
    {ROAD_AVENUE, 4, {{-1950, -3120}, {-1950, -1800}, {-1400, -750}, {-400, -350}, {900, -350},
                      {1650, -1050}, {1800, -2620}}},
    {ROAD_AVENUE, 4, {{-2950, -3900}, {-3000, -2100}, {-2600, -600}, {-1700, 350}, {-600, 900},
                      {700, 1000}, {2100, 600}, {3400, -100}, {4250, -1100}, {4600, -2250}}},
    {ROAD_AVENUE, 2, {{-4300, -5700}, {-4150, -4200}, {-4350, -2500}, {-4400, -900}, {-3900, 1200},
                      {-2900, 2700}, {-1400, 3300}, {400, 3400}, {2200, 3150}, {3900, 2300},
                      {4900, 700}, {5650, -750}}},
    /* Out from downtown. */
    {ROAD_AVENUE, 4, {{-7160, -2000}, {-6100, -1900}, {-4600, -1900}, {-3300, -1600},
                      {-1900, -1400}, {-600, -1300}, {450, -1400}, {1900, -1450}, {3500, -1150},
                      {4600, -300}, {5300, 450}}},
    {ROAD_AVENUE, 6, {{500, -2680}, {450, -1400}, {300, 0}, {200, 1600}, {150, 2700}, {0, 3520}}},
    {ROAD_AVENUE, 4, {{1150, -2650}, {1100, -1400}, {1500, -100}, {2150, 1150}, {3000, 2250},
                      {3400, 2800}}},
    {ROAD_AVENUE, 4, {{-1350, -2900}, {-1350, -1500}, {-1750, -250}, {-2500, 1000},
                      {-3450, 2250}}},
    /* On into the country. */
    {ROAD_AVENUE, 2, {{-250, 3250}, {-300, 4200}, {-450, 5200}, {-250, 6200}, {-600, 7160}}},
    {ROAD_AVENUE, 2, {{2950, 2700}, {3900, 3400}, {4750, 4350}, {5400, 5600}, {6200, 7160}}},
    {ROAD_AVENUE, 2, {{-3050, 2300}, {-3900, 3200}, {-4700, 4000}, {-5150, 5300}, {-6000, 6100},
                      {-7160, 6400}}},
    {ROAD_AVENUE, 2, {{4700, 700}, {5400, 950}, {6100, 1350}, {7160, 1650}}},
    {ROAD_STREET, 2, {{-6150, -3200}, {-6050, -1900}, {-5600, -700}, {-5750, 700}, {-5850, 1900},
                      {-5500, 3100}, {-4700, 4000}, {-3400, 4500}, {-1900, 4650}, {-450, 5200},
                      {1300, 5250}}},
    {ROAD_STREET, 2, {{1000, 4900}, {2000, 5400}, {3200, 5650}, {4200, 5250}, {4750, 4350},
                      {5600, 3500}, {6050, 2400}, {6100, 1350}, {6300, 100}}},
    {ROAD_STREET, 2, {{-7160, 2600}, {-6500, 2150}, {-5850, 1900}, {-4800, 1700}, {-3650, 1350}}},
};
/* clang-format on */

static bool ends_inland(map_point end) {
    return greater(fabsf(end.x), fabsf(end.z)) < HALF_MAP - 100.0f;
}

static void add_main_road(drawn_roads *roads, polyline line, road_class class_id, uint8_t lanes) {
    ARRAY_PUSH(*roads,
               (drawn_road){line,
                            class_id,
                            lanes,
                            true,
                            {ends_inland(line.items[0]), ends_inland(line.items[line.count - 1])}});
}

static void draw_route(const route *way, drawn_roads *roads) {
    size_t count = 0;
    while (count < MAX_ROUTE_POINTS && (way->points[count].x != 0 || way->points[count].z != 0)) {
        count++;
    }
    add_main_road(roads, curve_through(way->points, count, POINT_SPACING), way->class_id,
                  way->lanes);
}

static void draw_coast_road(const land *ground, drawn_roads *roads) {
    enum { STOPS = 48 };
    map_point stops[STOPS + 1];
    for (int i = 0; i <= STOPS; i++) {
        stops[i] = (map_point){(HALF_MAP - 8.0f) * (2.0f * (float)i / STOPS - 1.0f), 1500.0f};
        const float inland =
            110.0f + 110.0f * clamped((fabsf(stops[i].x - 700.0f) - 2600.0f) / 1200.0f, 0, 1);
        while (layer_at(ground->sea, stops[i]) > inland) {
            stops[i].z -= 10.0f;
        }
    }
    for (int i = 1; i < STOPS; i++) {
        const float smoothed = 0.25f * (stops[i - 1].z + 2.0f * stops[i].z + stops[i + 1].z);
        stops[i].z = greater(smoothed, stops[i].z - 40.0f);
    }
    add_main_road(roads, curve_through(stops, STOPS + 1, POINT_SPACING), ROAD_AVENUE, 4);
}

/* `side` is 1 for the river's left bank, and -1 for its right. */
static void draw_embankment(const land *ground, float side, drawn_roads *roads) {
    polyline line = {0};
    for (size_t i = 2; i < ground->river.count; i += 2) {
        const map_point middle = ground->river.items[i];
        const map_point across = left_of(direction_to(ground->river.items[i - 2], middle));
        if (middle.z < 1150.0f) {
            ARRAY_PUSH(line,
                       point_along(middle, across, side * (river_half_width(ground, i) + 45.0f)));
        }
    }
    ARRAY_PUSH(*roads, (drawn_road){line, ROAD_STREET, 2, true, {true, true}});
}

void draw_main_roads(land *ground, drawn_roads *roads) {
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++) {
        draw_route(&ROUTES[i], roads);
    }
    draw_coast_road(ground, roads);
    polyline frontage = {0};
    for (size_t i = 0; i < roads->count; i++) {
        const drawn_road *way = &roads->items[i];
        for (size_t at = 0; at < way->line.count && way->class_id != ROAD_HIGHWAY; at++) {
            ARRAY_PUSH(frontage, way->line.items[at]);
        }
    }
    land_grow_along(ground, frontage.items, frontage.count);
    ARRAY_FREE(frontage);
    draw_embankment(ground, 1.0f, roads);
    draw_embankment(ground, -1.0f, roads);
}
