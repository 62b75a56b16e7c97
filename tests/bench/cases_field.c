/* Deposits and the sweep, on a default field. */
#include "groups.h"

#include "base/memory.h"
#include "base/random.h"

#include <ambience/field.h>

#include <math.h>

enum { VALUES = 64 * 64 * AMB_DEFAULT_CHANNEL_COUNT };

typedef struct field_work {
    amb_field *field;
    amb_deposit *deposits;
    uint64_t count;
    double sum; /* of the amounts */
    uint64_t rounds;
} field_work;

static field_work create_work(amb_device *device, uint64_t count) {
    field_work work = {.deposits = allocate(count, sizeof(amb_deposit)), .count = count};
    bench_check(amb_field_create(device, NULL, &work.field));
    random_stream random = {5};
    for (uint64_t i = 0; i < count; i++) {
        work.deposits[i].x = random_between(&random, -7167, 7167);
        work.deposits[i].z = random_between(&random, -7167, 7167);
        work.deposits[i].channel = random_below(&random, AMB_DEFAULT_CHANNEL_COUNT);
        work.deposits[i].amount = random_between(&random, 0, 3);
        work.sum += work.deposits[i].amount;
    }
    return work;
}

static void deposit(void *context) {
    field_work *work = context;
    bench_check(amb_field_deposit(work->field, work->deposits, work->count));
    work->rounds++;
}

static void sweep(void *context) {
    const field_work *work = context;
    bench_check(amb_field_sweep(work->field));
}

static void check_and_destroy(field_work *work) {
    float *values = allocate(VALUES, sizeof(float));
    sweep(work);
    bench_check(amb_field_get_values(work->field, AMB_ALL_CHANNELS, values, VALUES));
    double total = 0;
    for (size_t i = 0; i < VALUES; i++) {
        total += values[i];
    }
    const double expected = work->sum * (double)work->rounds;
    if (!(fabs(total - expected) <= 1e-7 * expected)) {
        bench_fail("the field holds %.9g, and %.9g was deposited", total, expected);
    }
    free(values);
    free(work->deposits);
    amb_field_destroy(work->field);
}

/* A sweep does the same work whatever the accumulators hold. */
static void sweep_case(bench *run, const char *name, amb_device *device) {
    if (!bench_wants(run, name)) {
        return;
    }
    field_work work = create_work(device, 50000);
    const double seconds = bench_time(run, sweep, &work);
    deposit(&work);
    check_and_destroy(&work);
    bench_report(run, (bench_case){name, "sweep", 1 / seconds, .target = 1 / 200e-6});
}

void bench_field(bench *run) {
    if (bench_wants(run, "deposits")) {
        field_work work = create_work(NULL, bench_is_quick(run) ? 10000 : 1000000);
        const double rate = (double)work.count / bench_time(run, deposit, &work);
        check_and_destroy(&work);
        bench_report(run, (bench_case){"deposits", "deposits", rate, .target = 100e6});
    }
    sweep_case(run, "sweep", bench_device(run));
    sweep_case(run, "sweep_host", NULL);
}
