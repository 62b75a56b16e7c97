/* Reads a WAV, FLAC or Ogg file, through libsndfile and libsamplerate. */
#ifndef AMBIENCE_VIZ_SOUND_FILE_H
#define AMBIENCE_VIZ_SOUND_FILE_H

#include "audio/recording.h"
#include "base/problem.h"

/* More than two channels are mixed down. With `repeats` it reads a loop: the part that the file
 * marks, joined so that it repeats without a gap or a click. On failure the error names the file
 * and `sound` is unchanged. */
bool sound_file_read(const char *path, bool repeats, recording *sound, problem *error);

/* Goes by the ending of the name. */
bool is_sound_file(const char *name);

#endif
