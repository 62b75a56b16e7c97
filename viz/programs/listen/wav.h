/* Writes 48 kHz stereo WAV. The length is known first, so the file can go down a pipe, which
 * libsndfile's writer cannot do. */
#ifndef AMBIENCE_VIZ_WAV_H
#define AMBIENCE_VIZ_WAV_H

#include "base/output_file.h"

typedef enum wav_format { WAV_16_BIT, WAV_24_BIT, WAV_FLOAT } wav_format;

/* A file counts its bytes in 32 bits. */
uint32_t wav_most_frames(wav_format format);

bool wav_write_header(output_file *file, wav_format format, uint32_t frames, problem *error);

/* Up to BLOCK_FRAMES frames, left and right interleaved, each sample within -1 and 1. */
bool wav_write_frames(output_file *file, wav_format format, const float *samples, size_t frames,
                      problem *error);

#endif
