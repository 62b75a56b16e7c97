#ifndef AMBIENCE_BENCH_CASES_LIVE_H
#define AMBIENCE_BENCH_CASES_LIVE_H

#include "bench.h"

/* The case view_live_delay. The caller has started the display. */
void bench_live_delay(bench *run);

#endif
