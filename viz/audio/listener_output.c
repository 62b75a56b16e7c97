#include "audio/listener_output.h"

#include "audio/synth/timing.h"

#include <assert.h>
#include <math.h>

static const float widest_pan = 0.95f; /* so that neither ear is ever silent */

void listener_output_update(listener_output *heard, amb_listener *listener, float seconds) {
    const amb_status status =
        amb_listener_update(listener, heard->position, seconds, heard->gains, heard->channel_count);
    assert(status == AMB_OK);
    (void)status;
    (void)amb_listener_get_occlusion(listener, heard->occlusion, heard->channel_count);
    (void)amb_listener_get_spots(listener, heard->spots, AMB_MAX_SPOTS, &heard->spot_count);
}

float listener_output_pan(const listener_output *heard, float east, float north) {
    const float heading = fmodf(heard->heading, 360) * (PI_F / 180);
    return widest_pan * (east * cosf(heading) - north * sinf(heading));
}
