#ifndef AMBIENCE_VIZ_FILES_INTERNAL_H
#define AMBIENCE_VIZ_FILES_INTERNAL_H

#include "viewer/files.h"

/* Closes the dialog, and then asks the next question or does what was waiting. */
void files_proceed(viewer *state);

/* `text` may be the one that is replaced. */
static inline void replace_text(char **owned, const char *text) {
    char *copy = copy_text(text);
    free(*owned);
    *owned = copy;
}

#endif
