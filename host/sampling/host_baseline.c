/* Four lanes: SSE2, NEON, or whatever the compiler makes of them. */
#include "sampling/host_variants.h"
#include "sampling/probe_reach.h"

void ambi_host_path_portable(const ambi_job *job, const float *values) {
    run_variant(job, values);
}

void ambi_probe_reach_portable(const ambi_probe *probe, const ambi_reach_settings *settings,
                               ambi_reach_result *results) {
    probe_reach(probe, settings, results);
}
