/* Four lanes: SSE2, NEON, or whatever the compiler makes of them. */
#include "sampling/host_variants.h"

void ambi_host_path_portable(const ambi_job *job, const float *values) {
    run_variant(job, values);
}
