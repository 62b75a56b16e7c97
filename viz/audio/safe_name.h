/* Channel names for places where some characters have a meaning of their own. */
#ifndef AMBIENCE_VIZ_SAFE_NAME_H
#define AMBIENCE_VIZ_SAFE_NAME_H

#include <stdbool.h>

/* Keeps ASCII letters, digits, '-' and '_', and with `keep_unicode` every character beyond ASCII. A
 * space becomes '_', and any other byte %XX. Distinct channels get distinct results, because names
 * that differ only by spaces and '_' are the same channel. The caller frees the result. */
char *safe_channel_name(const char *name, bool keep_unicode);

#endif
