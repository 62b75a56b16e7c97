/* Writes the files of a running game: its tuning, and a moment that can be replayed. */
#ifndef AMBIENCE_VIZ_GAME_SAVE_H
#define AMBIENCE_VIZ_GAME_SAVE_H

#include "viewer/viewer.h"

/* Writes the chosen listener's settings. Of a file that exists, only the changed lines are touched.
 */
bool game_save_tuning(viewer *state, const char *path, problem *error);

/* Writes the held moment's field to `path`, which ends in .field. The path that led there and the
 * listener's settings go beside it, as STEM-path.csv and STEM-listener.conf. */
bool game_save_moment(viewer *state, const char *path, problem *error);

/* For when a signal ends the program: saves each listener's unsaved tuning as STEM-N.conf. */
void game_rescue_tuning(viewer *state, const char *stem);

/* Lists the unsaved changes to listeners and channels that the game no longer has. */
void game_list_orphaned_changes(viewer *state);

#endif
