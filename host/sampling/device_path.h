/* Running a job on OpenCL, from the caller's arrays to the caller's arrays. */
#ifndef AMBIENCE_SAMPLING_DEVICE_PATH_H
#define AMBIENCE_SAMPLING_DEVICE_PATH_H

#include "sampling/job.h"

/* Whether it succeeds or not, the device is done with the job's arrays when it returns. */
amb_status ambi_device_path(const ambi_job *job, amb_field *field, ambi_compute *compute,
                            const ambi_snapshot *snapshot);

#endif
