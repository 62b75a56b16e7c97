/* The notes that the window shows. Errors stay until they are dismissed; the others time out. */
#ifndef AMBIENCE_VIZ_NOTICES_H
#define AMBIENCE_VIZ_NOTICES_H

#include "base/problem.h"

enum { MAX_NOTICES = 4 };

typedef struct notice {
    note_level level;
    double seconds_left;
    char text[1024];
} notice;

/* Oldest first. All zero is empty. */
typedef struct notices {
    int count;
    notice items[MAX_NOTICES];
} notices;

/* A note_sink. When the list is full, the oldest of the least serious goes. */
void notices_add(void *list, note_level level, const char *text);

void notices_dismiss(notices *list, int index);
void notices_dismiss_errors(notices *list);

/* Returns whether one timed out. */
bool notices_age(notices *list, double seconds);

#endif
