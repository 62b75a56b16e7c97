#include "audio/loop_crossfade.h"

#include <math.h>

enum { NEIGHBOURS = 64, LONGEST_OVERLAP = 4800 };

static float sample_at(const loop *sound, size_t frame, size_t channel) {
    return sound->samples[frame % sound->frames * sound->channels + channel];
}

/* Large at a step or a corner in the waveform. */
static float second_difference(const loop *sound, size_t frame, size_t channel) {
    return fabsf(sample_at(sound, frame + sound->frames - 1, channel) -
                 2 * sample_at(sound, frame, channel) + sample_at(sound, frame + 1, channel));
}

/* Whether the waveform is about as smooth at the join as on both sides of it. */
static bool joins_smoothly(const loop *sound) {
    const size_t last = sound->frames - 1;
    for (size_t channel = 0; channel < sound->channels; channel++) {
        float before = 0;
        float after = 0;
        for (size_t step = 1; step <= NEIGHBOURS && step < last; step++) {
            before = fmaxf(before, second_difference(sound, last - step, channel));
            after = fmaxf(after, second_difference(sound, step, channel));
        }
        const float at_join =
            fmaxf(second_difference(sound, 0, channel), second_difference(sound, last, channel));
        if (at_join > 1.5f * fminf(before, after) + 1e-4f) {
            return false;
        }
    }
    return true;
}

/* The correlation, -1 to 1, of the first and the last `overlap` frames. */
static double correlation(const loop *sound, size_t overlap) {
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

void loop_crossfade(loop *sound, size_t rate) {
    if (joins_smoothly(sound)) {
        return;
    }
    size_t longest = rate / 10 < LONGEST_OVERLAP ? rate / 10 : LONGEST_OVERLAP;
    longest = longest < sound->frames / 3 ? longest : sound->frames / 3;
    /* The best-correlated overlap keeps a hum in phase, as in WSOLA (Verhelst and Roelands, 1993).
     */
    size_t overlap = longest;
    double best = -1;
    for (size_t tried = longest; tried > longest / 2; tried--) {
        const double alike = correlation(sound, tried);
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
        /* Correlated signals add in amplitude and uncorrelated ones in power. */
        const float level = 1 / sqrtf(rising * rising + falling * falling +
                                      2 * rising * falling * (float)fmax(best, 0));
        for (size_t index = frame * sound->channels; index < (frame + 1) * sound->channels;
             index++) {
            sound->samples[index] =
                level * (rising * sound->samples[index] + falling * tail[index]);
        }
    }
}
