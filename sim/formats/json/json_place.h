/* What the parts of the JSON reader share. */
#ifndef AMBIENCE_SIM_JSON_PLACE_H
#define AMBIENCE_SIM_JSON_PLACE_H

#include "formats/json/json_node.h"

enum { JSON_MAX_WARNINGS = 20 };

struct json_file {
    char *name;
    char *text; /* UTF-8 without a mark, and terminated */
    size_t length;
    json_t *root;
    problem *error;
    size_t warning_count;
};

/* Fills the file's problem with the line and column of a byte, and a cause. */
void json_report_at(json_file *file, size_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The offset just past the string whose opening quote is at `offset`. */
size_t json_skip_string(const char *text, size_t length, size_t offset);

#endif
