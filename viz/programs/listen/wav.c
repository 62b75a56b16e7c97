#include "programs/listen/wav.h"

#include "audio/synth/timing.h"

#include <ambience/archive.h>

#include <assert.h>

enum { HEADER_BYTES = 44, FRAME_BYTES = 4, PLAIN_PCM = 1 };

bool wav_write_header(output_file *file, uint32_t frames, problem *error) {
    uint8_t bytes[HEADER_BYTES];
    amb_writer header;
    amb_writer_init(&header, bytes, sizeof bytes);
    amb_write_bytes(&header, "RIFF", 4);
    amb_write_u32(&header, HEADER_BYTES - 8 + frames * FRAME_BYTES);
    amb_write_bytes(&header, "WAVEfmt ", 8);
    amb_write_u32(&header, 16); /* bytes, up to "data" */
    amb_write_u16(&header, PLAIN_PCM);
    amb_write_u16(&header, 2); /* channels */
    amb_write_u32(&header, SOUND_RATE);
    amb_write_u32(&header, SOUND_RATE * FRAME_BYTES);
    amb_write_u16(&header, FRAME_BYTES);
    amb_write_u16(&header, 16); /* bits a sample */
    amb_write_bytes(&header, "data", 4);
    amb_write_u32(&header, frames * FRAME_BYTES);
    return output_file_write(file, bytes, sizeof bytes, error);
}

bool wav_write_frames(output_file *file, const float *samples, size_t frames, problem *error) {
    assert(frames <= BLOCK_FRAMES);
    uint8_t bytes[BLOCK_FRAMES * FRAME_BYTES];
    for (size_t index = 0; index < 2 * frames; index++) {
        const float scaled = samples[index] * INT16_MAX;
        const uint16_t bits = (uint16_t)(int)(scaled + (scaled < 0 ? -0.5f : 0.5f));
        bytes[2 * index] = (uint8_t)bits;
        bytes[2 * index + 1] = (uint8_t)(bits >> 8);
    }
    return output_file_write(file, bytes, frames * FRAME_BYTES, error);
}
