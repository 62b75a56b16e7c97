/* What peers send to the game. */
#ifndef AMBIENCE_LINK_INCOMING_H
#define AMBIENCE_LINK_INCOMING_H

#include "link/state.h"

/* Acts on the whole messages in a peer's input, and keeps the rest. A failure means that the peer
 * must be dropped, and the error text says why. */
amb_status ambi_link_read_input(amb_link *link, link_peer *peer, double now);

/* Hands the settings that ambi_link_read_input changed to the listeners' updates. This costs far
 * more than a change, so a poll does it once, however many messages its peers sent. */
void ambi_link_publish_changes(amb_link *link);

/* Gives each listener the mutes and solos of all connected peers together. */
void ambi_link_apply_mutes(const amb_link *link);

#endif
