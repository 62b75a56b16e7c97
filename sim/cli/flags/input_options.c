/* The options that say how to read a source and its tables. */
#include "cli/flags/common_options.h"

option_group field_option_group(field_flags *flags) {
    static const option entries[] = {
        {"grid", "N", "cells on a side of the map (64)",
         WHOLE_OPTION(field_flags, grid, 1, AMB_MAX_CELLS_PER_SIDE), MARKS(field_flags, has_grid)},
        {"map-size", "METRES", "the length of a side of the map (14336)",
         NUMBER_OPTION(field_flags, map_size, 1, 1e6), MARKS(field_flags, has_map_size)},
        {"center", "X,Z", "the middle of the map, in metres east and north (0,0)",
         FLOATS_OPTION(field_flags, center_x), MARKS(field_flags, has_center)},
        {"channels", "A,B,C", "the channels' names (the 19 that 'ambience inspect demo' lists)",
         TEXT_OPTION(field_flags, channels)},
        {0}};
    *flags = (field_flags){0};
    return (option_group){"Field", entries, flags};
}

static const option table_entries[] = {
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

option_group table_option_group(table_options *options) {
    *options = (table_options){0};
    return (option_group){"Tables", table_entries, options};
}

const char *first_table_flag(const command_line *line) {
    for (const option *entry = table_entries; entry->name != NULL; entry++) {
        if (option_given(line, entry->name)) {
            return entry->name;
        }
    }
    return NULL;
}
