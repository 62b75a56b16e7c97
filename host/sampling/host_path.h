/* The kernels' formulas compiled as C, once for each instruction set. Each runs a job of at most
 * AMBI_LONGEST_PART positions on the calling thread. */
#ifndef AMBIENCE_SAMPLING_HOST_PATH_H
#define AMBIENCE_SAMPLING_HOST_PATH_H

#include "sampling/job.h"
#include "sampling/probe.h"

void ambi_host_path_portable(const ambi_job *job, const float *values);
void ambi_host_path_avx2(const ambi_job *job, const float *values);

void ambi_probe_reach_portable(const ambi_probe *probe, const ambi_reach_settings *settings,
                               ambi_reach_result *results);
void ambi_probe_reach_avx2(const ambi_probe *probe, const ambi_reach_settings *settings,
                           ambi_reach_result *results);

#endif
