#include "audio/loop.h"

#include "audio/loop_crossfade.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <samplerate.h>
#include <sndfile.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LOWEST_RATE = 200, /* the converter takes ratios up to 256 */
    HIGHEST_RATE = 12000000,
    FEWEST_FRAMES = 16,
    MOST_MINUTES = 20,
    MOST_FRAMES = 1 << 27,
    READ_FRAMES = 1 << 16
};

static bool check_format(const SF_INFO *format, problem *error) {
    if (format->channels > 2) {
        return FAIL(error, "it has %d channels; save it as mono or stereo", format->channels);
    }
    if (format->samplerate < LOWEST_RATE || format->samplerate > HIGHEST_RATE) {
        return FAIL(error, "its sample rate of %d Hz is not one of sound; save it again",
                    format->samplerate);
    }
    return true;
}

/* The size that a WAV file states for a chunk; 0 if it has no such chunk. */
static sf_count_t stated_bytes(SNDFILE *file, SF_CHUNK_INFO chunk) {
    const SF_CHUNK_ITERATOR *found = sf_get_chunk_iterator(file, &chunk);
    return found != NULL && sf_get_chunk_size(found, &chunk) == 0 ? chunk.datalen : 0;
}

/* libsndfile reads a truncated WAV file without an error, so compare the sizes that it states. A
 * file that was written to a pipe states about 2 GB or more, and is whole. */
static bool is_truncated_wav(SNDFILE *file, const SF_INFO *format, off_t file_bytes) {
    const sf_count_t data = stated_bytes(file, (SF_CHUNK_INFO){.id = "data", .id_size = 4});
    return stated_bytes(file, (SF_CHUNK_INFO){.id = "RIFF", .id_size = 4}) + 8 > file_bytes &&
           data < 0x7F000000 &&
           data * format->samplerate >= (format->frames + 1) * sf_current_byterate(file);
}

/* Grows as it reads, since a header's count of frames may be missing or false. */
static bool decode(SNDFILE *file, const SF_INFO *format, off_t file_bytes, loop *sound,
                   problem *error) {
    sound->channels = (size_t)format->channels;
    size_t capacity = 0;
    for (sf_count_t got = READ_FRAMES; got == READ_FRAMES;) {
        sound->samples = array_grow(sound->samples, &capacity, sound->frames + READ_FRAMES,
                                    sound->channels * sizeof(float));
        got = sf_readf_float(file, sound->samples + sound->frames * sound->channels, READ_FRAMES);
        sound->frames += got > 0 ? (size_t)got : 0;
        if (sound->frames > (size_t)format->samplerate * 60 * MOST_MINUTES ||
            sound->frames > MOST_FRAMES) {
            return FAIL(error, "it is too long; cut it to under %d minutes and %d frames",
                        MOST_MINUTES, MOST_FRAMES);
        }
    }
    if (sf_error(file) != SF_ERR_NO_ERROR) {
        return FAIL(error, "it is damaged (%s); save it again", sf_strerror(file));
    }
    if (is_truncated_wav(file, format, file_bytes) ||
        (format->frames != SF_COUNT_MAX && (sf_count_t)sound->frames < format->frames)) {
        return FAIL(error, "it is cut short, after %zu frames; copy or save it again",
                    sound->frames);
    }
    if (sound->frames < FEWEST_FRAMES || sound->frames * 1000 < (size_t)format->samplerate) {
        return FAIL(error, "it has %zu frames, too few to loop", sound->frames);
    }
    for (size_t index = 0; index < sound->frames * sound->channels; index++) {
        if (!(fabsf(sound->samples[index]) <= 1000)) {
            return FAIL(error, "frame %zu is %g, where full scale is 1; normalise the file",
                        index / sound->channels, sound->samples[index]);
        }
    }
    return true;
}

/* The loop is converted with its own end before it and its own start after, to a whole number of
 * frames, so that it stays seamless. */
static bool resample(loop *sound, size_t rate, problem *error) {
    const size_t frames = (size_t)llround((double)sound->frames * SOUND_RATE / (double)rate);
    const double ratio = (double)frames / (double)sound->frames;
    const size_t margin = 256 * (1 + rate / SOUND_RATE);
    const size_t skipped = (size_t)llround((double)margin * ratio);
    const size_t frame_bytes = sound->channels * sizeof(float);
    const size_t padded_frames = sound->frames + 2 * margin;
    float *padded = allocate(padded_frames, frame_bytes);
    for (size_t frame = 0; frame < padded_frames; frame++) {
        const size_t from = (frame + margin * (sound->frames - 1)) % sound->frames;
        memcpy(padded + frame * sound->channels, sound->samples + from * sound->channels,
               frame_bytes);
    }
    sound->samples = reallocate(sound->samples, skipped + frames, frame_bytes);
    SRC_DATA job = {.data_in = padded,
                    .input_frames = (long)padded_frames,
                    .data_out = sound->samples,
                    .output_frames = (long)(skipped + frames),
                    .src_ratio = ratio};
    const int failure = src_simple(&job, SRC_SINC_MEDIUM_QUALITY, (int)sound->channels);
    free(padded);
    if (failure != 0 || job.output_frames_gen != job.output_frames) {
        return FAIL(error, "cannot convert its sample rate: %s", src_strerror(failure));
    }
    memmove(sound->samples, sound->samples + skipped * sound->channels, frames * frame_bytes);
    sound->frames = frames;
    return true;
}

static bool read_open_file(int descriptor, loop *sound, problem *error) {
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return FAIL(error, "it is not a plain file");
    }
    if (facts.st_size == 0) {
        return FAIL(error, "it is empty");
    }
    SF_INFO format = {0};
    SNDFILE *file = sf_open_fd(descriptor, SFM_READ, &format, SF_FALSE);
    if (file == NULL) {
        return FAIL(error, "cannot read it as sound: %s Save it as WAV, FLAC or Ogg",
                    sf_strerror(NULL));
    }
    const bool decoded =
        check_format(&format, error) && decode(file, &format, facts.st_size, sound, error);
    (void)sf_close(file);
    if (!decoded) {
        return false;
    }
    loop_crossfade(sound, (size_t)format.samplerate);
    return format.samplerate == SOUND_RATE || resample(sound, (size_t)format.samplerate, error);
}

bool loop_read(const char *path, loop *sound, problem *error) {
    /* Not blocking, so that a FIFO is refused rather than waited for. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return FAIL(error, "%s: cannot open it: %s", path, strerror(errno));
    }
    loop read = {0};
    const bool done = read_open_file(descriptor, &read, error);
    (void)close(descriptor);
    if (!done) {
        free(read.samples);
        problem_add_place(error, "%s", path);
        return false;
    }
    read.samples = reallocate(read.samples, read.frames * read.channels, sizeof(float));
    *sound = read;
    return true;
}

void loop_render(loop *sound, placement from, placement to, stereo_block *mix) {
    for (size_t side = 0; side < 2; side++) {
        const float towards = side == 0 ? -1.0f : 1.0f;
        const float first = from.amplitude * sqrtf(1 + towards * from.pan);
        const float slope = (to.amplitude * sqrtf(1 + towards * to.pan) - first) / BLOCK_FRAMES;
        const float *samples = sound->samples + side % sound->channels;
        size_t place = sound->place;
        for (int frame = 0; frame < BLOCK_FRAMES; frame++) {
            mix->sides[side][frame] +=
                samples[place * sound->channels] * (first + slope * (float)(frame + 1));
            place = place + 1 < sound->frames ? place + 1 : 0;
        }
    }
    sound->place = (sound->place + BLOCK_FRAMES) % sound->frames;
}
