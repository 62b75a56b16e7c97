/* The kernels' formulas compiled as C, once for each instruction set. Each runs a job of at most
 * AMBI_LONGEST_PART positions on the calling thread. */
#ifndef AMBIENCE_SAMPLING_HOST_PATH_H
#define AMBIENCE_SAMPLING_HOST_PATH_H

#include "sampling/job.h"

void ambi_host_path_portable(const ambi_job *job, const float *values);
void ambi_host_path_avx2(const ambi_job *job, const float *values);

#endif
