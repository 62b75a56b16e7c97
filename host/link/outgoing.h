/* What the game sends to peers. Nothing is queued: each batch is made from the present state and a
 * record of what the peer already has. */
#ifndef AMBIENCE_LINK_OUTGOING_H
#define AMBIENCE_LINK_OUTGOING_H

#include "link/state.h"

/* Fills the peer's output with as much as fits of what is new, and returns whether there was any.
 * `is_due` makes a batch even if nothing is. The link's copy of the values is read only if
 * `is_copy_whole`. */
bool ambi_link_write_batch(const amb_link *link, link_peer *peer, bool is_copy_whole, bool is_due);

/* Adds a goodbye, if there is room for it. */
void ambi_link_write_goodbye(link_peer *peer, const char *reason);

#endif
