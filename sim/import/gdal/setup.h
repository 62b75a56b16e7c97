/* Starts GDAL without network access, and collects its errors and warnings. */
#ifndef AMBIENCE_SIM_IMPORT_GDAL_SETUP_H
#define AMBIENCE_SIM_IMPORT_GDAL_SETUP_H

#include "base/problem.h"

/* GDAL's messages since the log was last zeroed. For a damaged file, GDAL often returns the part
 * that it could read, and a message is the only sign of the rest. */
typedef struct gdal_log {
    char failure[600]; /* the first of each; empty if there was none */
    char warning[600];
} gdal_log;

/* Leaves only the drivers that the importer names. `log` must last until gdal_stop. */
void gdal_start(gdal_log *log);
void gdal_stop(void);

#endif
