#include "cli/flags/options.h"

#include "base/memory.h"
#include "base/suggest.h"
#include "cli/flags/help.h"
#include "cli/flags/program.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* An option's place in a command line's tables. */
typedef struct option_place {
    const option *entry; /* NULL if there is no such option */
    int group;
    uint32_t bit;
} option_place;

static option_place find_option(const command_line *line, const char *name, char letter) {
    for (int group = 0; group < MAX_OPTION_GROUPS; group++) {
        const option *options = line->groups[group].options;
        for (int i = 0; options != NULL && options[i].name != NULL; i++) {
            assert(i < MAX_GROUP_OPTIONS);
            if (name != NULL ? strcmp(options[i].name, name) == 0 : options[i].letter == letter) {
                return (option_place){&options[i], group, 1u << i};
            }
        }
    }
    return (option_place){0};
}

static bool refuse_unknown(const command_line *line, const char *typed, problem *error) {
    const char *names[MAX_OPTION_GROUPS * MAX_GROUP_OPTIONS + 1] = {"help"};
    size_t count = 1;
    for (int group = 0; group < MAX_OPTION_GROUPS; group++) {
        for (const option *entry = line->groups[group].options;
             entry != NULL && entry->name != NULL; entry++) {
            names[count++] = entry->name;
        }
    }
    const char *closest = closest_name(typed + strspn(typed, "-"), names, count);
    if (closest != NULL) {
        return FAIL_CALL(error, "%s has no option %s; did you mean --%s?", line->name, typed,
                         closest);
    }
    return FAIL_CALL(error, "%s has no option %s; see '%s%s --help'", line->name, typed,
                     command_prefix(line), line->name);
}

/* A word such as -5 or -1,2 is a value. */
static bool looks_like_option(const char *word) {
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1]));
}

/* Reads the option at argv[*at], and moves on to its value if that is the next word. */
static bool read_option(command_line *line, int argc, char **argv, int *at, problem *error) {
    const char *word = argv[*at];
    const size_t length = strcspn(word, "=");
    const char *value = word[length] == '=' ? word + length + 1 : NULL;
    char typed[128];
    (void)snprintf(typed, sizeof typed, "%.*s", (int)length, word);
    option_place place = {0};
    if (word[1] == '-') {
        place = find_option(line, typed + 2, 0);
    } else if (length == 2) {
        place = find_option(line, NULL, word[1]);
    }
    const option *entry = place.entry;
    if (entry == NULL) {
        return refuse_unknown(line, typed, error);
    }
    if ((line->given[place.group] & place.bit) != 0 && !entry->repeats) {
        return FAIL_CALL(error, "%s is given twice; keep one", typed);
    }
    line->given[place.group] |= place.bit;
    if (entry->value_name == NULL && value != NULL) {
        return FAIL_CALL(error, "%s takes no value", typed);
    }
    if (entry->value_name != NULL && value == NULL) {
        if (*at + 1 == argc || looks_like_option(argv[*at + 1])) {
            return FAIL_CALL(error, "%s needs a value: %s %s", typed, typed, entry->value_name);
        }
        value = argv[++*at];
    }
    char *target = line->groups[place.group].target;
    if (entry->marker != 0) {
        *(bool *)(target + entry->marker - 1) = true;
    }
    if (!entry->read(entry, value, target + entry->offset, error)) {
        problem_add_place(error, "%s", typed);
        error->wrong_call = true;
        return false;
    }
    return true;
}

static bool check_complete(const command_line *line, problem *error) {
    if (line->operand_count < line->min_operands) {
        return FAIL_CALL(error, "%s is missing; usage: %s%s %s", line->operand_name,
                         command_prefix(line), line->name, line->usage);
    }
    if (line->operand_count > line->max_operands) {
        return FAIL_CALL(error, "'%s' is one argument too many; usage: %s%s %s",
                         line->operands[line->max_operands], command_prefix(line), line->name,
                         line->usage);
    }
    for (int group = 0; group < MAX_OPTION_GROUPS; group++) {
        for (const option *entry = line->groups[group].options;
             entry != NULL && entry->name != NULL; entry++) {
            if (entry->required && !option_given(line, entry->name)) {
                const char letter[] = {entry->letter, '\0'};
                return FAIL_CALL(error, "%s%s %s is missing; usage: %s%s %s",
                                 entry->letter ? "-" : "--", entry->letter ? letter : entry->name,
                                 entry->value_name, command_prefix(line), line->name, line->usage);
            }
        }
    }
    return true;
}

bool command_line_parse(command_line *line, int argc, char **argv, problem *error) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help(line);
            exit(end_program(true, error));
        }
    }
    line->operands = argv + 1;
    line->operand_count = 0;
    memset(line->given, 0, sizeof line->given);
    bool options_ended = false;
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        if (options_ended || !looks_like_option(word)) {
            line->operands[line->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!read_option(line, argc, argv, &i, error)) {
            return false;
        }
    }
    return check_complete(line, error);
}

bool option_given(const command_line *line, const char *name) {
    const option_place place = find_option(line, name, 0);
    return (line->given[place.group] & place.bit) != 0;
}

bool refuse_option(const command_line *line, const char *name, const char *reason, problem *error) {
    return !option_given(line, name) ||
           FAIL_CALL(error, "--%s does not apply %s; leave it out", name, reason);
}

bool refuse_group(const command_line *line, const void *target, const char *reason,
                  problem *error) {
    for (int group = 0; group < MAX_OPTION_GROUPS; group++) {
        if (line->groups[group].target == target && line->given[group] != 0) {
            const option *first = &line->groups[group].options[__builtin_ctz(line->given[group])];
            return refuse_option(line, first->name, reason, error);
        }
    }
    return true;
}
