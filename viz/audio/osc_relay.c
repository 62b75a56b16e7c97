#include "audio/osc_relay.h"

#include <pthread.h>
#include <unistd.h>

enum { PERIOD_MICROSECONDS = 20000 };

struct osc_relay {
    const audio_feed *feed;
    osc_sender *sender;
    listener_output heard;
    uint32_t spots_read;
    pthread_t thread;
    bool started;
    atomic_bool stopping;
};

static void *relay_until_stopped(void *context) {
    osc_relay *relay = context;
    bool warned = false;
    for (; !relay->stopping; (void)usleep(PERIOD_MICROSECONDS)) {
        audio_feed_read(relay->feed, &relay->spots_read, &relay->heard);
        problem error;
        /* It goes on trying, since a network can come back. */
        if (!osc_sender_send(relay->sender, &relay->heard, &error) && !warned) {
            note(NOTE_WARNING, "%s", error.text);
            warned = true;
        }
    }
    return NULL;
}

osc_relay *osc_relay_start(const audio_feed *feed, osc_sender *sender, uint32_t channel_count) {
    osc_relay *relay = allocate(1, sizeof *relay);
    relay->feed = feed;
    relay->sender = sender;
    relay->heard.channel_count = channel_count;
    relay->spots_read = feed->spot_count;
    relay->started = pthread_create(&relay->thread, NULL, relay_until_stopped, relay) == 0;
    if (!relay->started) {
        note(NOTE_ERROR, "cannot start the thread that sends OSC");
    }
    return relay;
}

void osc_relay_stop(osc_relay *relay) {
    if (relay != NULL) {
        relay->stopping = true;
        if (relay->started) {
            (void)pthread_join(relay->thread, NULL);
        }
        osc_sender_close(relay->sender);
        free(relay);
    }
}
