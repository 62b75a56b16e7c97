/* What an import made and what it left out. */
#ifndef AMBIENCE_SIM_IMPORT_REPORT_H
#define AMBIENCE_SIM_IMPORT_REPORT_H

#include "import/catalog.h"

#include <stdio.h>

typedef struct channel_report {
    size_t features;
    double total;
    unsigned measures; /* a bit for each that added to the total */
} channel_report;

typedef struct import_report {
    channel_report channels[AMB_MAX_CHANNELS];
    bool made_nothing;
    size_t outside; /* features wholly beyond the map */
    size_t cut;     /* features partly beyond it */
    size_t without_channel;
    size_t estimated_levels;
    size_t signals;
    size_t junctions_without_roads;
    double road_metres;
} import_report;

/* Counts a feature by how much of it is on the map. */
void report_coverage(import_report *report, double kept, double whole);

/* The last part of report_print, which is also the clue when nothing matched. */
void report_unmatched(const catalog *map, FILE *stream);

void report_print(const import_report *report, const catalog *map, const scene *plan, FILE *stream);

#endif
