/* The link's copy of a field's values. It tells which rows have changed, and keeps one sweep's
 * values still while they are sent over several polls. */
#ifndef AMBIENCE_LINK_VALUE_COPY_H
#define AMBIENCE_LINK_VALUE_COPY_H

#include <ambience/field.h>

#include <stdbool.h>

typedef struct ambi_value_copy {
    float *values;      /* channel after channel, without a border */
    uint64_t *changed;  /* for each row, the scan that last changed it; 0 if it was always zero */
    uint32_t row_count; /* of all channels together */
    uint32_t next_row;  /* of the scan in progress; 0 if there is none */
    uint64_t scans;     /* that are complete */
    uint64_t revision;  /* of the field's values, when the last scan began */
} ambi_value_copy;

amb_status ambi_value_copy_create(const amb_field *field, const amb_allocator *allocator,
                                  ambi_value_copy *copy);
void ambi_value_copy_release(ambi_value_copy *copy, const amb_allocator *allocator);

/* Compares a bounded number of rows with the field's, if those may have changed. Returns whether
 * the copy is complete, and not in the middle of a scan. */
bool ambi_value_copy_scan(ambi_value_copy *copy, const amb_field *field);

#endif
