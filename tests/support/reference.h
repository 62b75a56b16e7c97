/* The sampling formulas in double precision, as docs/sampling.md states them. It shares no code
 * with the library. */
#ifndef AMBIENCE_TESTS_REFERENCE_H
#define AMBIENCE_TESTS_REFERENCE_H

#include <ambience/sample.h>

typedef struct reference_field {
    int side;
    int channels;
    float cell_size;
    float west;
    float south;
    float *values; /* channel after channel; all zero at first */
} reference_field;

void reference_init(reference_field *field, const amb_field_def *def);
void reference_free(reference_field *field);
uint64_t reference_value_count(const reference_field *field);

/* Edge `k` for a whole number, and a centre for a half. */
float reference_line(const reference_field *field, float origin, double k);

/* The column or row of a coordinate, or some number well outside the map. */
int reference_cell(const reference_field *field, float origin, float coordinate);

typedef struct expectation {
    double value;
    double allowed_error;
} expectation;

expectation reference_sample(const reference_field *field, const amb_sample_options *options,
                             uint32_t channel, const float *position);

/* The largest error of a batch's results, as a share of what is allowed: above 1 is wrong. Looks at
 * every `step`th position, and puts the worst one's index in `where`. */
double reference_worst_error(const reference_field *field, const amb_sample_options *options,
                             const float *positions, uint64_t count, uint64_t step,
                             const float *results, uint64_t *where);

#endif
