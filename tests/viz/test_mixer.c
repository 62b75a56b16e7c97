#include "sound_fixture.h"

#include "audio/limiter.h"
#include "audio/synth/phrase.h"

static void all_at(amb_gains gains[CHANNELS], float gain) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        gains[channel] = (amb_gains){gain, gain, 1, 0};
    }
}

TEST(every_channel_at_full_from_one_side_neither_clips_nor_gives_nan) {
    mixer *mix = default_mixer(1);
    amb_gains gains[CHANNELS];
    all_at(gains, 1);
    sound_block *blocks = record(mix, gains, (mix_controls){.volume = 1, .emergency = true}, 800);
    const double peak = peak_of(blocks, 800);
    assert_true(peak > 0.8 && peak <= LIMITER_CEILING + 1e-5);
    free(blocks);
    mixer_destroy(mix);
}

TEST(the_limiter_turns_a_loud_note_down_without_distorting_it) {
    limiter ceiling = {0};
    for (int block = 0; block < 300; block++) {
        const float loudness = block >= 10 && block < 50 ? 20 : 0.25f;
        stereo_block in;
        for (int frame = 0; frame < BLOCK_FRAMES; frame++) {
            const double seconds = (double)(block * BLOCK_FRAMES + frame) / SOUND_RATE;
            in.sides[0][frame] = loudness * (float)sin(2 * M_PI * 50 * seconds);
            in.sides[1][frame] = in.sides[0][frame] / 2;
        }
        sound_block out;
        limiter_render(&ceiling, &in, out.samples);
        assert_true(peak_of(&out, 1) <= LIMITER_CEILING + 1e-5);
        const bool untouched = block < 9 || block > 280;
        for (size_t frame = LOOKAHEAD_FRAMES;
             frame < BLOCK_FRAMES && (untouched || (block > 11 && block < 50)); frame++) {
            const float gain = untouched ? 1 : LIMITER_CEILING / 20;
            assert_near(out.samples[2 * frame], gain * in.sides[0][frame - LOOKAHEAD_FRAMES], 1e-3);
            assert_near(out.samples[2 * frame + 1], out.samples[2 * frame] / 2, 1e-6);
        }
    }
}

TEST(an_emergency_sounds_briefly_and_ducks_the_rest) {
    enum { BLOCKS = 400 };
    amb_gains silence[CHANNELS] = {0};
    const amb_gains forest[CHANNELS] = {[FOREST] = {0.5f, 0.5f, 0, 0}};
    sound_block *takes[3];
    for (int take = 0; take < 3; take++) {
        mixer *mix = default_mixer(1);
        takes[take] = record(mix, take == 0 ? silence : forest,
                             (mix_controls){.volume = PLAIN_VOLUME, .emergency = take < 2}, BLOCKS);
        mixer_destroy(mix);
    }
    const sound_block *signal = takes[0];
    assert_true(peak_of(signal + 20, 80) > 0.1);
    assert_true(peak_of(signal + 130, BLOCKS - 130) < 1e-9);
    for (int index = 0; index < 2 * BLOCK_FRAMES; index++) {
        assert_near(takes[1][70].samples[index] - signal[70].samples[index],
                    takes[2][70].samples[index] / 4, 1e-5);
        assert_near(takes[1][BLOCKS - 1].samples[index], takes[2][BLOCKS - 1].samples[index], 1e-4);
    }
    for (int take = 0; take < 3; take++) {
        free(takes[take]);
    }
}

TEST(a_silenced_channel_fades_out_and_leaves_the_others_as_they_were) {
    const amb_gains both[CHANNELS] = {[0] = {0, 1, 0, 0}, [FOREST] = {0, 1, 0, 0}};
    const amb_gains one[CHANNELS] = {[FOREST] = {0, 1, 0, 0}};
    mixer *mixes[] = {default_mixer(1), default_mixer(1)};
    mix_controls controls = {.volume = PLAIN_VOLUME};
    free(record(mixes[0], both, controls, 50));
    free(record(mixes[1], one, controls, 50));
    sound_block *alone = record(mixes[1], one, controls, 100);
    controls.silenced = 1;
    sound_block *silenced = record(mixes[0], both, controls, 100);
    assert_memory_not_equal(&alone[3], &silenced[3], sizeof *alone);
    for (int index = 0; index < 2 * BLOCK_FRAMES; index++) {
        assert_near(silenced[99].samples[index], alone[99].samples[index], 1e-6);
    }
    free(alone);
    free(silenced);
    mixer_destroy(mixes[0]);
    mixer_destroy(mixes[1]);
}

TEST(at_no_volume_it_fades_out_and_stops_within_a_second) {
    mixer *mix = default_mixer(1);
    amb_gains gains[CHANNELS];
    all_at(gains, 0.1f);
    free(record(mix, gains, (mix_controls){.volume = 1}, 20));
    sound_block *fade = record(mix, gains, (mix_controls){0}, 100);
    assert_true(peak_of(fade + 3, 1) > 0.01);
    assert_true(peak_of(fade + 99, 1) == 0);
    assert_true(
        mixer_render(mix, &(listener_output){0}, &(mix_controls){0}, fade->samples).stopped);
    free(fade);
    sound_block *again = record(mix, gains, (mix_controls){.volume = 1}, 20);
    assert_true(peak_of(again + 10, 10) > 0.1);
    free(again);
    mixer_destroy(mix);
}

TEST(a_silenced_channel_fades_its_one_shots_and_a_flood_of_spots_does_not_clip) {
    sound_bank *bank = default_bank();
    ARRAY_PUSH(bank->channels[FOREST].one_shots, constant_recording(SOUND_RATE, false));
    mixer *mix = mixer_create(bank, 1);
    listener_output heard = {.channel_count = CHANNELS, .spot_count = AMB_MAX_SPOTS};
    for (int index = 0; index < AMB_MAX_SPOTS; index++) {
        heard.spots[index] = (amb_spot){.channel = FOREST, .gain = 1};
    }
    sound_block block;
    for (int index = 0; index < 70; index++) {
        const mix_controls controls = {.volume = 1, .silenced = index < 10 ? 0 : 1u << FOREST};
        (void)mixer_render(mix, &heard, &controls, block.samples);
        const double peak = peak_of(&block, 1);
        assert_true(peak <= LIMITER_CEILING + 1e-5);
        assert_true(index != 11 || peak > 0.4);
    }
    assert_true(peak_of(&block, 1) < 1e-9);
    mixer_destroy(mix);
    sound_bank_destroy(bank);
}

TEST(a_spot_without_recordings_plays_a_built_in_phrase_that_ends) {
    enum { LONGEST_BLOCKS = 700 };
    for (size_t index = 0; recipe_at(index) != NULL; index++) {
        const recipe *source = recipe_at(index);
        assert_int_equal(phrase_is_in(source), strcmp(source->channel, "wind") != 0);
        for (uint64_t seed = 0; phrase_is_in(source) && seed < 4; seed++) {
            phrase sound;
            assert_true(phrase_start(&sound, source, seed));
            stereo_block block;
            double peak = 0;
            double last_peak = 0;
            for (int count = 0, more = true; more; count++) {
                more = phrase_render(&sound, (placement){.amplitude = 1}, &block);
                last_peak = peak_of((const sound_block *)&block, 1);
                peak = fmax(peak, last_peak);
                assert_true(count < LONGEST_BLOCKS && last_peak < 1);
            }
            assert_true(peak > 0.01 && last_peak < 0.001);
        }
    }
}

enum { SWEEP_BLOCK = 100, SWEEP_TAKE = 300 };

/* A game that updates `rate` times a second, in which a sweep takes the forest away. */
static sound_block *record_sweep(int rate) {
    amb_field *field = field_of(8, 8 * 224, NULL);
    fill_channel(field, FOREST, 1);
    amb_listener *listener = listener_on(field);
    sound_bank *bank = default_bank();
    bank->channels[FOREST].loops[EITHER_LAYER] = constant_recording(100, true);
    mixer *mix = mixer_create(bank, 1);
    listener_output heard = {.gains[FOREST] = hear_forest(listener, 0, 0, 0, INFINITY)};
    sound_block *blocks = allocate(SWEEP_TAKE, sizeof *blocks);
    for (int block = 0, updates = 0; block < SWEEP_TAKE; block++) {
        for (; updates * BLOCKS_PER_SECOND < block * rate; updates++) {
            heard.gains[FOREST] = hear_forest(listener, 0, 0, 0, 1.0f / (float)rate);
        }
        if (block == SWEEP_BLOCK) {
            assert_ok(amb_field_sweep(field));
        }
        (void)mixer_render(mix, &heard, &(mix_controls){.volume = PLAIN_VOLUME},
                           blocks[block].samples);
    }
    mixer_destroy(mix);
    sound_bank_destroy(bank);
    amb_listener_destroy(listener);
    amb_field_destroy(field);
    return blocks;
}

TEST(a_sweep_is_a_fade_with_no_step_and_the_same_at_30_and_144_updates_a_second) {
    sound_block *slow = record_sweep(30);
    sound_block *fast = record_sweep(144);
    float before = slow[SWEEP_BLOCK - 1].samples[0];
    assert_near(before, 0.5, 0.02);
    for (int block = SWEEP_BLOCK; block < SWEEP_TAKE; block++) {
        for (int index = 0; index < 2 * BLOCK_FRAMES; index += 2) {
            const float now = slow[block].samples[index];
            assert_near(now, before, 2e-5);
            /* The slower is held for a thirtieth of a second, in which the sound falls by 3%. */
            assert_near(fast[block].samples[index] / now, 1, 0.03);
            before = now;
        }
    }
    assert_near(before, 0.5 * exp(-2), 0.01);
    free(slow);
    free(fast);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_channel_at_full_from_one_side_neither_clips_nor_gives_nan),
        cmocka_unit_test(the_limiter_turns_a_loud_note_down_without_distorting_it),
        cmocka_unit_test(an_emergency_sounds_briefly_and_ducks_the_rest),
        cmocka_unit_test(a_silenced_channel_fades_out_and_leaves_the_others_as_they_were),
        cmocka_unit_test(a_silenced_channel_fades_its_one_shots_and_a_flood_of_spots_does_not_clip),
        cmocka_unit_test(a_spot_without_recordings_plays_a_built_in_phrase_that_ends),
        cmocka_unit_test(at_no_volume_it_fades_out_and_stops_within_a_second),
        cmocka_unit_test(
            a_sweep_is_a_fade_with_no_step_and_the_same_at_30_and_144_updates_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
