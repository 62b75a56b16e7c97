/* The blocks that a sweep on a device must convert, moved out of the accumulators so that it needs
 * their lock no longer. Both calls need the field's `publishing` lock. */
#ifndef AMBIENCE_FIELD_CHANGE_LIST_H
#define AMBIENCE_FIELD_CHANGE_LIST_H

#include "field/field.h"

/* It starts as all zero, and keeps its arrays from one sweep to the next. */
typedef struct ambi_change_list {
    size_t count; /* blocks */
    size_t capacity;
    ambi_sweep_block *blocks;
    /* The blocks' accumulators, to put back after a failure. It is allocated only once they can
     * differ from the blocks' totals, which include standing totals and leave out carries. */
    ambi_total *accumulators;
    uint64_t channels; /* these two are what the accumulators had */
    double bound;
} ambi_change_list;

/* Fills the list with what a sweep into `next` must write, and empties the accumulators. */
amb_status ambi_change_list_take(ambi_change_list *list, amb_field *field, ambi_snapshot *next);

/* Adds what was taken to whatever has been deposited since. */
void ambi_change_list_put_back(const ambi_change_list *list, amb_field *field);

void ambi_change_list_release(ambi_change_list *list, const amb_allocator *allocator);

#endif
