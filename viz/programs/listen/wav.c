#include "programs/listen/wav.h"

#include "audio/synth/timing.h"

#include <ambience/archive.h>

#include <assert.h>
#include <string.h>

enum { PCM_HEADER_BYTES = 44, FLOAT_HEADER_BYTES = 58, TAG_PCM = 1, TAG_FLOAT = 3 };

static const uint16_t sample_bytes[] = {[WAV_16_BIT] = 2, [WAV_24_BIT] = 3, [WAV_FLOAT] = 4};

uint32_t wav_most_frames(wav_format format) {
    return (UINT32_MAX - FLOAT_HEADER_BYTES) / (2 * sample_bytes[format]);
}

bool wav_write_header(output_file *file, wav_format format, uint32_t frames, problem *error) {
    assert(frames <= wav_most_frames(format));
    const bool is_float = format == WAV_FLOAT;
    const uint32_t frame_bytes = 2 * sample_bytes[format];
    const uint32_t header_bytes = is_float ? FLOAT_HEADER_BYTES : PCM_HEADER_BYTES;
    uint8_t bytes[FLOAT_HEADER_BYTES];
    amb_writer header;
    amb_writer_init(&header, bytes, sizeof bytes);
    amb_write_bytes(&header, "RIFF", 4);
    amb_write_u32(&header, header_bytes - 8 + frames * frame_bytes);
    amb_write_bytes(&header, "WAVEfmt ", 8);
    amb_write_u32(&header, is_float ? 18 : 16); /* the chunk's bytes */
    amb_write_u16(&header, is_float ? TAG_FLOAT : TAG_PCM);
    amb_write_u16(&header, 2); /* channels */
    amb_write_u32(&header, SOUND_RATE);
    amb_write_u32(&header, SOUND_RATE * frame_bytes);
    amb_write_u16(&header, (uint16_t)frame_bytes);
    amb_write_u16(&header, (uint16_t)(8 * sample_bytes[format]));
    /* A format other than PCM must state its extension's size, and the number of frames. */
    if (is_float) {
        amb_write_u16(&header, 0);
        amb_write_bytes(&header, "fact", 4);
        amb_write_u32(&header, 4);
        amb_write_u32(&header, frames);
    }
    amb_write_bytes(&header, "data", 4);
    amb_write_u32(&header, frames * frame_bytes);
    return output_file_write(file, bytes, header.length, error);
}

bool wav_write_frames(output_file *file, wav_format format, const float *samples, size_t frames,
                      problem *error) {
    assert(frames <= BLOCK_FRAMES);
    const float full_scale = format == WAV_16_BIT ? 0x7FFF : 0x7FFFFF;
    uint8_t bytes[2 * BLOCK_FRAMES * sizeof(float)];
    size_t length = 0;
    for (size_t index = 0; index < 2 * frames; index++) {
        const float scaled = samples[index] * full_scale;
        uint32_t bits = (uint32_t)(int32_t)(scaled + (scaled < 0 ? -0.5f : 0.5f));
        if (format == WAV_FLOAT) {
            memcpy(&bits, &samples[index], sizeof bits);
        }
        /* The next sample overwrites the bytes that this format does not have. */
        for (size_t byte = 0; byte < sizeof bits; byte++) {
            bytes[length + byte] = (uint8_t)(bits >> (8 * byte));
        }
        length += sample_bytes[format];
    }
    return output_file_write(file, bytes, length, error);
}
