/* Unfinished files, to be removed if the program exits or a signal ends it. Any thread may call. */
#ifndef AMBIENCE_SIM_LEFTOVERS_H
#define AMBIENCE_SIM_LEFTOVERS_H

/* `path` is not copied, so it must stay valid until leftover_forget. */
void leftover_watch(char *path);
void leftover_forget(char *path);

#endif
