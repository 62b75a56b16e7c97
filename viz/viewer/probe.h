/* What the library gives at one place, and how that has gone since the probe was pinned. */
#ifndef AMBIENCE_VIZ_PROBE_H
#define AMBIENCE_VIZ_PROBE_H

#include "map/look.h"

enum { PLOT_POINTS = 128 };

typedef struct plot_point {
    uint64_t frame;
    float values[AMB_MAX_CHANNELS];
} plot_point;

typedef struct probe {
    map_point place;
    bool pinned;
    amb_window window;
    float values[AMB_MAX_CHANNELS];

    /* The first point is the moment of pinning, and the last is now. A full plot drops every second
     * point, and spaces new ones twice as widely. */
    plot_point plot[PLOT_POINTS];
    int plot_count;
    uint64_t plot_spacing; /* frames */
} probe;

/* Each starts the plot again. */
void probe_pin(probe *spot, map_point place);
void probe_unpin(probe *spot);

/* The look that it samples with: the map's, but far where the map shows raw cells. */
map_view probe_view(const map_look *look);

/* Samples every channel, and adds to the plot if pinned. */
bool probe_read(probe *spot, const amb_field *field, const map_look *look, uint64_t frame,
                problem *error);

#endif
