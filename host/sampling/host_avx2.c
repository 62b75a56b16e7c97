/* Eight lanes. Only this file is compiled for AVX2 and FMA, and it runs only where they are. */
#define LANES 8
#include "sampling/host_variants.h"
#include "sampling/probe_reach.h"
#include "sampling/single.h"

static bool run_single(const ambi_job *job, const float *values) {
    if (job->variant.output == OUTPUT_BLEND) {
        return sample_single(job, (ambi_variant){OUTPUT_BLEND, WEIGH_SQUARE, true}, values);
    }
    if (job->variant.output != OUTPUT_CHANNEL) {
        return false;
    }
    if (job->variant.weighing == WEIGH_SQUARE) {
        return sample_single(job, (ambi_variant){OUTPUT_CHANNEL, WEIGH_SQUARE, true}, values);
    }
    return sample_single(job, (ambi_variant){OUTPUT_CHANNEL, WEIGH_POWER, true}, values);
}

void ambi_host_path_avx2(const ambi_job *job, const float *values) {
    const bool is_single = job->count == 1 && job->variant.fast && job->positions != NULL;
    if (!is_single || !run_single(job, values)) {
        run_variant(job, values);
    }
}

void ambi_probe_reach_avx2(const ambi_probe *probe, const ambi_reach_settings *settings,
                           ambi_reach_result *results) {
    probe_reach(probe, settings, results);
}
