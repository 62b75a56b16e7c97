/* NumPy's .npy files. */
#ifndef AMBIENCE_SIM_NPY_H
#define AMBIENCE_SIM_NPY_H

#include "formats/table/input.h"

enum { NPY_MAX_DIMENSIONS = 4 };

typedef struct npy_shape {
    int dimensions;
    uint64_t sides[NPY_MAX_DIMENSIONS];
} npy_shape;

typedef struct npy_header {
    char type[16]; /* such as "<f4" */
    bool fortran_order;
    npy_shape shape;
} npy_header;

bool npy_is_array(const input *source);

/* Leaves the input at the first value. */
bool npy_read_header(input *source, npy_header *header, problem *error);

/* For this machine's float32, in C order. Its length does not depend on the shape, so it can be
 * written again over itself once the shape is known. */
enum { NPY_HEADER_BYTES = 128 };
void npy_make_header(npy_shape shape, char header[NPY_HEADER_BYTES]);

/* As Python writes it: "(5,)" or "(5, 3)". */
enum { NPY_SHAPE_TEXT_BYTES = 96 };
void npy_shape_text(npy_shape shape, char text[NPY_SHAPE_TEXT_BYTES]);

#endif
