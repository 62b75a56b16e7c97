/* The audio callback. The linker sends this program's allocations and locks through counters. */
#include "sound_fixture.h"

#include "audio/audio_feed.h"

#include <pthread.h>

static unsigned long allocations;
static unsigned long locks;

#define COUNTED(counter, type, name, parameters, arguments)                                        \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type counted_##name parameters __asm__("__wrap_" #name);                                       \
    type counted_##name parameters {                                                               \
        (counter)++;                                                                               \
        return real_##name arguments;                                                              \
    }

COUNTED(allocations, void *, malloc, (size_t size), (size))
COUNTED(allocations, void *, calloc, (size_t count, size_t size), (count, size))
COUNTED(allocations, void *, realloc, (void *memory, size_t size), (memory, size))
COUNTED(allocations, int, posix_memalign, (void **memory, size_t alignment, size_t size),
        (memory, alignment, size))
COUNTED(locks, int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))

enum { FRAMES = 40 * BLOCK_FRAMES };

static void play_city(size_t frames_a_call, float *out) {
    amb_field *field = field_of(8, 8 * 224, NULL);
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        fill_channel(field, channel, 0.3f);
    }
    allocations = locks = 0;
    const feed_listener source = {listener_on(field), CHANNELS};
    sound_bank *bank = default_bank();
    ARRAY_PUSH(bank->channels[FOREST].one_shots, constant_recording(1000, false));
    mixer *mix = mixer_create(bank, 1);
    assert_ok(read_text(source.listener, "ambience-listener 2\n[all]\nspots_per_minute = 3000\n"
                                         "[channel traffic]\nreach = 500"));
    assert_ok(amb_listener_calibrate(source.listener, AMB_CALIBRATE_ALL));
    assert_true(allocations > 0 && locks > 0);
    audio_feed *feed = allocate(1, sizeof *feed);
    audio_feed_set_listener(feed, &source);
    audio_feed_set_mixer(feed, mix);
    feed->volume = 1;
    feed->emergency = true;

    allocations = locks = 0;
    for (size_t done = 0; done < FRAMES; done += frames_a_call) {
        audio_feed_fill(feed, out + 2 * done,
                        frames_a_call < FRAMES - done ? frames_a_call : FRAMES - done);
    }
    assert_int_equal(allocations, 0);
    assert_int_equal(locks, 0);
    assert_true(feed->peaks[0] > 0.1f && feed->fading);
    listener_output heard = {.channel_count = CHANNELS};
    uint32_t spots_read = 0;
    audio_feed_read(feed, &spots_read, &heard);
    assert_near(heard.gains[FOREST].near_gain, 1 - exp(-0.8), 1e-4);
    assert_true(spots_read > SPOT_RING && heard.spot_count == AMB_MAX_SPOTS);
    assert_memory_equal(&heard.spots[AMB_MAX_SPOTS - 1],
                        &feed->heard.spots[feed->heard.spot_count - 1], sizeof(amb_spot));
    free(feed);
    mixer_destroy(mix);
    sound_bank_destroy(bank);
    amb_listener_destroy(source.listener);
    amb_field_destroy(field);
}

TEST(it_takes_no_lock_allocates_nothing_and_sounds_the_same_for_any_buffer_size) {
    static float whole[2 * FRAMES];
    static float pieces[2 * FRAMES];
    play_city(1024, whole);
    play_city(37, pieces);
    assert_memory_equal(whole, pieces, sizeof whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            it_takes_no_lock_allocates_nothing_and_sounds_the_same_for_any_buffer_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
