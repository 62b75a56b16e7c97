#include "support/check.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "cli/flags/options.h"

#include <stdio.h>

typedef struct request {
    const char *output;
    uint64_t seed;
    uint32_t size[2];
    float weight;
    int mode;
    bool smooth;
} request;

static const option options[] = {
    {"output", "OUT", "", TEXT_OPTION(request, output), .letter = 'o', .required = true},
    {"seed", "S", "", WHOLE_OPTION(request, seed, 0, 0x1p64)},
    {"size", "WxH", "", SIZE_OPTION(request, size, 1, 100)},
    {"weight", "W", "", NUMBER_OPTION(request, weight, -1, 16)},
    {"mode", "far|near", "", CHOICE_OPTION(request, mode)},
    {"smooth", NULL, "", FLAG_OPTION(request, smooth)},
    {0}};

static request asked;
static command_line line;
static problem error;

static bool parse(const char *arguments) {
    static char words[256];
    static char *argv[32];
    (void)snprintf(words, sizeof words, "try %s", arguments);
    int argc = 0;
    for (char *word = strtok(words, " "); word != NULL; word = strtok(NULL, " ")) {
        argv[argc++] = word;
    }
    asked = (request){.weight = 0.5f};
    error = (problem){0};
    line = (command_line){.name = "try",
                          .usage = "FILE",
                          .operand_name = "FILE",
                          .min_operands = 1,
                          .max_operands = 2,
                          .groups = {{NULL, options, &asked}}};
    return command_line_parse(&line, argc, argv, &error);
}

TEST(options_and_operands_come_in_any_order) {
    assert_true(parse("--weight -1 first --mode=NEAR -o - --size 3x4 --smooth -- --second"));
    assert_true(asked.weight == -1 && asked.mode == 1 && asked.smooth);
    assert_true(asked.size[0] == 3 && asked.size[1] == 4);
    assert_string_equal(asked.output, "-");
    assert_int_equal(line.operand_count, 2);
    assert_string_equal(line.operands[0], "first");
    assert_string_equal(line.operands[1], "--second");
}

TEST(what_is_not_given_keeps_its_default) {
    assert_true(parse("- -o out"));
    assert_true(asked.weight == 0.5f);
    assert_false(option_given(&line, "weight"));
    assert_true(refuse_option(&line, "weight", "here", &error));
    assert_false(refuse_group(&line, &asked, "here", &error));
    assert_contains(error.text, "--output does not apply here");
}

TEST(whole_numbers_keep_all_64_bits) {
    assert_true(parse("a -o b --seed 18446744073709551615"));
    assert_true(asked.seed == UINT64_MAX);
    assert_true(parse("a -o b --seed 1e6"));
    assert_int_equal(asked.seed, 1000000);
}

TEST(a_wrong_call_says_what_is_wrong) {
    const char *const cases[][2] = {{"-o b", "FILE is missing"},
                                    {"a", "-o OUT is missing"},
                                    {"a b c -o d", "'c' is one argument too many"},
                                    {"a --wieght 1", "did you mean --weight?"},
                                    {"a -smooth", "did you mean --smooth?"},
                                    {"a --colour", "try --help"},
                                    {"a -o", "-o needs a value"},
                                    {"a -o --smooth", "-o needs a value"},
                                    {"a --output=", "OUT is empty"},
                                    {"a -o b --output c", "given twice"},
                                    {"a --smooth=no", "takes no value"},
                                    {"a --mode fa", "--mode: 'fa' is not one of far|near"},
                                    {"a --weight 17", "from -1 to 16"},
                                    {"a --weight nan", "not a finite number"},
                                    {"a --weight 0x1", "not a finite number"},
                                    {"a --weight 0,5", "like 1234.5"},
                                    {"a --seed -1", "whole number"},
                                    {"a --seed 1.5", "whole number"},
                                    {"a --seed 18446744073709551616", "whole number"},
                                    {"a --size 3", "800x600"},
                                    {"a --size 3x0", "800x600"},
                                    {"a --size 3x4x5", "800x600"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(parse(cases[i][0]));
        assert_true(error.wrong_call);
        assert_contains(error.text, cases[i][1]);
    }
}

TEST(only_a_close_name_is_suggested) {
    const char *const names[] = {"sample", "render", "run"};
    assert_string_equal(closest_name("SMAPLE", names, 3), "sample");
    assert_string_equal(closest_name("rend", names, 3), "render");
    assert_null(closest_name("draw", names, 3));
    char text[32];
    list_names(text, sizeof text, names, 3);
    assert_string_equal(text, "sample, render or run");
    list_names(text, 9, names, 3);
    assert_string_equal(text, "sample, ");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(options_and_operands_come_in_any_order),
                                       cmocka_unit_test(what_is_not_given_keeps_its_default),
                                       cmocka_unit_test(whole_numbers_keep_all_64_bits),
                                       cmocka_unit_test(a_wrong_call_says_what_is_wrong),
                                       cmocka_unit_test(only_a_close_name_is_suggested)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
