#include "support/basics.h"
#include "support/check.h"

#include <ambience/lights.h>

#include <stdbool.h>

enum { MOST_LIGHTS = 24, LONGEST_TURN = 1 + 6 + 2 + 1 };

/* Dark, red, yellow, red with yellow (B, for both), green, and flashing green. */
static char letter(uint32_t lamps) {
    return ".RYBG???????F???"[lamps];
}

/* Steps a junction, and checks one light's heads at the start and after each step. */
static void assert_sequence(uint32_t groups, uint32_t waiting, amb_light watched,
                            const char *vehicle, const char *pedestrian) {
    amb_light lights[] = {watched, {0, 1, 0}, {0, groups > 1 ? 2 : 0, 0}};
    amb_junction junction;
    char seen[2][40] = {{0}};
    assert_ok(amb_junction_init(&junction, groups, lights, 3));
    for (size_t step = 0; step < strlen(vehicle); step++) {
        seen[0][step] = letter(AMB_VEHICLE_LAMPS(lights[0].state));
        seen[1][step] = letter(AMB_PEDESTRIAN_LAMPS(lights[0].state));
        assert_int_equal(lights[0].state >> 8, watched.state >> 8);
        assert_ok(amb_junction_step(&junction, waiting, lights, 3));
    }
    assert_string_equal(seen[0], vehicle);
    assert_string_equal(seen[1], pedestrian);
}

TEST(contested_green_lasts_six_steps) {
    assert_sequence(2, 3, (amb_light){0, 1, 1}, "BGGGGGGYYRRRRRRRRRRRBG", "GGGGGGGFFRRRRRRRRRRRGG");
    assert_sequence(2, 3, (amb_light){0, 2, 2}, "RRRRRRRRRRBGGGGGGYYRRR", "RRRRRRRRRRGGGGGGGFFRRR");
}

TEST(unwanted_green_lasts_two_steps_and_unopposed_green_for_ever) {
    assert_sequence(2, 2, (amb_light){0, 1, 2}, "BGGYYRRRRRRRRRRR", "RRRRRRGGGGGGGGGG");
    assert_sequence(2, 0, (amb_light){0, 1, 2}, "BGGGGGGGGGGG", "RRRRRRRRRRRR");
    assert_sequence(1, UINT32_MAX, (amb_light){0, 1, 1}, "BGGGGGGGGGGG", "GGGGGGGGGGGG");
}

TEST(a_head_in_both_groups_stays_green) {
    assert_sequence(2, 2, (amb_light){0, 3, 3}, "BGGGGGGGGG", "GGGGGGGGGG");
}

TEST(a_head_with_no_group_is_dark_and_unknown_bits_are_kept) {
    assert_sequence(2, 2, (amb_light){0xA544, 0, 1}, ".......", "GGGFFRR");
    assert_sequence(2, 2, (amb_light){0xA544, 1, 0}, "BGGYYRR", ".......");
}

TEST(a_group_of_pedestrians_alone_always_waits) {
    assert_sequence(3, 0, (amb_light){0, 1, 4}, "BGGYYRRRRRRRRR", "RRRRRRGGGGGGGG");
    assert_sequence(3, 1, (amb_light){0, 1, 4}, "BGGGGGGYYRRRRRRRRRRRB", "RRRRRRRRRRGGGGGGGFFRR");
}

TEST(the_next_group_is_the_first_waiting_in_rotation_and_is_then_fixed) {
    amb_junction junction;
    assert_ok(amb_junction_init(&junction, 16, NULL, 0));
    for (int step = 0; step < 300; step++) {
        assert_ok(amb_junction_step(&junction, 0, NULL, 0));
    }
    assert_int_equal(junction.steps, 255);
    const uint8_t turns[] = {3, 16, 1, 3};
    for (int i = 0; i < 4; i++) {
        while (junction.phase == AMB_PHASE_ONGOING) {
            assert_ok(amb_junction_step(&junction, 0x8005, NULL, 0));
        }
        while (junction.phase != AMB_PHASE_ONGOING) {
            assert_ok(amb_junction_step(&junction, 0x0002, NULL, 0));
        }
        assert_int_equal(junction.current_group, turns[i]);
    }
}

static void assert_safe_change(uint32_t before, uint32_t after) {
    const char change[] = {letter(AMB_VEHICLE_LAMPS(before)), letter(AMB_VEHICLE_LAMPS(after)), 0};
    assert_contains("RR RB BG GG GY YY YR ..", change);
    const char walk[] = {letter(AMB_PEDESTRIAN_LAMPS(before)), letter(AMB_PEDESTRIAN_LAMPS(after)),
                         0};
    assert_contains("RR RG GG GF FF FR ..", walk);
}

/* A group, once waiting, waits until it has had green. */
static void run_random_junction(random_stream *random) {
    const uint32_t groups = 1 + random_below(random, AMB_MAX_JUNCTION_GROUPS);
    const uint32_t count = 1 + random_below(random, MOST_LIGHTS);
    amb_light lights[MOST_LIGHTS];
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t bits = random_next(random);
        const uint64_t sparse = bits & random_next(random);
        lights[i] = (amb_light){0, (uint16_t)(sparse % (1u << groups)),
                                (uint16_t)((sparse >> 32) % (1u << groups))};
    }
    amb_junction junction;
    assert_ok(amb_junction_init(&junction, groups, lights, count));
    uint32_t waited[AMB_MAX_JUNCTION_GROUPS] = {0};
    const uint32_t calm = 1 + random_below(random, 60);
    for (int step = 0; step < 400; step++) {
        uint32_t waiting = 0;
        for (uint32_t group = 0; group < groups; group++) {
            if (junction.phase == AMB_PHASE_ONGOING && junction.current_group == group + 1) {
                waited[group] = 0;
            }
            waited[group] += waited[group] > 0 || random_below(random, calm) == 0;
            waiting |= (uint32_t)(waited[group] > 0) << group;
            assert_true(waited[group] <= groups * LONGEST_TURN);
        }
        amb_light before[MOST_LIGHTS];
        memcpy(before, lights, count * sizeof lights[0]);
        assert_ok(amb_junction_step(&junction, waiting, lights, count));
        for (uint32_t i = 0; i < count; i++) {
            assert_safe_change(before[i].state, lights[i].state);
        }
    }
}

TEST(a_waiting_group_is_always_served_and_green_never_turns_red_without_yellow) {
    random_stream random = {3};
    for (int trial = 0; trial < 200; trial++) {
        run_random_junction(&random);
    }
}

TEST(wrong_arguments_are_refused) {
    amb_junction junction = {0};
    amb_light light = {0, 1, 4};
    assert_refused(amb_junction_step(&junction, 0, NULL, 0), AMB_INVALID_ARGUMENT, "of 0 groups");
    assert_refused(amb_junction_init(&junction, 0, NULL, 0), AMB_INVALID_ARGUMENT, "1 to 16");
    assert_refused(amb_junction_init(&junction, 17, NULL, 0), AMB_INVALID_ARGUMENT, "not 17");
    assert_refused(amb_junction_init(&junction, 2, &light, 1), AMB_INVALID_ARGUMENT, "light 0");
    assert_refused(amb_junction_init(&junction, 2, NULL, 1), AMB_INVALID_ARGUMENT, "NULL");
    assert_string_equal(amb_phase_name(AMB_PHASE_ENDING), "ending");
    assert_null(amb_phase_name(4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contested_green_lasts_six_steps),
        cmocka_unit_test(unwanted_green_lasts_two_steps_and_unopposed_green_for_ever),
        cmocka_unit_test(a_head_in_both_groups_stays_green),
        cmocka_unit_test(a_head_with_no_group_is_dark_and_unknown_bits_are_kept),
        cmocka_unit_test(a_group_of_pedestrians_alone_always_waits),
        cmocka_unit_test(the_next_group_is_the_first_waiting_in_rotation_and_is_then_fixed),
        cmocka_unit_test(a_waiting_group_is_always_served_and_green_never_turns_red_without_yellow),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
