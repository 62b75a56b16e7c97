/* Unfinished files, to be removed if the program exits or a signal ends it. Any thread may call. */
#ifndef AMBIENCE_SIM_LEFTOVERS_H
#define AMBIENCE_SIM_LEFTOVERS_H

/* Keeps `path` until it is forgotten. */
void leftover_watch(char *path);
void leftover_forget(char *path);

#endif
