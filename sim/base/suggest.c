#include "base/suggest.h"

#include <ambience/field.h>

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 64, SHORTEST_PREFIX = 3 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The Damerau-Levenshtein distance (optimal string alignment): the fewest letters to add, drop,
 * change or swap with a neighbour. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = smaller(best, cost[i - 1][j - 1] + (size_t)!same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = smaller(best, cost[i - 2][j - 2] + 1u);
            }
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

const char *closest_name(const char *typed, const char *const *names, size_t count) {
    const size_t length = strnlen(typed, LONGEST_NAME);
    const char *closest = NULL;
    size_t to_beat = length / 3 + 1;
    for (size_t i = 0; i < count; i++) {
        const bool begins_it =
            length >= SHORTEST_PREFIX && strncasecmp(typed, names[i], length) == 0;
        size_t distance = edit_distance(typed, length, names[i], strnlen(names[i], LONGEST_NAME));
        distance = begins_it ? smaller(distance, 1) : distance;
        if (distance < to_beat) {
            to_beat = distance;
            closest = names[i];
        }
    }
    return closest;
}

void list_names(char *text, size_t capacity, const char *const *names, size_t count) {
    size_t used = 0;
    text[0] = '\0';
    for (size_t i = 0; i < count && used < capacity; i++) {
        const char *joint = i == 0 ? "" : i + 1 < count ? ", " : " or ";
        used += (size_t)snprintf(text + used, capacity - used, "%s%s", joint, names[i]);
    }
}

bool name_find(const char *const *names, const char *word, uint32_t *index, problem *error) {
    uint32_t count = 0;
    for (; names[count] != NULL; count++) {
        if (amb_channel_names_match(names[count], word)) {
            *index = count;
            return true;
        }
    }
    const char *closest = closest_name(word, names, count);
    if (closest != NULL) {
        return FAIL(error, "\"%.64s\" is not known here; did you mean \"%s\"?", word, closest);
    }
    char list[1024];
    list_names(list, sizeof list, names, count);
    return FAIL(error, "\"%.64s\" is not known here; use %s", word, list);
}
