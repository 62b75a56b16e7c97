#include "cli/flags/help.h"

#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 80, HELP_COLUMN = 28 };

/* Continues the current line from `column`, and begins further lines at `indent`. */
static void print_wrapped(const char *text, int column, int indent) {
    bool line_is_empty = true;
    while (*text != '\0') {
        const int length = (int)strcspn(text, " \n");
        if (!line_is_empty && column + 1 + length > PAGE_WIDTH) {
            column = printf("\n%*s", indent, "") - 1;
            line_is_empty = true;
        }
        column += printf("%s%.*s", line_is_empty ? "" : " ", length, text);
        line_is_empty = false;
        text += length;
        if (*text == '\n') {
            column = printf("\n%*s", indent, "") - 1;
            line_is_empty = true;
        }
        text += *text != '\0';
    }
    (void)putchar('\n');
}

static void print_option(const option *entry) {
    int column = entry->letter ? printf("  -%c, ", entry->letter) : printf("  ");
    column += printf("--%s", entry->name);
    if (entry->value_name != NULL) {
        column += printf(" %s", entry->value_name);
    }
    if (column + 2 > HELP_COLUMN) {
        (void)putchar('\n');
        column = 0;
    }
    (void)printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(entry->help, HELP_COLUMN, HELP_COLUMN);
}

void print_help(const command_line *line) {
    const int column = printf("Usage: %s%s ", command_prefix(line), line->name);
    print_wrapped(line->usage, column, column);
    (void)putchar('\n');
    print_wrapped(line->summary, 0, 0);
    for (int i = 0; i < MAX_OPTION_GROUPS; i++) {
        const option_group *group = &line->groups[i];
        if (group->title != NULL) {
            (void)printf("\n%s:\n", group->title);
        }
        for (const option *entry = group->options; entry != NULL && entry->name != NULL; entry++) {
            print_option(entry);
        }
    }
    (void)printf("\nExample%s:\n", strchr(line->example, '\n') != NULL ? "s" : "");
    for (const char *at = line->example; *at != '\0';) {
        const int length = (int)strcspn(at, "\n");
        (void)printf("  %.*s\n", length, at);
        at += length + (at[length] == '\n');
    }
}
