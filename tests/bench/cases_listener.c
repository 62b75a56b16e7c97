/* A listener on foot: 19 channels with sound in every cell, and a reach of 16 cells. */
#include "groups.h"

#include "support/basics.h"
#include "support/reach_reference.h"

#include <ambience/listener.h>

#include <math.h>
#include <string.h>

enum { CHANNELS = AMB_DEFAULT_CHANNEL_COUNT, UPDATES = 256 };

typedef struct walk {
    amb_listener *listener;
    float positions[UPDATES][3];
    amb_gains gains[CHANNELS];
} walk;

static void update_everywhere(void *context) {
    walk *path = context;
    for (int i = 0; i < UPDATES; i++) {
        bench_check(amb_listener_update(path->listener, path->positions[i], INFINITY, path->gains,
                                        CHANNELS));
    }
}

static void time_walk(bench *run, const char *name, bool has_hills, double target_seconds) {
    if (!bench_wants(run, name)) {
        return;
    }
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    def.map_size = 1024;
    amb_field *field = NULL;
    bench_check(amb_field_create(NULL, &def, &field));
    reference_field reference;
    reference_init(&reference, &def);
    random_stream random = {1};
    for (uint64_t i = 0; i < reference_value_count(&reference); i++) {
        reference.values[i] = random_unit(&random);
    }
    bench_check(amb_field_set_values(field, AMB_ALL_CHANNELS, reference.values,
                                     reference_value_count(&reference)));
    const reference_terrain hills =
        has_hills ? reference_hills(&reference, 128, 30, 1) : (reference_terrain){0};
    bench_check(amb_field_set_terrain(field, hills.heights, hills.columns, hills.rows, NULL));

    walk path;
    const char *settings = "ambience-listener 2\n[all]\nreach = 16 cells\nscale = 0.0001";
    bench_check(amb_listener_create(field, NULL, &path.listener));
    bench_check(amb_listener_read_settings(path.listener, settings, strlen(settings),
                                           AMB_UNKNOWN_CHANNELS_FAIL));
    for (int i = 0; i < UPDATES; i++) {
        /* The whole circle is on the map. */
        path.positions[i][0] = random_between(&random, -256, 256);
        path.positions[i][1] = 1.7f;
        path.positions[i][2] = random_between(&random, -256, 256);
    }
    const double seconds = bench_time(run, update_everywhere, &path);
    const double heard = path.gains[7].far_gain + path.gains[7].near_gain;
    const double wanted =
        0.0001 * 14 * 14 *
        reference_reach(&reference, &hills, 7, 256, path.positions[UPDATES - 1]).value;
    if (!(fabs(heard / wanted - 1) < (has_hills ? 0.1 : 1e-4))) {
        bench_fail("%s heard %g, not %g", name, heard, wanted);
    }
    bench_report(run, (bench_case){.name = name,
                                   .unit = "updates",
                                   .per_second = UPDATES / seconds,
                                   .target = 1 / target_seconds});
    amb_listener_destroy(path.listener);
    amb_field_destroy(field);
    reference_free(&reference);
    free(hills.heights);
}

void bench_listener(bench *run) {
    time_walk(run, "listener_reach_flat", false, 10e-6);
    time_walk(run, "listener_reach_hills", true, 100e-6);
}
