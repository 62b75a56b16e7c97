#include "formats/table/layout.h"

#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char longitudes[] = "lon|long|lng|longitude";
static const char latitudes[] = "lat|latitude";

static cell column_name(const record *header, size_t column) {
    cell name = cell_trimmed(header->cells[column]);
    if (column == 0 && name.length > 0 && name.text[0] == '#') { /* as NumPy's savetxt writes */
        name = cell_trimmed((cell){.text = name.text + 1, .length = name.length - 1});
    }
    return name;
}

/* `choices` has a '|' between names. */
static bool is_one_of(cell name, const char *choices) {
    while (*choices != '\0') {
        const size_t length = strcspn(choices, "|");
        if (length == name.length && strncasecmp(name.text, choices, length) == 0) {
            return true;
        }
        choices += length + (choices[length] == '|');
    }
    return false;
}

static int find_column(const record *header, const char *choices, size_t first) {
    for (size_t i = first; i < header->count; i++) {
        if (is_one_of(column_name(header, i), choices)) {
            return (int)i;
        }
    }
    return NO_COLUMN;
}

static bool has_column(const record *header, const char *choices) {
    return find_column(header, choices, 0) != NO_COLUMN;
}

static void assign(column_layout *layout, const record *header, int role, const char *name,
                   const char *choices, bool needed) {
    const int column = find_column(header, choices, 0);
    layout->columns[role] = column;
    layout->names[role] = name;
    if (column != NO_COLUMN) {
        layout->found += needed;
        if (layout->repeated == NO_COLUMN) {
            layout->repeated = find_column(header, choices, (size_t)column + 1);
        }
    } else if (needed && layout->missing == NULL) {
        layout->missing = name;
    }
}

static const char *up_name(up_axis up) {
    return up == UP_Z ? "z" : "y";
}

static const char *north_name(up_axis up) {
    return up == UP_Z ? "y" : "z";
}

column_layout layout_of(const record *header, const table_def *def, up_axis up) {
    column_layout layout = {.repeated = NO_COLUMN, .unread_height = NO_COLUMN};
    for (int role = 0; role < ROLE_COUNT; role++) {
        layout.columns[role] = NO_COLUMN;
    }
    const bool has_metres = has_column(header, "x") && has_column(header, "y|z");
    layout.in_degrees = !def->without_position && !has_metres && has_column(header, longitudes) &&
                        has_column(header, latitudes);
    const bool is_flat = !layout.in_degrees && has_column(header, up_name(up)) &&
                         !has_column(header, north_name(up));
    if (layout.in_degrees) {
        assign(&layout, header, ROLE_EAST, "lon", longitudes, true);
        assign(&layout, header, ROLE_NORTH, "lat", latitudes, true);
    } else if (!def->without_position) {
        const char *north = is_flat ? up_name(up) : north_name(up);
        assign(&layout, header, ROLE_EAST, "x", "x", true);
        assign(&layout, header, ROLE_NORTH, north, north, true);
    }
    if (!def->without_position && !def->on_ground && !is_flat) {
        assign(&layout, header, ROLE_UP, up_name(up), up_name(up), false);
    } else if (!def->without_position && !is_flat) {
        layout.unread_height = find_column(header, up_name(up), 0);
    }
    for (int i = 0; i < MAX_NAMED_COLUMNS && def->columns[i].name != NULL; i++) {
        const table_column *column = &def->columns[i];
        assign(&layout, header, ROLE_NAMED + i, column->name,
               column->spellings != NULL ? column->spellings : column->name, !column->optional);
    }
    return layout;
}

int layout_role(const column_layout *layout, size_t column) {
    int role = 0;
    while (role < ROLE_COUNT && layout->columns[role] != (int)column) {
        role++;
    }
    return role;
}

/* Such as "amount (ha)" or "amuont" for amount, and "height" for the axis that is up. */
static bool resembles(cell name, const char *wanted, bool is_height) {
    cell word = {.text = name.text};
    while (word.length < name.length && isalpha((unsigned char)name.text[word.length])) {
        word.length++;
    }
    if (is_height) {
        return is_one_of(word, "y|z|height|alt|altitude|elevation");
    }
    char typed[64];
    (void)snprintf(typed, sizeof typed, "%.*s", CELL_EXCERPT(word));
    return closest_name(typed, &wanted, 1) != NULL;
}

static bool warn_of_lookalike(const column_layout *layout, const record *header, const char *wanted,
                              bool is_height, const char *file) {
    for (size_t i = 0; i < header->count; i++) {
        const cell name = column_name(header, i);
        if (layout_role(layout, i) == ROLE_COUNT && resembles(name, wanted, is_height)) {
            note(NOTE_WARNING, "%s: the column '%.*s' is not read; to use it%s, name it %s", file,
                 CELL_EXCERPT(name), is_height ? " as the height" : "", wanted);
            return true;
        }
    }
    return false;
}

static void warn_of_numbers(const column_layout *layout, const record *header,
                            const int *number_surplus, const char *const *absent,
                            size_t absent_count, const char *file) {
    cell first = {0};
    size_t count = 0;
    for (size_t i = 0; i < header->count; i++) {
        const cell name = column_name(header, i);
        if (number_surplus[i] > 0 && (int)i != layout->unread_height &&
            !is_one_of(name, longitudes) && !is_one_of(name, latitudes)) {
            first = count++ == 0 ? name : first;
        }
    }
    if (count > 0 && absent_count > 0) {
        char wanted[128];
        list_names(wanted, sizeof wanted, absent, absent_count);
        note(NOTE_WARNING,
             "%s: the numbers in '%.*s'%s are not read; to use such a column, name it %s", file,
             CELL_EXCERPT(first), count > 1 ? " and other columns" : "", wanted);
    }
}

void layout_report(const column_layout *layout, const record *header, const int *number_surplus,
                   const table_def *def, up_axis up, const char *file) {
    const bool is_flat =
        !def->without_position && strcmp(layout->names[ROLE_NORTH], up_name(up)) == 0;
    if (is_flat) {
        note(NOTE_INFO, "%s has no column %s, so %s is north", file, north_name(up), up_name(up));
    }
    const char *absent[ROLE_COUNT]; /* the optional columns of numbers that have no lookalike */
    size_t absent_count = 0;
    const char *height = up == UP_Z ? "y without --up z" : "z with --up z";
    if (is_flat && !def->on_ground && !warn_of_lookalike(layout, header, height, true, file)) {
        absent[absent_count++] = height;
    }
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (layout->names[role] != NULL && layout->columns[role] == NO_COLUMN &&
            !warn_of_lookalike(layout, header, layout->names[role], role == ROLE_UP, file) &&
            (role < ROLE_NAMED || def->columns[role - ROLE_NAMED].type != COLUMN_TEXT)) {
            absent[absent_count++] = layout->names[role];
        }
    }
    warn_of_numbers(layout, header, number_surplus, absent, absent_count, file);
}
