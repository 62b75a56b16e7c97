/* NumPy's .npy files. */
#ifndef AMBIENCE_SIM_NPY_H
#define AMBIENCE_SIM_NPY_H

#include "base/input_file.h"

enum { NPY_MAX_DIMENSIONS = 4 };

typedef struct npy_shape {
    int dimensions;
    uint64_t sides[NPY_MAX_DIMENSIONS];
} npy_shape;

typedef struct npy_header {
    char type[16];      /* such as "<f4" */
    size_t value_bytes; /* 0 unless the type is float32, float64 or an integer */
    bool swapped;       /* its byte order is not this machine's */
    bool fortran_order;
    npy_shape shape;
} npy_header;

bool npy_is_array(const input *source);

/* Leaves the input at the first value. */
bool npy_read_header(input *source, npy_header *header, problem *error);

/* Reads the next `count` values, at most NPY_BLOCK_VALUES, of a type that has `value_bytes`. */
enum { NPY_BLOCK_VALUES = 6144 };
bool npy_read_values(input *source, const npy_header *header, size_t count, double *values,
                     problem *error);

/* Reads bytes of the array as they are. Each fails if the file does not match its header's length.
 */
bool npy_read_bytes(input *source, void *bytes, size_t count, problem *error);
bool npy_check_end(input *source, problem *error);

/* For this machine's float32, in C order. Its length does not depend on the shape, so it can be
 * written again over itself once the shape is known. */
enum { NPY_HEADER_BYTES = 128 };
void npy_make_header(npy_shape shape, char header[NPY_HEADER_BYTES]);

/* As Python writes it: "(5,)" or "(5, 3)". */
enum { NPY_SHAPE_TEXT_BYTES = 96 };
void npy_shape_text(npy_shape shape, char text[NPY_SHAPE_TEXT_BYTES]);

#endif
