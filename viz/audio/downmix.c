#include "audio/downmix.h"

#include "base/memory.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>

/* L is left, R right, and C central or low-frequency. */
static char side_of_speaker(int speaker) {
    switch (speaker) {
    case SF_CHANNEL_MAP_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER:
    case SF_CHANNEL_MAP_SIDE_LEFT:
    case SF_CHANNEL_MAP_REAR_LEFT:
    case SF_CHANNEL_MAP_TOP_FRONT_LEFT:
    case SF_CHANNEL_MAP_TOP_REAR_LEFT:
        return 'L';
    case SF_CHANNEL_MAP_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER:
    case SF_CHANNEL_MAP_SIDE_RIGHT:
    case SF_CHANNEL_MAP_REAR_RIGHT:
    case SF_CHANNEL_MAP_TOP_FRONT_RIGHT:
    case SF_CHANNEL_MAP_TOP_REAR_RIGHT:
        return 'R';
    default:
        return 'C';
    }
}

/* For a file that does not name its speakers: the usual orders of 3 to 8 channels. */
static char usual_side(const SF_INFO *format, int channel) {
    static const char *const wav_orders[] = {"LRC",    "LRLR",    "LRCLR",
                                             "LRCCLR", "LRCCCLR", "LRCCLRLR"};
    static const char *const ogg_orders[] = {"LCR",    "LRLR",    "LCRLR",
                                             "LCRLRC", "LCRLRCC", "LCRLRLRC"};
    if (format->channels > 8) {
        return "LR"[channel % 2];
    }
    const bool is_ogg = (format->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
    return (is_ogg ? ogg_orders : wav_orders)[format->channels - 3][channel];
}

downmix_gains *downmix_for(SNDFILE *file, const SF_INFO *format) {
    assert(format->channels > 2);
    const int count = format->channels;
    int *speakers = allocate((size_t)count, sizeof *speakers);
    (void)sf_command(file, SFC_GET_CHANNEL_MAP_INFO, speakers, count * (int)sizeof *speakers);
    downmix_gains *gains = allocate((size_t)count, sizeof *gains);
    /* Each channel gives the same power, and uncorrelated channels add in power. */
    const float whole = sqrtf(2 / (float)count);
    const float half = sqrtf(1 / (float)count);
    for (int channel = 0; channel < count; channel++) {
        const int side = speakers[channel] != SF_CHANNEL_MAP_INVALID
                             ? side_of_speaker(speakers[channel])
                             : usual_side(format, channel);
        gains[channel] = side == 'L'   ? (downmix_gains){{whole, 0}}
                         : side == 'R' ? (downmix_gains){{0, whole}}
                                       : (downmix_gains){{half, half}};
    }
    free(speakers);
    return gains;
}
