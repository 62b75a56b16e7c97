/* Opening, reloading, saving and quitting, with the questions that guard unsaved work. */
#ifndef AMBIENCE_VIZ_FILES_H
#define AMBIENCE_VIZ_FILES_H

#include "viewer/viewer.h"

typedef enum answer { ANSWER_YES, ANSWER_NO, ANSWER_CANCEL } answer;

/* Each goes ahead once nothing unsaved stands in its way. Loading runs in the background. */
void files_open(viewer *state, const char *source);
void files_reload(viewer *state);
void files_quit(viewer *state);

/* A folder becomes the sound's loops, and anything else is opened. */
void files_drop(viewer *state, const char *path);

/* Asks where, unless the city has a file already. */
void files_save(viewer *state);
void files_choose(viewer *state, chooser_purpose purpose);

/* Answers the dialog that is up: yes saves, replaces, or takes the typed name, and no discards. */
void files_answer(viewer *state, answer given);

/* Takes in a finished load, and looks for changes on disk. Returns whether anything came of it. */
bool files_advance(viewer *state, double seconds);
void files_finish_loading(viewer *state);

/* For an end with nobody to ask: writes unsaved work to the user's state folder, and says where. */
void files_rescue(viewer *state);

/* STEM-N.EXTENSION with the least N that names no file yet. To be freed. */
char *unused_path(const char *stem, const char *extension);

void files_close(viewer *state);

#endif
