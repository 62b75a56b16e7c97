/* A field heard through the audio device. Link viz_live_sound; this header needs no SDL.
 *
 * Every call belongs to one thread, the viewer's. The listener and the mixer run on the audio
 * thread, so fades go on while the viewer sleeps. With no device every call still works, and the
 * meters follow the listener at once. Remarks, such as a channel with no bed, come as notes. */
#ifndef AMBIENCE_VIZ_LIVE_SOUND_H
#define AMBIENCE_VIZ_LIVE_SOUND_H

#include "audio/sound_options.h"
#include "scene/scene.h"

#include <ambience/listener.h>

typedef struct live_sound live_sound;

/* Never NULL, and silent until a field is loaded. It starts SDL's audio itself. Without
 * `use_device` it opens none, for tests and benchmarks. It keeps the texts in `options`. */
live_sound *live_sound_open(const sound_options *options, bool use_device);
/* Accepts NULL. Call it before destroying the field, and before SDL_Quit. */
void live_sound_close(live_sound *sound);

/* Why nothing can be heard, as a phrase for the user; NULL if a device is playing. */
const char *live_sound_silence_reason(const live_sound *sound);

/* Listens to another city. Its settings are the defaults, then those of `plan`, if not NULL,
 * then --listener's file; scales that none of them gives are calibrated on `field` now. With
 * `keep_tuning`, for a reload, scales that the user has set stay, as do mutes and solos. Once it
 * returns true the former field is no longer read and may be destroyed; on false nothing has
 * changed. The field may be swept, or its values set, at any time. */
bool live_sound_load(live_sound *sound, const amb_field *field, const scene *level,
                     bool keep_tuning, problem *error);

/* Fades over to a field with the same channels and grid, such as the preview, and keeps every
 * setting. The former field is then no longer read. */
bool live_sound_switch_field(live_sound *sound, const amb_field *field, problem *error);

/* Replaces --loops, such as by a dropped folder; NULL goes back to the built-in beds. */
bool live_sound_use_loops(live_sound *sound, const char *folder, problem *error);

/* Listens from a point, such as the pinned probe. `heading` is degrees clockwise from north. */
void live_sound_place(live_sound *sound, const float position[3], float heading);

/* Listens from a north-up camera that shows `width` by `depth` metres around x, z. Zoom is height.
 * Over an empty stretch it moves to the nearest sound in view, so that a view of a whole city is
 * never silent. `position`, which may be NULL, takes the point chosen, to draw. */
void live_sound_follow_view(live_sound *sound, float x, float z, float width, float depth,
                            float position[3]);

typedef struct sound_strip {
    amb_gains gains;  /* the meters: before mute, solo and volume */
    float scale;      /* in use; 1 while the channel has none */
    float calibrated; /* the scale on loading: a middle for a logarithmic slider */
    bool muted;
    bool soloed;
    const char *source; /* "loop", or a bed's family such as "forest"; NULL if it has no sound */
} sound_strip;

/* Channels are those of the field; all zero beyond them. */
sound_strip live_sound_strip(const live_sound *sound, uint32_t channel);
void live_sound_mute_channel(live_sound *sound, uint32_t channel, bool muted);
/* While any channel is soloed, only those are heard. */
void live_sound_solo_channel(live_sound *sound, uint32_t channel, bool soloed);
/* Clamped to 0 .. AMB_MAX_SCALE. */
void live_sound_set_scale(live_sound *sound, uint32_t channel, float scale);
/* AMB_CALIBRATE_ALL is the user's button. AMB_CALIBRATE_AUTO suits the end of an edit: it gives a
 * scale to a channel that was empty until then, and costs little when there is none. */
void live_sound_calibrate(live_sound *sound, amb_calibration which);

typedef struct sound_master {
    float volume;   /* a slider's place, 0 to 1 */
    float peaks[2]; /* left and right, 0 to 1, falling slowly */
    bool muted;
    bool limiting;
    bool fading; /* the meters are still moving, so the panel is worth drawing again */
    bool tuned;  /* the user has changed scales since loading, or since live_sound_save_settings */
} sound_master;

sound_master live_sound_master(const live_sound *sound);
void live_sound_set_volume(live_sound *sound, float volume);
void live_sound_mute(live_sound *sound, bool muted);

/* Sounds a short signal, and ducks the rest under it. */
void live_sound_emergency(live_sound *sound);

/* Resting fades the sound out within a second and then stops all synthesis; waking fades it in.
 * Playing is cheap, and listening is what a paused designer is doing, so rest only after a minute
 * or so paused and untouched, or while minimised, and wake on any input. Muting costs as little. */
void live_sound_rest(live_sound *sound, bool resting);

/* Writes the text that amb_listener_read_settings, --listener and a scene take. The file appears
 * whole or not at all. */
bool live_sound_save_settings(live_sound *sound, const char *path, problem *error);

#endif
