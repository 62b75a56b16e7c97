/* A thread that passes what the audio thread hears to an OSC sender, 50 times a second. The audio
 * thread may not send, and the viewer's thread sleeps when nothing moves. */
#ifndef AMBIENCE_VIZ_OSC_RELAY_H
#define AMBIENCE_VIZ_OSC_RELAY_H

#include "audio/audio_feed.h"
#include "audio/osc_sender.h"

typedef struct osc_relay osc_relay;

/* Takes over `sender`, which was opened for the feed's `channel_count` channels. */
osc_relay *osc_relay_start(const audio_feed *feed, osc_sender *sender, uint32_t channel_count);
void osc_relay_stop(osc_relay *relay); /* accepts NULL */

#endif
