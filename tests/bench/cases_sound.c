/* The listener, `listen` and the audio callback. */
#include "groups.h"

#include "audio/audio_feed.h"
#include "base/random.h"
#include "city/city.h"
#include "city/listener_setup.h"
#include "cli/source/source.h"
#include "programs/listen/path_render.h"

#include <math.h>

enum { CHANNELS = AMB_DEFAULT_CHANNEL_COUNT, UPDATES = 4096 };

static void require(bool succeeded, const problem *error) {
    if (!succeeded) {
        bench_fail("%s", error->text);
    }
}

typedef struct wandering {
    amb_listener *listener;
    float positions[UPDATES][3];
    float heard;
} wandering;

static void update_everywhere(void *context) {
    wandering *walk = context;
    amb_gains gains[CHANNELS];
    for (int index = 0; index < UPDATES; index++) {
        bench_check(
            amb_listener_update(walk->listener, walk->positions[index], 0.01f, gains, CHANNELS));
    }
    walk->heard = gains[AMB_CHANNEL_TRAFFIC].near_gain;
}

/* At random places, and with a near weight for each channel, so that nothing can be shared. */
static void time_listener(bench *run, const city_state *world) {
    problem error;
    wandering *walk = allocate(1, sizeof *walk);
    walk->listener = listener_set_up(city_field(world), world, (listener_options){0}, &error);
    require(walk->listener != NULL, &error);
    random_stream random = {1};
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        amb_channel_settings tuned;
        bench_check(amb_listener_get_channel(walk->listener, channel, &tuned, sizeof tuned));
        tuned.near_weight = random_between(&random, 0, 2);
        bench_check(amb_listener_set_channel(walk->listener, channel, &tuned));
    }
    for (int index = 0; index < UPDATES; index++) {
        walk->positions[index][0] = random_between(&random, -7168, 7168);
        walk->positions[index][1] = random_between(&random, 0, 200);
        walk->positions[index][2] = random_between(&random, -7168, 7168);
    }
    const double seconds = bench_time(run, update_everywhere, walk);
    if (!(walk->heard > 0 && walk->heard < 1)) {
        bench_fail("the listener heard traffic at a gain of %g", walk->heard);
    }
    bench_report(run, (bench_case){.name = "listener",
                                   .unit = "updates",
                                   .per_second = UPDATES / seconds,
                                   .target = 1 / 5e-6});
    amb_listener_destroy(walk->listener);
    free(walk);
}

typedef struct listen_job {
    source_options source;
    listener_path path;
} listen_job;

/* All that `ambience listen demo` does, loading included. */
static void record_fly_through(void *context) {
    const listen_job *job = context;
    problem error;
    city_state *city = NULL;
    require(source_load(&job->source, &city, NULL, &error), &error);
    path_render render = {.path = job->path, .world = city, .sound = sound_options_default()};
    render.listener =
        listener_set_up(city_field(city), city, sound_options_listener(&render.sound), &error);
    render.bank = sound_bank_load(city_scene(city), NULL, &error);
    output_file *mix = &render.files[OUTPUT_MIX];
    output_file *gains = &render.files[TABLE_GAINS];
    require(render.listener != NULL && render.bank != NULL &&
                output_file_open(mix, "/dev/null", &error) &&
                output_file_open(gains, "/dev/null", &error) && path_render_run(&render, &error) &&
                output_file_commit(mix, OUTPUT_CACHED, &error) &&
                output_file_commit(gains, OUTPUT_CACHED, &error),
            &error);
    sound_bank_destroy(render.bank);
    amb_listener_destroy(render.listener);
    city_destroy(city);
}

static void time_listen(bench *run) {
    problem error;
    listen_job job = {0};
    require(listener_path_read(PROJECT_ROOT "/assets/flythrough.csv", NULL, (table_projection){0},
                               &job.path, &error),
            &error);
    if (bench_is_quick(run)) {
        job.path.count = 2;
    }
    const double heard = path_render_seconds(&(path_render){.path = job.path});
    bench_report(run, (bench_case){.name = "listen",
                                   .unit = "seconds of sound",
                                   .per_second = heard / bench_time(run, record_fly_through, &job),
                                   .target = 20});
    ARRAY_FREE(job.path);
}

static void play_a_second(void *feed) {
    float samples[2 * BLOCK_FRAMES];
    for (int block = 0; block < BLOCKS_PER_SECOND; block++) {
        audio_feed_fill(feed, samples, BLOCK_FRAMES);
    }
}

/* The audio callback at its worst: both layers of every channel. */
static void time_mixer(bench *run) {
    problem error;
    amb_field *field = NULL;
    bench_check(amb_field_create(NULL, NULL, &field));
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        bench_check(amb_field_deposit(field, &(amb_deposit){1, 1, channel, 1}, 1));
    }
    bench_check(amb_field_sweep(field));
    feed_listener source = {.channel_count = CHANNELS};
    bench_check(amb_listener_create(field, NULL, &source.listener));
    bench_check(amb_listener_calibrate(source.listener, AMB_CALIBRATE_ALL));
    scene_def level;
    scene_init(&level);
    sound_bank *bank = sound_bank_load(&level, NULL, &error);
    require(bank != NULL, &error);
    mixer *mix = mixer_create(bank, 1);
    audio_feed *feed = allocate(1, sizeof *feed);
    audio_feed_set_listener(feed, &source);
    audio_feed_set_mixer(feed, mix);
    feed->volume = 0.7f;
    const double seconds = bench_time(run, play_a_second, feed);
    if (!(feed->peaks[0] > 0.05f && feed->peaks[0] < 1)) {
        bench_fail("the mix has a peak of %g", (double)feed->peaks[0]);
    }
    bench_report(run, (bench_case){.name = "mixer",
                                   .unit = "seconds of sound",
                                   .per_second = 1 / seconds,
                                   .target = 20});
    free(feed);
    mixer_destroy(mix);
    sound_bank_destroy(bank);
    amb_listener_destroy(source.listener);
    amb_field_destroy(field);
}

void bench_sound(bench *run) {
    if (bench_wants(run, "listener")) {
        problem error;
        city_state *city = NULL;
        require(source_load(&(source_options){0}, &city, NULL, &error), &error);
        time_listener(run, city);
        city_destroy(city);
    }
    if (bench_wants(run, "listen")) {
        time_listen(run);
    }
    if (bench_wants(run, "mixer")) {
        time_mixer(run);
    }
}
