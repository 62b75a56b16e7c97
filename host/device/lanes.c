#include "device/lanes.h"

#include <stdbool.h>

uint32_t ambi_host_lanes(uint32_t limit) {
#ifdef AMBI_HAS_AVX_PATHS
    /* These also check that the system saves the wider registers. */
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512f") &&
                            __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512vl");
    if (has_avx512 && (limit == 0 || limit >= 16)) {
        return 16;
    }
    if (has_avx2 && (limit == 0 || limit >= 8)) {
        return 8;
    }
#endif
    (void)limit;
    return 4;
}

uint32_t ambi_opencl_lanes(uint32_t native_width) {
    return native_width >= 16 ? 16 : 8;
}
