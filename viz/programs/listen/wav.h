/* 48 kHz 16-bit stereo WAV. The length is known first, so it can go down a pipe, which
 * libsndfile's writer cannot do. */
#ifndef AMBIENCE_VIZ_WAV_H
#define AMBIENCE_VIZ_WAV_H

#include "base/output_file.h"

/* The format counts its bytes in 32 bits. */
enum { WAV_MOST_FRAMES = (UINT32_MAX - 44) / 4 };

bool wav_write_header(output_file *file, uint32_t frames, problem *error);

/* Up to BLOCK_FRAMES frames, left and right interleaved, each sample within -1 and 1. */
bool wav_write_frames(output_file *file, const float *samples, size_t frames, problem *error);

#endif
