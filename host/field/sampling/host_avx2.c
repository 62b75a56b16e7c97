/* Eight lanes. Only this file is compiled for AVX2 and FMA, and it runs only where they are. */
#define LANES 8
#include "field/sampling/host_variants.h"

void ambi_host_path_avx2(const ambi_job *job, const float *values) {
    run_variant(job, values);
}
