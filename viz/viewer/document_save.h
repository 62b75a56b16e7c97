/* Writes a document's level and its mix. */
#ifndef AMBIENCE_VIZ_DOCUMENT_SAVE_H
#define AMBIENCE_VIZ_DOCUMENT_SAVE_H

#include "viewer/document.h"

/* Saves everything, and makes `path` the document's source. A .json file keeps its links, and the
 * mix goes into the linked settings file if there is one. Any other name takes a save. */
bool document_save(document *doc, const amb_listener *listener, const char *path, problem *error);

/* Saves the mix in a settings file, which the next document_save links to the level. */
bool document_save_tuning(document *doc, const amb_listener *listener, const char *path,
                          problem *error);

/* Whether the source is a scene that loads `tuning_path`. A save loads its own copy of the mix. */
bool document_links_tuning(const document *doc);

#endif
