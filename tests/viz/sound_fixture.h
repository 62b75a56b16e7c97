/* Renders sound into memory, and measures it. */
#ifndef AMBIENCE_TESTS_SOUND_FIXTURE_H
#define AMBIENCE_TESTS_SOUND_FIXTURE_H

#include "audio/mixer.h"
#include "base/memory.h"
#include "library/listener_fixture.h"

/* The volume at which a bed plays at its own level. */
#define PLAIN_VOLUME 0.7f

typedef struct sound_block {
    float samples[2 * BLOCK_FRAMES];
} sound_block;

static inline mixer *default_mixer(uint64_t seed) {
    amb_field *field = field_of(1, 224, NULL);
    problem error;
    mixer *mix = mixer_create(field, NULL, seed, &error);
    assert_non_null(mix);
    amb_field_destroy(field);
    return mix;
}

/* The next `count` blocks, to free. */
static inline sound_block *record(mixer *mix, const amb_gains *gains, mix_controls controls,
                                  size_t count) {
    sound_block *blocks = allocate(count, sizeof *blocks);
    for (size_t index = 0; index < count; index++) {
        (void)mixer_render(mix, gains, &controls, blocks[index].samples);
        controls.emergency = false;
    }
    return blocks;
}

/* NaN if a sample is. */
static inline double peak_of(const sound_block *blocks, size_t count) {
    double peak = 0;
    for (size_t block = 0; block < count; block++) {
        for (int index = 0; index < 2 * BLOCK_FRAMES && !isnan(peak); index++) {
            const double size = fabsf(blocks[block].samples[index]);
            peak = size <= peak ? peak : size;
        }
    }
    return peak;
}

#endif
