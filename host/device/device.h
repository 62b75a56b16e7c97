/* Decides, for each piece of work, between OpenCL and the host path. */
#ifndef AMBIENCE_DEVICE_DEVICE_H
#define AMBIENCE_DEVICE_DEVICE_H

#include "device/compute.h"

/* With AMB_DEVICE_AUTO, batches up to this size stay on the host: one core is done with them before
 * a launch has paid off, and a driver allocates for each launch. */
#define AMBI_HOST_BATCH 65536u

/* With AMB_DEVICE_AUTO, a batch of this size is the sign of work worth starting OpenCL for. */
#define AMBI_OPENING_BATCH 1048576u

/* Work that OpenCL should have if it has been started, but that does not start it. */
#define AMBI_MEDIUM_WORK (AMBI_HOST_BATCH + 1)

/* All of these take NULL for the host. */

/* Where `positions` worth of work should run; NULL for the host. */
ambi_compute *ambi_device_for(amb_device *device, uint64_t positions);

/* The largest batch that is sure to run on the host. */
uint64_t ambi_device_host_limit(const amb_device *device);

/* The game's threads, for ambi_parallel_for. */
const amb_task_system *ambi_device_tasks(const amb_device *device);

/* Floats in a vector of the host path. */
uint32_t ambi_device_host_lanes(const amb_device *device);

/* After OpenCL work has failed, or did not fit: whether the host should do it instead. If so, the
 * error text becomes the device's notice, and a device that failed gets no more work. */
bool ambi_device_hands_over(amb_device *device, amb_status status);

#endif
