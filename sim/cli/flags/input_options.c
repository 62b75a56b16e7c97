/* The options that say how to read a source and its tables. */
#include "cli/flags/common_options.h"

#include <float.h>
#include <math.h>

static bool read_grid(const option *self, const char *text, void *value, problem *error) {
    field_flags *flags = value;
    const option member = {WHOLE_OPTION(field_flags, grid, self->low, self->high)};
    flags->has_grid = true;
    return option_read_whole(&member, text, &flags->grid, error);
}

static bool read_map_size(const option *self, const char *text, void *value, problem *error) {
    field_flags *flags = value;
    const option member = {NUMBER_OPTION(field_flags, map_size, self->low, self->high)};
    flags->has_map_size = true;
    return option_read_number(&member, text, &flags->map_size, error);
}

static bool read_center(const option *self, const char *text, void *value, problem *error) {
    field_flags *flags = value;
    double center[2];
    if (!option_read_numbers(self, text, center, 2, error)) {
        return false;
    }
    if (fabs(center[0]) > FLT_MAX || fabs(center[1]) > FLT_MAX) {
        return FAIL_CALL(error, "%s is beyond the range of float32", text);
    }
    flags->has_center = true;
    flags->center_x = (float)center[0];
    flags->center_z = (float)center[1];
    return true;
}

option_group field_option_group(field_flags *flags) {
    static const option entries[] = {
        {"grid", "N", "cells on a side of the map (64)", read_grid, .low = 1,
         .high = AMB_MAX_CELLS_PER_SIDE},
        {"map-size", "METRES", "the length of a side of the map (14336)", read_map_size, .low = 1,
         .high = 1e6},
        {"center", "X,Z", "the middle of the map, in metres east and north (0,0)",
         .read = read_center},
        {"channels", "A,B,C", "the channels' names (the 19 that 'ambience inspect demo' lists)",
         TEXT_OPTION(field_flags, channels)},
        {0}};
    *flags = (field_flags){0};
    return (option_group){"Field", entries, flags};
}

option_group table_option_group(table_options *options) {
    static const option entries[] = {
        {"up", "y|z", "the column that is height; the other is north (y)",
         CHOICE_OPTION(table_options, up)},
        {"unit", "METRES", "the length of one unit of the coordinates, such as 0.01 for Unreal (1)",
         NUMBER_OPTION(table_options, unit, 1e-9, 1e9)},
        {"decimal", "auto|point|comma", "the decimal mark, if the table leaves it in doubt (auto)",
         CHOICE_OPTION(table_options, decimal)},
        {"delimiter", "auto|comma|semicolon|tab", "what stands between cells (auto)",
         CHOICE_OPTION(table_options, delimiter)},
        {"encoding", "auto|utf-8|utf-16le|utf-16be|windows-1252", "how the text is stored (auto)",
         CHOICE_OPTION(table_options, encoding)},
        {0}};
    *options = (table_options){0};
    return (option_group){"Tables", entries, options};
}

const char *first_table_flag(const command_line *line) {
    static const char *const flags[] = {"--up", "--unit", "--decimal", "--delimiter", "--encoding"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (option_given(line, flags[i] + 2)) {
            return flags[i];
        }
    }
    return NULL;
}
