/* What the error text offers for a channel name that is not found. */
#include "support/check.h"

#include <ambience/field.h>

#include <stdio.h>

static const char *error_for(const char *const *names, uint32_t count, const char *typed) {
    uint32_t channel = 99;
    assert_int_equal(amb_find_channel(names, count, typed, &channel), AMB_INVALID_ARGUMENT);
    assert_int_equal(channel, 99);
    return amb_last_error();
}

static const char *error_among_defaults(const char *typed) {
    const char *names[AMB_DEFAULT_CHANNEL_COUNT];
    for (uint32_t i = 0; i < AMB_DEFAULT_CHANNEL_COUNT; i++) {
        names[i] = amb_default_channel_name(i);
    }
    return error_for(names, AMB_DEFAULT_CHANNEL_COUNT, typed);
}

TEST(a_slip_or_an_abbreviation_gets_a_suggestion) {
    static const char *const cases[][2] = {
        {"forset", "mean 'forest'"},         {"fores", "mean 'forest'"},
        {"Forests", "mean 'forest'"},        {"oer", "mean 'ore'"},
        {"trafic", "mean 'traffic'"},        {"sea", "mean 'seagull'"},
        {"office hi", "mean 'office_high'"}, {"residental", "mean 'residential_low'"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_contains(error_among_defaults(cases[i][0]), cases[i][1]);
    }
}

TEST(a_name_that_is_not_close_gets_the_list) {
    const char *const names[] = {"cave", NULL, "river"};
    assert_string_equal(error_for(names, 3, "forest"),
                        "unknown channel 'forest'; the channels are cave, river");
    assert_string_equal(error_for(names, 0, "forest"), "unknown channel 'forest'");
    static const char *const far_off[] = {"cave", "wind", "rail", "river", "f", ""};
    for (size_t i = 0; i < sizeof far_off / sizeof far_off[0]; i++) {
        assert_contains(error_among_defaults(far_off[i]), "the channels are residential_low, ");
        assert_contains(amb_last_error(), "seagull, traffic");
    }
}

TEST(long_texts_are_cut_between_names_and_between_characters) {
    char texts[AMB_MAX_CHANNELS][AMB_MAX_CHANNEL_NAME + 1];
    const char *names[AMB_MAX_CHANNELS];
    for (uint32_t i = 0; i < AMB_MAX_CHANNELS; i++) {
        (void)snprintf(texts[i], sizeof texts[i], "%062uz", i);
        names[i] = texts[i];
    }
    char typed[301] = {0};
    for (size_t i = 0; i < 100; i++) {
        (void)snprintf(typed + 3 * i, 4, "森");
    }
    assert_contains(error_for(names, AMB_MAX_CHANNELS, typed), "森'; the channels are 000");
    assert_string_equal(strrchr(amb_last_error(), 'z'), "z, ...");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slip_or_an_abbreviation_gets_a_suggestion),
        cmocka_unit_test(a_name_that_is_not_close_gets_the_list),
        cmocka_unit_test(long_texts_are_cut_between_names_and_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
