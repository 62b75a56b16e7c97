/* Deposits, the sweep, and a submit that follows one. */
#include "groups.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"

#include <ambience/batch.h>

#include <math.h>

enum { CHANNELS = AMB_DEFAULT_CHANNEL_COUNT, DEFAULT_SIDE = 64, LARGE_SIDE = 1024, MOVERS = 1000 };

typedef struct field_work {
    amb_field *field;
    uint64_t cells;
    amb_deposit *deposits;
    uint64_t count;
    double sum;      /* of the amounts */
    double expected; /* the sum of the values after the next sweep */
    double standing;
    float *plane; /* a 1 for each cell */
} field_work;

static field_work create_work(amb_device *device, uint32_t side, bool spread, uint64_t count) {
    field_work work = {.cells = (uint64_t)side * side,
                       .deposits = allocate(count, sizeof(amb_deposit)),
                       .count = count};
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    def.cells_per_side = side;
    def.spread = spread;
    bench_check(amb_field_create(device, &def, &work.field));
    random_stream random = {5};
    for (uint64_t i = 0; i < count; i++) {
        work.deposits[i].x = random_between(&random, -7000, 7000);
        work.deposits[i].z = random_between(&random, -7000, 7000);
        work.deposits[i].channel = random_below(&random, CHANNELS);
        work.deposits[i].amount = random_between(&random, 0, 3);
        work.sum += work.deposits[i].amount;
    }
    work.plane = allocate(work.cells, sizeof(float));
    for (uint64_t cell = 0; cell < work.cells; cell++) {
        work.plane[cell] = 1;
    }
    return work;
}

static void deposit(void *context) {
    field_work *work = context;
    bench_check(amb_field_deposit(work->field, work->deposits, work->count));
    work->expected += work->sum;
}

static void check_and_destroy(field_work *work) {
    double total = 0;
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        bench_check(amb_field_get_values(work->field, channel, work->plane, work->cells));
        for (uint64_t cell = 0; cell < work->cells; cell++) {
            total += work->plane[cell];
        }
    }
    if (!(fabs(total - work->expected) <= 1e-7 * work->expected)) {
        bench_fail("the field holds %.9g, and %.9g was deposited", total, work->expected);
    }
    free(work->plane);
    free(work->deposits);
    amb_field_destroy(work->field);
}

/* Every value changes. Only the sweep is timed. */
static void full_sweep_case(bench *run, const char *name, amb_device *device, uint32_t side,
                            double target) {
    if (!bench_wants(run, name)) {
        return;
    }
    field_work work = create_work(device, bench_is_quick(run) ? DEFAULT_SIDE : side, false, 0);
    double shortest = INFINITY;
    for (int round = 0; round < (side > DEFAULT_SIDE || bench_is_quick(run) ? 4 : 500); round++) {
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            bench_check(amb_field_deposit_plane(work.field, channel, work.plane, work.cells));
        }
        const double start = clock_seconds();
        bench_check(amb_field_sweep(work.field));
        shortest = fmin(shortest, clock_seconds() - start);
    }
    work.expected = (double)(work.cells * CHANNELS);
    check_and_destroy(&work);
    bench_report(run, (bench_case){name, "sweep", 1 / shortest, .target = target});
}

/* Something stands in every cell of every channel, and sources move in all the channels. */
static field_work create_level(const bench *run, amb_device *device, uint32_t side) {
    field_work work = create_work(device, bench_is_quick(run) ? DEFAULT_SIDE : side, true, MOVERS);
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        bench_check(amb_field_deposit_standing_plane(work.field, channel, work.plane, work.cells));
    }
    work.standing = (double)(work.cells * CHANNELS);
    return work;
}

static void move_and_sweep(void *context) {
    field_work *work = context;
    for (uint64_t i = 0; i < work->count; i++) {
        work->deposits[i].x += work->deposits[i].x < 7000 ? 5.0f : -14000.0f;
    }
    work->expected = work->standing;
    deposit(work);
    bench_check(amb_field_sweep(work->field));
}

/* The time includes moving and depositing the sources. */
static void moving_sweep_case(bench *run, const char *name, amb_device *device, uint32_t side,
                              double target) {
    if (!bench_wants(run, name)) {
        return;
    }
    field_work work = create_level(run, device, side);
    move_and_sweep(&work); /* with the warm-up, both snapshots get the standing totals */
    const double seconds = bench_time(run, move_and_sweep, &work);
    check_and_destroy(&work);
    bench_report(run, (bench_case){name, "sweep", 1 / seconds, .target = target});
}

/* How long the caller is held up by a blend batch, which needs all the new values. */
static void submit_case(bench *run) {
    if (!bench_wants(run, "submit_after_sweep_1024")) {
        return;
    }
    field_work work = create_level(run, bench_device(run), LARGE_SIDE);
    const amb_batch_def def = {.size = sizeof def, .capacity = 1024, .for_blend = true};
    amb_sample_options blend;
    amb_sample_options_init(&blend, sizeof blend);
    blend.mode = AMB_MODE_BLEND;
    amb_batch *batch = NULL;
    bench_check(amb_batch_create(work.field, &def, &batch));
    double shortest = INFINITY;
    for (int round = 0; round < 10; round++) {
        move_and_sweep(&work);
        const double start = clock_seconds();
        bench_check(amb_batch_submit(batch, &blend, def.capacity));
        shortest = fmin(shortest, clock_seconds() - start);
        float results[CHANNELS];
        bench_check(amb_batch_get_results(batch, 0, 1, results));
        if (!(results[0] > 0.999f)) {
            bench_fail("the batch gave %g where at least 1 stands", results[0]);
        }
    }
    amb_batch_destroy(batch);
    check_and_destroy(&work);
    bench_report(
        run, (bench_case){"submit_after_sweep_1024", "submit", 1 / shortest, .target = 1 / 1e-3});
}

void bench_field(bench *run) {
    if (bench_wants(run, "deposits")) {
        field_work work =
            create_work(NULL, DEFAULT_SIDE, false, bench_is_quick(run) ? 10000 : 1000000);
        const double rate = (double)work.count / bench_time(run, deposit, &work);
        bench_check(amb_field_sweep(work.field));
        check_and_destroy(&work);
        bench_report(run, (bench_case){"deposits", "deposits", rate, .target = 100e6});
    }
    full_sweep_case(run, "sweep", bench_device(run), DEFAULT_SIDE, 1 / 200e-6);
    full_sweep_case(run, "sweep_host", NULL, DEFAULT_SIDE, 1 / 200e-6);
    full_sweep_case(run, "sweep_host_1024", NULL, LARGE_SIDE, 0);
    moving_sweep_case(run, "sweep_moving", bench_device(run), DEFAULT_SIDE, 1 / 150e-6);
    moving_sweep_case(run, "sweep_moving_host", NULL, DEFAULT_SIDE, 1 / 150e-6);
    moving_sweep_case(run, "sweep_moving_host_1024", NULL, LARGE_SIDE, 0);
    submit_case(run);
}
