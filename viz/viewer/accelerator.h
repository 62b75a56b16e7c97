/* Puts the map's texture on the OpenCL device without ever making the window wait for it. The
 * device gets a copy of the field. Starting OpenCL and building a kernel happen in the background,
 * and the host path draws meanwhile; so a device that fails takes nothing of the city with it. */
#ifndef AMBIENCE_VIZ_ACCELERATOR_H
#define AMBIENCE_VIZ_ACCELERATOR_H

#include "map/look.h"
#include "viewer/background.h"

typedef struct accelerator {
    amb_device *device; /* NULL for the host path */
    amb_device_info info;
    amb_device_stats stats;
    double launch_seconds; /* of late, and leaving out first launches, in which drivers compile */
    bool opened;
    bool failed;
    amb_field *copy;
    uint64_t copied_version;
    uint64_t built[32]; /* the latest kinds of texture whose kernels are ready */
    uint32_t build_count;

    background job;
    map_look building;
    bool build_worked;
    problem build_error;
} accelerator;

void accelerator_init(accelerator *kernels, amb_device *device);
void accelerator_close(accelerator *kernels);

/* Returns whether a build has ended. */
bool accelerator_poll(accelerator *kernels, bool wait);

/* The field from which to draw `source`: the copy, or `source` itself. `version` must change
 * whenever `source` or its values do. */
const amb_field *accelerator_field(accelerator *kernels, const amb_field *source, uint64_t version,
                                   const map_look *look);

/* Stays on the host path from now on, and says why. */
void accelerator_give_up(accelerator *kernels, const problem *cause);

/* What it is waiting for, or NULL. */
const char *accelerator_activity(const accelerator *kernels);

/* Whether textures come from an OpenCL device, once its kernel is ready. */
bool accelerator_has_device(const accelerator *kernels);

#endif
