/* The listener's state, and how settings reach an update without a lock. */
#ifndef AMBIENCE_LISTENER_LISTENER_H
#define AMBIENCE_LISTENER_LISTENER_H

#include "base/os.h"
#include "listener/reports.h"
#include "listener/spots.h"

#include <stdatomic.h>

struct amb_listener {
    amb_allocator allocator;
    const amb_field *field;
    uint32_t channel_count;
    float cell_size;

    ambi_mutex tuning_lock; /* never taken by an update */
    ambi_tuning tuning;
    _Atomic uint64_t tuning_revision; /* from 1 */

    /* A triple buffer: each side owns one response, and swaps it for the one in the middle. */
    ambi_response responses[3];
    uint32_t being_written; /* under tuning_lock */
    _Atomic uint32_t in_the_middle;
    uint32_t being_read;

    ambi_heard heard[AMB_MAX_CHANNELS];
    ambi_spots spots;

    /* For the live link. */
    _Atomic uint64_t muted; /* a bit for each channel that its peers have silenced */
    ambi_reports reports;
};

/* A copy of the present settings. */
void ambi_listener_copy_tuning(const amb_listener *listener, ambi_tuning *tuning);

/* Hands `tuning` to the next update. Call it with tuning_lock held. */
void ambi_listener_publish(amb_listener *listener);

#endif
