/* The radio and signals. */
#include "base/clock.h"
#include "base/random.h"
#include "groups.h"

#include <ambience/radio.h>
#include <ambience/signals.h>

#include <inttypes.h>
#include <pthread.h>

enum { PRODUCERS = 2, WRITER_TAGS = 16384, ENTITIES = 1000000, VISITS = 10000 };

/* Distinct for each number, and scattered as a game's hashed ids are. */
static amb_radio_tag numbered_tag(uint64_t number) {
    return (amb_radio_tag){.event = random_mix(number),
                           .target = number,
                           .segment = (amb_segment)(number % AMB_SEGMENT_COUNT)};
}

static amb_radio *start_radio(void) {
    amb_radio *radio = NULL;
    bench_check(amb_radio_create(NULL, &radio));
    bench_check(amb_radio_set_mode(radio, AMB_RADIO_MODE_GAME, 0));
    return radio;
}

/* Checks that every tag so far was accepted. */
static uint64_t radio_bytes(const amb_radio *radio, uint64_t tags) {
    amb_radio_info info;
    bench_check(amb_radio_get_info(radio, &info, sizeof info));
    if (info.accepted != tags) {
        bench_fail("the radio accepted %" PRIu64 " of %" PRIu64 " new events", info.accepted, tags);
    }
    return info.memory_bytes;
}

typedef struct producer {
    pthread_t thread;
    amb_radio_writer *writer;
    uint64_t first;
} producer;

static void *produce(void *context) {
    const producer *job = context;
    for (uint64_t i = 0; i < WRITER_TAGS; i++) {
        const amb_radio_tag tag = numbered_tag(job->first + i);
        bench_check(amb_radio_writer_push(job->writer, &tag, 1));
    }
    bench_check(amb_radio_writer_close(job->writer));
    return NULL;
}

typedef struct broadcast {
    amb_radio *radio;
    uint64_t rounds;
    uint64_t tags;
} broadcast;

/* Two threads push tag by tag, and an update waits for them. Every event is new, and there is one
 * for each frame, so the map of recent events is at its full size. */
static void run_rounds(void *context) {
    broadcast *work = context;
    for (uint64_t round = 0; round < work->rounds; round++) {
        producer jobs[PRODUCERS];
        for (uint64_t i = 0; i < PRODUCERS; i++, work->tags += WRITER_TAGS) {
            jobs[i].first = work->tags;
            bench_check(amb_radio_writer_open(work->radio, AMB_RADIO_INPUT_NORMAL, i, WRITER_TAGS,
                                              &jobs[i].writer));
            if (pthread_create(&jobs[i].thread, NULL, produce, &jobs[i]) != 0) {
                bench_fail("cannot start a producer thread");
            }
        }
        bench_check(amb_radio_update(work->radio, work->tags, AMB_WAIT_FOREVER));
        for (int i = 0; i < PRODUCERS; i++) {
            (void)pthread_join(jobs[i].thread, NULL);
        }
    }
}

static void time_producers(bench *run) {
    broadcast work = {.radio = start_radio(), .rounds = bench_is_quick(run) ? 1 : 64};
    const double seconds = bench_time(run, run_rounds, &work);
    bench_report(
        run, (bench_case){.name = "radio",
                          .unit = "tags",
                          .per_second = (double)(work.rounds * PRODUCERS * WRITER_TAGS) / seconds,
                          .target = 10e6,
                          .megabytes = (double)radio_bytes(work.radio, work.tags) / 1e6});
    amb_radio_destroy(work.radio);
}

/* One new event and one update in each frame. The target is the peak of the first twentieth. */
static void watch_memory(bench *run) {
    const uint64_t frames = bench_is_quick(run) ? 20000 : 100000000;
    const uint64_t settling = bench_is_quick(run) ? frames : frames / 20;
    amb_radio *radio = start_radio();
    uint64_t peak = 0;
    uint64_t early_peak = 0;
    const double start = clock_seconds();
    for (uint64_t frame = 0; frame < frames; frame++) {
        const amb_radio_tag tag = numbered_tag(frame);
        bench_check(amb_radio_push(radio, AMB_RADIO_INPUT_NORMAL, &tag, 1));
        bench_check(amb_radio_update(radio, frame, 0));
        if (frame % 1000 == 999) {
            const uint64_t bytes = radio_bytes(radio, frame + 1);
            peak = bytes > peak ? bytes : peak;
            early_peak = frame < settling ? peak : early_peak;
        }
    }
    bench_report(run, (bench_case){.name = "radio_memory",
                                   .unit = "frames",
                                   .per_second = (double)frames / (clock_seconds() - start),
                                   .megabytes = (double)peak / 1e6,
                                   .target_megabytes = (double)early_peak / 1e6});
    amb_radio_destroy(radio);
}

static void visit_empty(void *context) {
    for (int i = 0; i < VISITS; i++) {
        uint32_t entity = 0;
        if (amb_signal_next(context, &entity)) {
            bench_fail("entity %u is set in an empty signal", entity);
        }
    }
}

static void time_empty_visit(bench *run) {
    amb_signal *signal = NULL;
    bench_check(amb_signal_create(NULL, &signal));
    bench_check(amb_signal_grow(signal, ENTITIES));
    /* A signal that has been in use, not a new one. */
    for (uint32_t entity = 0; entity < ENTITIES; entity += 50) {
        bench_check(amb_signal_set(signal, entity));
        bench_check(amb_signal_clear(signal, entity));
    }
    bench_report(run, (bench_case){.name = "signal_visit",
                                   .unit = "visits",
                                   .per_second = VISITS / bench_time(run, visit_empty, signal),
                                   .target = 1 / 2e-6});
    amb_signal_destroy(signal);
}

void bench_systems(bench *run) {
    if (bench_wants(run, "radio")) {
        time_producers(run);
    }
    if (bench_wants(run, "radio_memory")) {
        watch_memory(run);
    }
    if (bench_wants(run, "signal_visit")) {
        time_empty_visit(run);
    }
}
