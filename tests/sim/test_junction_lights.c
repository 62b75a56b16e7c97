#include "scene_text.h"

#include "scene/junction_lights.h"

/* The lights of a junction at 0, 0, each as "bearing:vehicle mask/pedestrian mask". */
static void assert_lights(const char *roads, int groups, const char *expected) {
    char *text = format_text("{'junctions': [{'x': 0, 'z': 0}], 'roads': [%s]}", roads);
    scene_def scene = scene_of(text);
    const junction *crossing = &scene.junctions.items[0];
    char lights[256] = "";
    for (int i = 0; i < crossing->light_count; i++) {
        (void)snprintf(lights + strlen(lights), sizeof lights - strlen(lights), "%g:%d/%d ",
                       crossing->lights[i].bearing, crossing->lights[i].vehicle_groups,
                       crossing->lights[i].pedestrian_groups);
    }
    assert_string_equal(lights, expected);
    assert_int_equal(crossing->group_count, groups);
    scene_free(&scene);
    free(text);
}

#define EAST_WEST "{'points': [[-900, 0], [0, 0], [900, 0]]}"

TEST(opposite_approaches_share_a_group) {
    assert_lights(EAST_WEST ", {'points': [[0, -900], [0, 900]]}", 2,
                  "0:1/2 90:2/1 180:1/2 270:2/1 ");
    assert_lights(EAST_WEST ", {'points': [[0, -900], [0, 0]]}", 2, "90:1/2 180:2/1 270:1/2 ");
    assert_lights(EAST_WEST ", {'points': [[0, 0], [0, 99]]}, {'points': [[0, 0], [99, -99]]}", 3,
                  "0:1/2 90:2/4 135:4/1 270:2/4 ");
}

TEST(a_lone_road_gets_a_group_for_people) {
    assert_lights(EAST_WEST, 2, "90:1/2 270:1/2 ");
}

TEST(only_traffic_that_enters_gets_a_light) {
    assert_lights("{'points': [[-99, 5], [99, 5]], 'one_way': true},"
                  "{'points': [[0, 0], [0, 99]], 'one_way': true},"
                  "{'points': [[-99, -16], [99, -16]]}, {'points': [[0, 0], [3, 3]]}",
                  2, "270:1/2 ");
}

TEST(approaches_from_nearly_one_way_share_a_light) {
    assert_lights("{'points': [[0, 99], [0, 0]]}, {'points': [[-20, 99], [0, 0]]}", 2, "0:1/2 ");
}

TEST(every_junction_of_a_large_grid_is_found_and_roadless_ones_go) {
    enum { SIDE = 30 };
    scene_def scene;
    scene_init(&scene);
    for (uint32_t i = 0; i < SIDE; i++) {
        const float at = (float)i * 128.0f - 1024.0f;
        const map_point ends[] = {{at, -5000}, {at, 5000}, {-5000, at}, {5000, at}};
        for (uint32_t end = 0; end < 4; end++) {
            ARRAY_PUSH(scene.road_points, ends[end]);
        }
        ARRAY_PUSH(scene.roads, (road){4 * i, 2, ROAD_STREET, 2, false, false});
        ARRAY_PUSH(scene.roads, (road){4 * i + 2, 2, ROAD_STREET, 2, false, false});
        for (int column = 0; column < SIDE; column++) {
            const float x = (float)column * 128.0f - 1024.0f;
            ARRAY_PUSH(scene.junctions, (junction){.x = x - 4.0f, .z = at - 4.0f, .radius = 10.0f});
        }
        ARRAY_PUSH(scene.junctions, (junction){.x = 64.0f, .z = at + 64.0f, .radius = 10.0f});
    }
    size_t first_removed = 0;
    assert_int_equal(scene_derive_lights(&scene, &first_removed), SIDE);
    assert_int_equal(first_removed, SIDE);
    assert_int_equal(scene.junctions.count, SIDE * SIDE);
    for (size_t i = 0; i < scene.junctions.count; i++) {
        assert_int_equal(scene.junctions.items[i].light_count, 4);
    }
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opposite_approaches_share_a_group),
        cmocka_unit_test(a_lone_road_gets_a_group_for_people),
        cmocka_unit_test(only_traffic_that_enters_gets_a_light),
        cmocka_unit_test(approaches_from_nearly_one_way_share_a_light),
        cmocka_unit_test(every_junction_of_a_large_grid_is_found_and_roadless_ones_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
