/* Deposits from separate arrays of x, z and so on. They are made into records a few at a time,
 * which stay in the cache; making all the records first takes half as long again. */
#include "base/error.h"

#include <ambience/field.h>

#include <inttypes.h>
#include <stdbool.h>

enum { CHUNK = 512, MAX_COLUMNS = 4 };

/* Aligned values of four bytes. With a stride of 0, one value serves every record. */
typedef struct column {
    const char *first;
    int64_t stride;
} column;

typedef union word {
    uint32_t bits;
    float amount;
} word;

/* amb_field_deposit or one of its kind. */
typedef amb_status deposit_fn(amb_field *field, const void *records, uint64_t count);

/* A chunk of a column as adjacent values: in place, or else copied into `room`. */
static const uint32_t *adjacent(column from, int64_t first, int64_t count, uint32_t *room) {
    const char *start = from.first + first * from.stride;
    if (from.stride == sizeof *room) {
        return (const uint32_t *)start;
    }
    const bool is_filled = from.stride == 0 && first > 0;
    for (int64_t row = 0; row < count && !is_filled; row++) {
        room[row] = *(const uint32_t *)(start + row * from.stride);
    }
    return room;
}

/* Once this is inlined, `width` is a constant and the loop is vectorised. */
static inline void interleave(const uint32_t *const *parts, int width, int64_t count,
                              uint32_t *restrict records) {
    for (int64_t row = 0; row < count; row++) {
        for (int at = 0; at < width; at++) {
            records[row * width + at] = parts[at][row];
        }
    }
}

static int64_t chunk_length(int64_t first, int64_t count) {
    return count - first < CHUNK ? count - first : CHUNK;
}

/* Without the sign, the bits of floats are in the order of their sizes, and NaN comes last. */
static bool is_too_large(uint32_t bits) {
    const word limit = {.amount = AMB_MAX_AMOUNT};
    return (int32_t)(bits & INT32_MAX) > (int32_t)limit.bits;
}

/* The library would refuse only the chunk that has the bad amount, and keep those before it. */
static amb_status check_amounts(column amounts, int64_t count) {
    uint32_t room[CHUNK];
    for (int64_t first = 0; first < count; first += CHUNK) {
        const int64_t length = chunk_length(first, count);
        const uint32_t *bits = adjacent(amounts, first, length, room);
        int bad_count = 0;
        for (int64_t row = 0; row < length; row++) {
            bad_count += is_too_large(bits[row]);
        }
        for (int64_t row = 0; bad_count > 0 && row < length; row++) {
            if (is_too_large(bits[row])) {
                return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                                 "deposit %" PRId64
                                 " has the amount %g; it must be within 1e9 of zero",
                                 first + row, (word){.bits = bits[row]}.amount);
            }
        }
    }
    return AMB_OK;
}

/* The columns are the members of amb_deposit if `by_position`, and else of amb_cell_deposit. The
 * caller has checked the channels, and keeps sweeps away until the call returns. */
AMB_API amb_status ambience_python_deposit(deposit_fn *deposit, amb_field *field,
                                           const column *columns, amb_bool by_position,
                                           int64_t count);

amb_status ambience_python_deposit(deposit_fn *deposit, amb_field *field, const column *columns,
                                   amb_bool by_position, int64_t count) {
    const int width = by_position ? MAX_COLUMNS : MAX_COLUMNS - 1;
    AMBI_TRY(check_amounts(columns[width - 1], count));
    uint32_t records[CHUNK * MAX_COLUMNS];
    uint32_t room[MAX_COLUMNS][CHUNK];
    for (int64_t first = 0; first < count; first += CHUNK) {
        const int64_t length = chunk_length(first, count);
        const uint32_t *parts[MAX_COLUMNS];
        for (int at = 0; at < width; at++) {
            parts[at] = adjacent(columns[at], first, length, room[at]);
        }
        if (by_position) {
            interleave(parts, MAX_COLUMNS, length, records);
        } else {
            interleave(parts, MAX_COLUMNS - 1, length, records);
        }
        AMBI_TRY(deposit(field, records, (uint64_t)length));
    }
    return AMB_OK;
}
