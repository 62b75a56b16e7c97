/* The points of an .npy file: N x 3, float32 or float64, in either byte order and either layout. */
#ifndef AMBIENCE_SIM_POINT_ARRAY_H
#define AMBIENCE_SIM_POINT_ARRAY_H

#include "formats/npy.h"
#include "formats/table/up_check.h"

typedef struct point_array {
    input source;
    uint64_t count;
    uint64_t done;
    uint64_t first_value; /* its offset in the file */
    npy_header header;
    up_axis up;
    double unit;
    up_check axes;
} point_array;

/* Takes over `source`, which is closed with input_close even if this fails. */
bool point_array_open(point_array *array, input source, const table_options *options,
                      problem *error);

/* Reads the next `count` points, which must be there, as positions in the library's axes. `stored`,
 * unless NULL, takes the same points as the file has them. */
bool point_array_read(point_array *array, size_t count, float *positions, float *stored,
                      problem *error);

#endif
