/* One line on standard error that tells how far a long job is. It shows only on a terminal, and
 * only once the job has taken a moment. Use it from one thread at a time. */
#ifndef AMBIENCE_SIM_PROGRESS_H
#define AMBIENCE_SIM_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    const char *label; /* such as "sampling" */
    const char *unit;  /* such as "points" */
    double next_draw;
    bool on_terminal;
} progress;

progress progress_begin(const char *label, const char *unit);

/* `fraction` runs from 0 to 1, or is negative if the end is not known. Reads the clock. */
void progress_update(progress *meter, uint64_t done, double fraction);

/* Wipes the line. Notes do so by themselves. */
void progress_clear(void);

#endif
