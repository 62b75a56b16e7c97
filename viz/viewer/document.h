/* A city in the viewer, with where it came from and what has been done to it. */
#ifndef AMBIENCE_VIZ_DOCUMENT_H
#define AMBIENCE_VIZ_DOCUMENT_H

#include "cli/source/source.h"
#include "map/labels.h"
#include "viewer/file_watch.h"
#include "viewer/history.h"

/* All zero is closed. */
typedef struct document {
    city *city;
    amb_field *preview;
    source_options options; /* their name is `source` */
    char *source;
    bool piped;
    char *save_path; /* NULL until there is a file that saving may replace unasked */
    file_watch watch;
    history edits;
} document;

/* The city and its preview run on the host path, whatever device the options name. On failure the
 * document holds only the watch on the files that were tried. */
bool document_load(document *doc, const source_options *options, problem *error);

/* A path that ends in .json takes the scene alone; any other takes a save. */
bool document_save(document *doc, const char *path, problem *error);

/* The name of its file, or else of its scene. */
label document_title(const document *doc);

void document_close(document *doc);

#endif
