#include "baseline.h"

#include <math.h>
#include <omp.h>

#define MAP_SIZE 14336.0f
#define CHANNELS AMB_DEFAULT_CHANNEL_COUNT
#define INLINE static inline __attribute__((always_inline))

INLINE void sample_one(const baseline_work *work, amb_mode mode, int side, const float *position,
                       float *result) {
    const float cell_size = MAP_SIZE / (float)side;
    const int column = (int)floorf((position[0] + MAP_SIZE / 2) / cell_size);
    const int row = (int)floorf((position[2] + MAP_SIZE / 2) / cell_size);
    float sums[CHANNELS] = {0};
    float total = 0;
    /* Bounds, not a test in each cell: that way clang vectorises blend, which then runs three times
     * as fast. */
    const int last_row = row + 2 < side ? row + 2 : side - 1;
    const int last_column = column + 2 < side ? column + 2 : side - 1;
    for (int r = row > 2 ? row - 2 : 0; r <= last_row; r++) {
        for (int c = column > 2 ? column - 2 : 0; c <= last_column; c++) {
            const float dx = ((float)c + 0.5f) * cell_size - MAP_SIZE / 2 - position[0];
            const float dz = ((float)r + 0.5f) * cell_size - MAP_SIZE / 2 - position[2];
            const float square = dx * dx + position[1] * position[1] + dz * dz;
            const float weight = mode == AMB_MODE_NEAR
                                     ? 1 / fmaxf(1, powf(sqrtf(square) / 10, 1 + work->near_weight))
                                     : 1 / fmaxf(1, square / 10);
            total += weight;
            if (mode == AMB_MODE_BLEND) {
                const float *cell = work->cells + (c + side * r) * CHANNELS;
                for (int channel = 0; channel < CHANNELS; channel++) {
                    sums[channel] += weight * cell[channel];
                }
            } else {
                sums[0] += weight * fminf(work->max_per_cell, work->plane[c + side * r]);
            }
        }
    }
    for (int channel = 0; channel < (mode == AMB_MODE_BLEND ? CHANNELS : 1); channel++) {
        result[channel] = total > 0 ? sums[channel] / total : 0;
    }
}

/* A macro, because OpenMP moves a loop's body out of reach of an inlined function's constants. */
// clang-format off
#define LOOP(name, mode, side, outputs)                                                            \
    static void name(baseline_work work, const float *restrict positions, uint64_t count,          \
                     float *restrict results) {                                                    \
        if (work.on_all_cores) {                                                                   \
            _Pragma("omp parallel for schedule(static) firstprivate(work)")                        \
            for (uint64_t i = 0; i < count; i++) {                                                 \
                sample_one(&work, mode, side, positions + 3 * i, results + i * (outputs));         \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        for (uint64_t i = 0; i < count; i++) {                                                     \
            sample_one(&work, mode, side, positions + 3 * i, results + i * (outputs));             \
        }                                                                                          \
    }
// clang-format on

LOOP(far_loop, AMB_MODE_FAR, BASELINE_SIDE, 1)
LOOP(near_loop, AMB_MODE_NEAR, BASELINE_SIDE, 1)
LOOP(blend_loop, AMB_MODE_BLEND, BASELINE_SIDE, CHANNELS)
LOOP(large_far_loop, AMB_MODE_FAR, BASELINE_LARGE_SIDE, 1)
LOOP(large_near_loop, AMB_MODE_NEAR, BASELINE_LARGE_SIDE, 1)
LOOP(large_blend_loop, AMB_MODE_BLEND, BASELINE_LARGE_SIDE, CHANNELS)

void baseline_sample(const baseline_work *work, const float *positions, uint64_t count,
                     float *results) {
    if (work->mode == AMB_MODE_FAR) {
        (work->is_large ? large_far_loop : far_loop)(*work, positions, count, results);
    } else if (work->mode == AMB_MODE_NEAR) {
        (work->is_large ? large_near_loop : near_loop)(*work, positions, count, results);
    } else {
        (work->is_large ? large_blend_loop : blend_loop)(*work, positions, count, results);
    }
}

void baseline_rest(void) {
    (void)omp_pause_resource_all(omp_pause_soft);
}
