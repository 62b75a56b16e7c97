#include "base/progress.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static const double quiet_seconds = 0.3;
static const double redraw_seconds = 0.1;

static atomic_bool line_is_shown;

progress progress_begin(const char *label, const char *unit) {
    return (progress){label, unit, clock_seconds() + quiet_seconds, isatty(STDERR_FILENO)};
}

void progress_update(progress *meter, uint64_t done, double fraction) {
    if (!meter->on_terminal || clock_seconds() < meter->next_draw) {
        return;
    }
    meter->next_draw = clock_seconds() + redraw_seconds;
    char share[16] = "";
    if (fraction >= 0) {
        (void)snprintf(share, sizeof share, " (%d%%)", fraction < 1 ? (int)(fraction * 100) : 100);
    }
    (void)fprintf(stderr, "\r%s: %" PRIu64 " %s%s\033[K", meter->label, done, meter->unit, share);
    atomic_store(&line_is_shown, true);
}

void progress_clear(void) {
    if (atomic_exchange(&line_is_shown, false)) {
        (void)fputs("\r\033[K", stderr);
    }
}
