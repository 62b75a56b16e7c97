/* A feature's OpenStreetMap tags or GIS attributes, and the numbers that people write in them. */
#ifndef AMBIENCE_SIM_IMPORT_TAGS_H
#define AMBIENCE_SIM_IMPORT_TAGS_H

#include "base/memory.h"

#include <stdbool.h>

typedef struct tag {
    const char *key;
    const char *value;
} tag;

typedef ARRAY(tag) tag_list;

/* Texts that the list owns. */
typedef ARRAY(char *) text_list;

void text_list_free(text_list *texts);

/* The tag that the importer gives every feature, with the name of its layer. */
#define LAYER_KEY "@layer"

/* Adds the tags of "key"=>"value","key"=>"value", which is how GDAL packs them. They point into
 * `text`, which is changed. False if it has another form. */
bool tags_unpack(char *text, tag_list *tags);

/* Reads "4", "4.5" or "4,5". Of a list ("3;5") or a range ("3-5") it takes the first. */
bool tag_read_count(const char *text, double *count);

/* Reads "12", "12 m", "40 ft" or "40'6\"". */
bool tag_read_metres(const char *text, double *metres);

#endif
