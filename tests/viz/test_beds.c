#include "sound_fixture.h"

#include "audio/synth/recipes.h"

#include <stdio.h>

enum { STEP_BLOCKS = 10, WINDOW_STEPS = 4 };

/* The sound is the same in every build, so the slow ones measure only some of the beds. */
#ifdef NDEBUG
enum { BED_STRIDE = 1 };
#else
enum { BED_STRIDE = 9 };
#endif

/* ITU-R BS.1770's K-weighting at 48 kHz: a shelf, then a high-pass; b0, b1, b2, a1, a2. */
static const double weighting[2][5] = {
    {1.53512485958697, -2.69169618940638, 1.19839281085285, -1.69065929318241, 0.73248077421585},
    {1, -2, 1, -1.99004745483398, 0.99007225036621}};

static double weigh(double state[2][2], double sample) {
    for (int stage = 0; stage < 2; stage++) {
        const double *c = weighting[stage];
        const double out = c[0] * sample + state[stage][0];
        state[stage][0] = c[1] * sample - c[3] * out + state[stage][1];
        state[stage][1] = c[2] * sample - c[4] * out;
        sample = out;
    }
    return sample;
}

static double mean_above(const double *powers, size_t count, double gate) {
    double sum = 0;
    double kept = 0;
    for (size_t index = 0; index < count; index++) {
        sum += powers[index] > gate ? powers[index] : 0;
        kept += powers[index] > gate;
    }
    return sum / kept;
}

/* Integrated and gated, in LUFS. */
static double loudness_of(const sound_block *blocks, size_t count) {
    const size_t windows = count / STEP_BLOCKS - WINDOW_STEPS + 1;
    double *powers = allocate(windows, sizeof *powers);
    double states[2][2][2] = {0};
    for (size_t block = 0; block < count; block++) {
        double energy = 0;
        for (int index = 0; index < 2 * BLOCK_FRAMES; index += 2) {
            const double left = weigh(states[0], blocks[block].samples[index]);
            const double right = weigh(states[1], blocks[block].samples[index + 1]);
            energy += left * left + right * right;
        }
        for (size_t back = 0; back < WINDOW_STEPS; back++) {
            const size_t window = block / STEP_BLOCKS - back;
            if (window < windows) {
                powers[window] += energy / (WINDOW_STEPS * STEP_BLOCKS * BLOCK_FRAMES);
            }
        }
    }
    const double power = mean_above(powers, windows, mean_above(powers, windows, 1e-7) / 10);
    free(powers);
    return 10 * log10(power) - 0.691;
}

TEST(the_meter_reads_a_full_scale_sine_on_one_side_as_the_standard_says) {
    sound_block *blocks = allocate(100, sizeof *blocks);
    for (size_t frame = 0; frame < SOUND_RATE; frame++) {
        blocks[frame / BLOCK_FRAMES].samples[frame % BLOCK_FRAMES * 2] =
            (float)sin(2 * M_PI * 997 * (double)frame / SOUND_RATE);
    }
    assert_near(loudness_of(blocks, 100), -3.01, 0.02);
    free(blocks);
}

/* The first `count` blocks of one bed at full gain, after `skipped` more; to free. */
static sound_block *record_bed(const recipe *beds, sound_layer which, uint64_t seed, size_t skipped,
                               size_t count) {
    const sound_bank bank = {.channel_count = 1, .channels[0].beds = beds};
    const amb_gains gains[CHANNELS] = {
        {.far_gain = which == SOUND_LAYER_FAR, .near_gain = which == SOUND_LAYER_NEAR}};
    const mix_controls controls = {.volume = PLAIN_VOLUME};
    mixer *mix = mixer_create(&bank, seed);
    free(record(mix, gains, controls, skipped));
    sound_block *blocks = record(mix, gains, controls, count);
    mixer_destroy(mix);
    return blocks;
}

TEST(every_default_channel_has_beds) {
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        assert_ptr_equal(recipe_find(amb_default_channel_name(channel)), recipe_at(channel));
    }
    assert_null(recipe_find(""));
}

/* Half a minute holds few of the rarer events, so it is a rougher measure than the long form. */
TEST(every_bed_is_as_loud_as_every_other) {
    const bool full = getenv("AMBIENCE_TEST_FULL") != NULL;
    const size_t count = (size_t)(full ? 600 : 30) * BLOCKS_PER_SECOND;
    const double tolerance = full ? 0.5 : 1.5;
    int unmatched = 0;
    for (uint32_t index = 0; recipe_at(index / SOUND_LAYER_COUNT) != NULL; index += BED_STRIDE) {
        const recipe *beds = recipe_at(index / SOUND_LAYER_COUNT);
        const sound_layer which = index % SOUND_LAYER_COUNT;
        sound_block *blocks = record_bed(beds, which, 1, BLOCKS_PER_SECOND, count);
        const double loudness = loudness_of(blocks, count);
        free(blocks);
        unmatched += !(fabs(loudness - BED_LOUDNESS) <= tolerance);
        (void)printf("%s %s: %.1f LUFS, for a trim of %.1f\n", beds->channel,
                     which == SOUND_LAYER_FAR ? "far" : "near", loudness,
                     beds->trims[which] + BED_LOUDNESS - loudness);
    }
    assert_int_equal(unmatched, 0);
}

/* Two beds that shared their noise would add as one, and comb each other. */
TEST(no_two_beds_or_seeds_share_their_sound) {
    enum { BLOCKS = 100 };
    sound_block *takes[AMB_MAX_CHANNELS] = {
        record_bed(recipe_at(0), SOUND_LAYER_NEAR, 2, 0, BLOCKS)};
    int count = 1;
    for (const recipe *beds; (beds = recipe_at((size_t)count - 1)) != NULL; count++) {
        takes[count] = record_bed(beds, SOUND_LAYER_NEAR, 1, 0, BLOCKS);
    }
    for (int first = 0; first < count; first++) {
        for (int second = 0; second < first; second++) {
            double agreeing = 0;
            for (int block = 0; block < BLOCKS; block++) {
                const float *one = takes[first][block].samples;
                const float *other = takes[second][block].samples;
                for (int index = 2; index < 2 * BLOCK_FRAMES; index += 8) {
                    agreeing += (one[index] > one[index - 2]) == (other[index] > other[index - 2]);
                }
            }
            assert_near(agreeing / (BLOCKS * BLOCK_FRAMES / 4.0), 0.5, 0.06);
        }
    }
    for (int take = 0; take < count; take++) {
        free(takes[take]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_meter_reads_a_full_scale_sine_on_one_side_as_the_standard_says),
        cmocka_unit_test(every_default_channel_has_beds),
        cmocka_unit_test(every_bed_is_as_loud_as_every_other),
        cmocka_unit_test(no_two_beds_or_seeds_share_their_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
