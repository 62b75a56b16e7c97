/* Every way that the library can run, for tests that must hold on all of them. */
#ifndef AMBIENCE_TESTS_PATHS_H
#define AMBIENCE_TESTS_PATHS_H

#include "support/basics.h"
#include "support/check.h"
#include "support/reference.h"

#include <stdbool.h>

/* Runs the tests once on each path: each host width, then both kernel shapes, one in place and one
 * staged. They fail if there is no OpenCL device. AMBIENCE_TEST_PATHS picks the paths whose
 * names hold a word, such as host, opencl or widest. */
int run_on_every_path(const struct CMUnitTest *tests, size_t count);

/* The path that is being tested. */
amb_device *path_device(void);
amb_device_def path_definition(void);

/* How many random inputs to try: `usual`, fewer with AMBIENCE_TEST_SMALL=1 (for a simulated
 * device), and more with AMBIENCE_TEST_FULL=1. */
uint64_t test_amount(uint64_t usual);
bool test_is_small(void);

/* A field on the path, beside its reference. */
typedef struct field_pair {
    amb_field *field;
    reference_field reference;
    random_stream random;
} field_pair;

amb_field_def field_def(uint32_t side, float map_size, uint32_t channels);

amb_field_info info_of(const amb_field *field);
float value_at(const amb_field *field, uint32_t channel, uint32_t cell);

/* Both get the same seeded values: zeros, negatives and outliers among them. */
field_pair field_pair_create(amb_device *device, amb_field_def def, uint64_t seed);
void field_pair_destroy(field_pair *pair);

amb_sample_options sample_options(amb_mode mode, bool smooth, float near_weight, float cap);

/* Packed positions, thickest on edges, at centres, in corners and outside; free them. */
float *awkward_positions(field_pair *pair, uint64_t count);

/* Fails unless the results are within the accuracy bound. */
void assert_results(const field_pair *pair, const amb_sample_options *options,
                    const float *positions, uint64_t count, const float *results);

/* Samples, and calls assert_results. Also fails if anything past the results is written. */
void assert_samples(const field_pair *pair, const amb_sample_options *options,
                    const float *positions, uint64_t count);

#endif
