/* What an import made and what it left out. */
#ifndef AMBIENCE_SIM_IMPORT_REPORT_H
#define AMBIENCE_SIM_IMPORT_REPORT_H

#include "import/catalog.h"

#include <stdio.h>

/* The warnings for one cause name this many features. The summary counts them all. */
enum { MAX_NAMED_FEATURES = 10 };

typedef struct channel_report {
    size_t features;
    double totals[MEASURE_COUNT];
} channel_report;

typedef struct import_report {
    channel_report channels[AMB_MAX_CHANNELS];
    size_t terrain_voids;     /* heights where the files have none, which were filled */
    size_t terrain_uncovered; /* heights beyond the files' edges, which were filled too */
    bool made_nothing;
    size_t estimated_levels;
    size_t signals;
    size_t junctions_without_roads;
    double road_metres;
    double tunnel_metres;
} import_report;

void report_print(const import_report *report, const catalog *map, const scene_def *scene,
                  FILE *stream);

/* What became of the features: the end of report_print, and the clue when nothing was made. */
void report_features(const catalog *map, FILE *stream);

/* Warns of the losses that a user would not expect. */
void report_warn(const catalog *map);

#endif
