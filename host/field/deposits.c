/* Adding amounts to accumulators. A call checks all its input first, then holds the lock once. */
#include "field/field.h"

#include "base/error.h"
#include "kernels/sweep.h"

#include <inttypes.h>
#include <math.h>

enum { BLOCK = 256 };

/* Also notes the largest amount so far. */
static inline amb_status check_deposit(const amb_field *field, uint64_t index, uint32_t channel,
                                       float amount, float *largest) {
    if (channel >= (uint32_t)field->settings.grid.channels) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "deposit %" PRIu64 " names channel %u, and the field has %d", index,
                         channel, field->settings.grid.channels);
    }
    if (!(fabsf(amount) <= *largest)) {
        if (!(fabsf(amount) <= AMB_MAX_AMOUNT)) {
            return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                             "deposit %" PRIu64 " has the amount %g; it must be within 1e9 of zero",
                             index, amount);
        }
        *largest = fabsf(amount);
    }
    return AMB_OK;
}

static inline void accumulate(int64_t *totals, int32_t *carries, size_t index, float amount) {
    /* Scaling by a power of two is exact, and llrintf rounds to nearest even. */
    const int64_t fixed = llrintf(amount * FIXED_ONE);
    if (__builtin_add_overflow(totals[index], fixed, &totals[index])) {
        /* A carry that would overflow too stays put: the value is long saturated. */
        int32_t carry = 0;
        if (!__builtin_add_overflow(carries[index], fixed > 0 ? 1 : -1, &carry)) {
            carries[index] = carry;
        }
    }
}

/* Locks the accumulators for `count` deposits of at most `largest` into any one cell. */
static ambi_accumulators *begin(amb_field *field, uint64_t count, float largest) {
    ambi_accumulators *sums = &field->accumulators;
    ambi_mutex_lock(&sums->lock);
    sums->bound += (double)count * largest;
    return sums;
}

static amb_status finish(ambi_accumulators *sums, uint64_t skipped) {
    if (skipped > 0) {
        sums->skipped += skipped;
    }
    ambi_mutex_unlock(&sums->lock);
    return AMB_OK;
}

/* Returns how many were off the map. */
static size_t accumulate_cells(amb_field *field, const amb_cell_deposit *deposits, size_t count) {
    const size_t cell_count = field->settings.cell_count;
    int64_t *totals = field->accumulators.totals;
    int32_t *carries = field->accumulators.carries;
    size_t skipped = 0;
    for (const amb_cell_deposit *at = deposits; at < deposits + count; at++) {
        if (at->cell < cell_count) {
            accumulate(totals, carries, at->channel * cell_count + at->cell, at->amount);
        } else {
            skipped++;
        }
    }
    return skipped;
}

/* Deposits of either kind; inlining makes `is_placed` a constant. */
INLINE amb_status deposit_all(amb_field *field, const amb_deposit *placed,
                              const amb_cell_deposit *indexed, bool is_placed, uint64_t count) {
    float largest = 0;
    for (uint64_t i = 0; i < count; i++) {
        AMBI_TRY(check_deposit(field, i, is_placed ? placed[i].channel : indexed[i].channel,
                               is_placed ? placed[i].amount : indexed[i].amount, &largest));
    }
    ambi_accumulators *sums = begin(field, count, largest);
    uint64_t skipped = 0;
    /* Cells are found a block ahead: a CPU may hold back loads behind a store whose address it has
     * yet to work out. */
    for (uint64_t first = 0; first < count; first += BLOCK) {
        const size_t length = count - first < BLOCK ? (size_t)(count - first) : BLOCK;
        amb_cell_deposit located[BLOCK];
        for (size_t i = 0; is_placed && i < length; i++) {
            const amb_deposit *at = &placed[first + i];
            located[i] = (amb_cell_deposit){(uint32_t)ambi_field_cell(field, at->x, at->z),
                                            at->channel, at->amount};
        }
        skipped += accumulate_cells(field, is_placed ? located : indexed + first, length);
    }
    return finish(sums, skipped);
}

amb_status amb_field_deposit(amb_field *field, const amb_deposit *deposits, uint64_t count) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE_ITEMS(deposits, count);
    return deposit_all(field, deposits, NULL, true, count);
}

amb_status amb_field_deposit_cells(amb_field *field, const amb_cell_deposit *deposits,
                                   uint64_t count) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE_ITEMS(deposits, count);
    return deposit_all(field, NULL, deposits, false, count);
}

amb_status amb_field_deposit_plane(amb_field *field, uint32_t channel, const float *amounts,
                                   uint64_t count) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE(amounts);
    AMBI_TRY(ambi_field_check_channel(field, channel));
    const size_t cell_count = field->settings.cell_count;
    if (count != cell_count) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "a plane has %u amounts, not %" PRIu64,
                         (uint32_t)cell_count, count);
    }
    float largest = 0;
    for (size_t cell = 0; cell < cell_count; cell++) {
        AMBI_TRY(check_deposit(field, cell, channel, amounts[cell], &largest));
    }
    ambi_accumulators *sums = begin(field, 1, largest);
    for (size_t cell = 0; cell < cell_count; cell++) {
        accumulate(sums->totals, sums->carries, channel * cell_count + cell, amounts[cell]);
    }
    return finish(sums, 0);
}
