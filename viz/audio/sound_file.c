#include "audio/sound_file.h"

#include "audio/downmix.h"
#include "audio/loop_join.h"
#include "base/memory.h"
#include "base/text.h"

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
    READ_FRAMES = 1 << 13
};

static bool check_length(const SF_INFO *format, sf_count_t frames, problem *error) {
    return (frames <= (sf_count_t)format->samplerate * 60 * MOST_MINUTES &&
            frames <= MOST_FRAMES) ||
           FAIL(error, "it is too long; cut it to under %d minutes and %d frames", MOST_MINUTES,
                MOST_FRAMES);
}

static bool check_format(const SF_INFO *format, problem *error) {
    if (format->samplerate < LOWEST_RATE || format->samplerate > HIGHEST_RATE) {
        return FAIL(error, "its sample rate of %d Hz is not one of sound; save it again",
                    format->samplerate);
    }
    return format->frames == SF_COUNT_MAX || check_length(format, format->frames, error);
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

static void mix_down(const float *in, size_t channels, const downmix_gains *gains, size_t frames,
                     float *out) {
    memset(out, 0, 2 * frames * sizeof *out);
    for (size_t frame = 0; frame < frames; frame++) {
        for (size_t channel = 0; channel < channels; channel++) {
            out[2 * frame] += in[frame * channels + channel] * gains[channel].sides[0];
            out[2 * frame + 1] += in[frame * channels + channel] * gains[channel].sides[1];
        }
    }
}

/* Grows as it reads, since a header's count of frames may be missing or false. */
static bool decode(SNDFILE *file, const SF_INFO *format, recording *sound, problem *error) {
    const size_t channels = (size_t)format->channels;
    downmix_gains *gains = channels > 2 ? downmix_for(file, format) : NULL;
    float *surround = channels > 2 ? allocate(READ_FRAMES * channels, sizeof(float)) : NULL;
    sound->channels = channels > 2 ? 2 : channels;
    size_t capacity = 0;
    bool fits = true;
    for (size_t got = READ_FRAMES; fits && got == READ_FRAMES;) {
        sound->samples = array_grow(sound->samples, &capacity, sound->frames + READ_FRAMES,
                                    sound->channels * sizeof(float));
        float *end = sound->samples + sound->frames * sound->channels;
        const sf_count_t read = sf_readf_float(file, channels > 2 ? surround : end, READ_FRAMES);
        got = read > 0 ? (size_t)read : 0;
        if (channels > 2) {
            mix_down(surround, channels, gains, got, end);
        }
        sound->frames += got;
        fits = check_length(format, (sf_count_t)sound->frames, error);
    }
    free(surround);
    free(gains);
    return fits;
}

static bool is_too_short(size_t frames, size_t rate) {
    return frames < FEWEST_FRAMES || frames * 1000 < rate;
}

static bool check_decoded(SNDFILE *file, const SF_INFO *format, off_t file_bytes,
                          const recording *sound, problem *error) {
    if (sf_error(file) != SF_ERR_NO_ERROR) {
        return FAIL(error, "it is damaged (%s); save it again", sf_strerror(file));
    }
    if (is_truncated_wav(file, format, file_bytes) ||
        (format->frames != SF_COUNT_MAX && (sf_count_t)sound->frames < format->frames)) {
        return FAIL(error, "it is cut short, after %zu frames; copy or save it again",
                    sound->frames);
    }
    if (is_too_short(sound->frames, (size_t)format->samplerate)) {
        return FAIL(error, "it has %zu frames, too few to play", sound->frames);
    }
    for (size_t index = 0; index < sound->frames * sound->channels; index++) {
        if (!(fabsf(sound->samples[index]) <= 1000)) {
            return FAIL(error, "frame %zu is %g, where full scale is 1; normalise the file",
                        index / sound->channels, sound->samples[index]);
        }
    }
    return true;
}

/* Cuts `sound` to the first loop that the file marks, as a WAV file does in its smpl chunk. */
static bool cut_to_marked_loop(SNDFILE *file, const char *path, size_t rate, recording *sound) {
    SF_INSTRUMENT marks = {0};
    if (sf_command(file, SFC_GET_INSTRUMENT, &marks, sizeof marks) != SF_TRUE ||
        marks.loop_count < 1) {
        return false;
    }
    /* libsndfile gives the frame after the stored end. Some editors store that frame already. */
    const size_t first = marks.loops[0].start;
    const size_t end = marks.loops[0].end - (marks.loops[0].end == sound->frames + 1);
    if (first >= end || end > sound->frames || is_too_short(end - first, rate)) {
        note(NOTE_WARNING,
             "%s: its loop points, frames %zu to %zu, mark no playable part of its %zu frames, so "
             "the whole file repeats",
             path, first, end, sound->frames);
        return false;
    }
    if (marks.loop_count > 1 || marks.loops[0].mode != SF_LOOP_FORWARD) {
        note(NOTE_INFO, "%s: only its first loop is played, and only forwards", path);
    }
    loop_cut(sound, first, end);
    return true;
}

/* A loop that joins smoothly keeps its length, since that may set a rhythm. */
static void make_loop(SNDFILE *file, const char *path, size_t rate, recording *sound) {
    const size_t padding =
        cut_to_marked_loop(file, path, rate, sound) ? 0 : loop_cut_padding(sound, rate);
    if (padding > 0) {
        note(NOTE_INFO, "%s: the loop leaves out %.0f ms of silence at the file's ends", path,
             1000.0 * (double)padding / (double)rate);
    }
    if (padding > 0 || !loop_joins_smoothly(sound)) {
        loop_crossfade(sound, rate);
    }
}

/* A loop is converted with its own end before it and its own start after, to a whole number of
 * frames, so that it still joins. A one-shot has silence on both sides. */
static bool resample(recording *sound, size_t rate, problem *error) {
    const size_t frames = (size_t)llround((double)sound->frames * SOUND_RATE / (double)rate);
    const double ratio = (double)frames / (double)sound->frames;
    const size_t margin = 256 * (1 + rate / SOUND_RATE);
    const size_t skipped = (size_t)llround((double)margin * ratio);
    const size_t frame_bytes = sound->channels * sizeof(float);
    const size_t padded_frames = sound->frames + 2 * margin;
    float *padded = allocate(padded_frames, frame_bytes);
    for (size_t frame = 0; frame < padded_frames; frame++) {
        const size_t from = (frame + margin * (sound->frames - 1)) % sound->frames;
        if (sound->repeats || from + margin == frame) {
            memcpy(padded + frame * sound->channels, sound->samples + from * sound->channels,
                   frame_bytes);
        }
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

static bool read_open_file(int descriptor, const char *path, recording *sound, problem *error) {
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
    const size_t rate = (size_t)format.samplerate;
    const bool decoded = check_format(&format, error) && decode(file, &format, sound, error) &&
                         check_decoded(file, &format, facts.st_size, sound, error);
    if (decoded && format.channels > 2) {
        note(NOTE_INFO, "%s: its %d channels are mixed down to stereo", path, format.channels);
    }
    if (decoded && sound->repeats) {
        make_loop(file, path, rate, sound);
    }
    (void)sf_close(file);
    return decoded && (rate == SOUND_RATE || resample(sound, rate, error));
}

bool sound_file_read(const char *path, bool repeats, recording *sound, problem *error) {
    /* Not blocking, so that a FIFO is refused rather than waited for. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return FAIL(error, "%s: cannot open it: %s", path, strerror(errno));
    }
    recording read = {.repeats = repeats};
    const bool done = read_open_file(descriptor, path, &read, error);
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

bool is_sound_file(const char *name) {
    return has_extension(name, ".wav") || has_extension(name, ".flac") ||
           has_extension(name, ".ogg") || has_extension(name, ".oga") ||
           has_extension(name, ".opus");
}
