#include "audio/loop_crossfade.h"

#include <math.h>

enum { NEIGHBOURS = 64, LONGEST_OVERLAP = 4800 };

static float sample_at(const loop *sound, size_t frame, size_t channel) {
    return sound->samples[frame % sound->frames * sound->channels + channel];
}

/* The second difference, which a step or a corner makes large. */
static float bend_at(const loop *sound, size_t frame, size_t channel) {
    return fabsf(sample_at(sound, frame + sound->frames - 1, channel) -
                 2 * sample_at(sound, frame, channel) + sample_at(sound, frame + 1, channel));
}

/* Whether the seam bends no more than the sound on both sides of it does. */
static bool is_seamless(const loop *sound) {
    const size_t last = sound->frames - 1;
    for (size_t channel = 0; channel < sound->channels; channel++) {
        float before = 0;
        float after = 0;
        for (size_t step = 1; step <= NEIGHBOURS && step < last; step++) {
            before = fmaxf(before, bend_at(sound, last - step, channel));
            after = fmaxf(after, bend_at(sound, step, channel));
        }
        const float seam = fmaxf(bend_at(sound, 0, channel), bend_at(sound, last, channel));
        if (seam > 1.5f * fminf(before, after) + 1e-4f) {
            return false;
        }
    }
    return true;
}

/* The correlation, -1 to 1, of the first and the last `overlap` frames. */
static double likeness(const loop *sound, size_t overlap) {
    const float *head = sound->samples;
    const float *tail = head + (sound->frames - overlap) * sound->channels;
    double product = 0;
    double head_power = 1e-20;
    double tail_power = 1e-20;
    for (size_t index = 0; index < overlap * sound->channels; index++) {
        product += (double)head[index] * tail[index];
        head_power += (double)head[index] * head[index];
        tail_power += (double)tail[index] * tail[index];
    }
    return product / sqrt(head_power * tail_power);
}

void seam_mend(loop *sound, size_t rate) {
    if (is_seamless(sound)) {
        return;
    }
    size_t longest = rate / 10 < LONGEST_OVERLAP ? rate / 10 : LONGEST_OVERLAP;
    longest = longest < sound->frames / 3 ? longest : sound->frames / 3;
    /* The overlap at which the two ends are most alike keeps a hum in phase. */
    size_t overlap = longest;
    double best = -1;
    for (size_t tried = longest; tried > longest / 2; tried--) {
        const double alike = likeness(sound, tried);
        if (alike > best) {
            best = alike;
            overlap = tried;
        }
    }
    sound->frames -= overlap;
    const float *tail = sound->samples + sound->frames * sound->channels;
    for (size_t frame = 0; frame < overlap; frame++) {
        const float rising = ease((float)frame / (float)overlap);
        const float falling = 1 - rising;
        /* Like ends add in amplitude, and unlike ones in power. */
        const float level = 1 / sqrtf(rising * rising + falling * falling +
                                      2 * rising * falling * (float)fmax(best, 0));
        for (size_t index = frame * sound->channels; index < (frame + 1) * sound->channels;
             index++) {
            sound->samples[index] =
                level * (rising * sound->samples[index] + falling * tail[index]);
        }
    }
}
