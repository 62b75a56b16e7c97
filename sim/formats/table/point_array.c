#include "formats/table/point_array.h"

#include "formats/npy.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { AXES = 3, BLOCK_POINTS = 2048 };

static bool refuse_length(const point_array *array, bool is_short, problem *error) {
    return FAIL(error, "%s: the file %s the %" PRIu64 " points that its header promises; save %s",
                array->source.name, is_short ? "is cut short of" : "goes on after", array->count,
                is_short ? "it again" : "one array to a file");
}

static bool check_end(point_array *array, problem *error) {
    char byte;
    size_t got = 0;
    return input_read(&array->source, &byte, 1, &got, error) &&
           (got == 0 || refuse_length(array, false, error));
}

bool point_array_open(point_array *array, input source, const table_options *options,
                      problem *error) {
    *array = (point_array){
        .source = source, .up = options->up, .unit = options->unit != 0 ? options->unit : 1};
    npy_header header;
    if (!npy_read_header(&array->source, &header, error)) {
        return false;
    }
    const char *type = header.type;
    if ((type[0] != '<' && type[0] != '>') ||
        (strcmp(type + 1, "f4") != 0 && strcmp(type + 1, "f8") != 0)) {
        return FAIL(error,
                    "%s: the array's type is '%s', but points are float32 or float64; save "
                    "points.astype('float32')",
                    source.name, type);
    }
    if (header.shape.dimensions != 2 || header.shape.sides[1] != AXES) {
        char shape[NPY_SHAPE_TEXT_BYTES];
        npy_shape_text(header.shape, shape);
        return FAIL(error,
                    "%s: the array's shape is %s, but points need (N, 3); save a row of x, y "
                    "and z for each",
                    source.name, shape);
    }
    array->count = header.shape.sides[0];
    array->first_value = array->source.offset;
    array->value_bytes = type[2] == '4' ? sizeof(float) : sizeof(double);
    array->swapped = (type[0] == '<') != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    array->by_columns = header.fortran_order;
    if (array->by_columns && !input_make_seekable(&array->source, error)) {
        return false;
    }
    const uint64_t size = array->first_value + array->count * AXES * array->value_bytes;
    if (array->source.seekable && array->source.size != size) {
        return refuse_length(array, array->source.size < size, error);
    }
    return array->count > 0 || check_end(array, error);
}

static bool read_values(point_array *array, void *values, size_t count, problem *error) {
    size_t got = 0;
    return input_read(&array->source, values, count * array->value_bytes, &got, error) &&
           (got == count * array->value_bytes || refuse_length(array, true, error));
}

/* `index` counts values from the first point that is not done. */
static bool refuse_value(const point_array *array, size_t index, double value, problem *error) {
    return FAIL(error,
                "%s: row %" PRIu64 ", column %zu (counted from 0): %g is %s; replace or "
                "remove the point",
                array->source.name, array->done + index / AXES, index % AXES, value,
                isfinite(value) ? "too large, and so not finite, as a float32" : "not finite");
}

/* The file has what the library takes, so it is read straight into place. */
static bool read_as_is(point_array *array, size_t count, float *positions, problem *error) {
    if (!read_values(array, positions, count * AXES, error)) {
        return false;
    }
    int any_bad = 0;
    for (size_t i = 0; i < count * AXES; i++) {
        any_bad |= !(fabsf(positions[i]) <= FLT_MAX);
    }
    for (size_t i = 0; any_bad && i < count * AXES; i++) {
        if (!isfinite(positions[i])) {
            return refuse_value(array, i, positions[i], error);
        }
    }
    return true;
}

typedef union value_block {
    uint32_t narrow_bits[BLOCK_POINTS * AXES];
    uint64_t wide_bits[BLOCK_POINTS * AXES];
    float narrow[BLOCK_POINTS * AXES];
    double wide[BLOCK_POINTS * AXES];
} value_block;

/* In this machine's byte order, and in the file's layout. */
static bool read_block(point_array *array, size_t count, value_block *block, problem *error) {
    if (!array->by_columns && !read_values(array, block, count * AXES, error)) {
        return false;
    }
    for (size_t axis = 0; array->by_columns && axis < AXES; axis++) {
        array->source.offset =
            array->first_value + (axis * array->count + array->done) * array->value_bytes;
        if (!read_values(array, (char *)block + axis * count * array->value_bytes, count, error)) {
            return false;
        }
    }
    for (size_t i = 0; array->swapped && i < count * AXES; i++) {
        if (array->value_bytes == sizeof(float)) {
            block->narrow_bits[i] = __builtin_bswap32(block->narrow_bits[i]);
        } else {
            block->wide_bits[i] = __builtin_bswap64(block->wide_bits[i]);
        }
    }
    return true;
}

static bool read_converted(point_array *array, size_t count, float *positions, float *stored,
                           problem *error) {
    value_block block;
    if (!read_block(array, count, &block, error)) {
        return false;
    }
    const size_t places[AXES] = {0, array->up == UP_Z ? 2 : 1, array->up == UP_Z ? 1 : 2};
    const double largest = array->unit > 1 ? FLT_MAX / array->unit : FLT_MAX;
    for (size_t point = 0; point < count; point++) {
        for (size_t axis = 0; axis < AXES; axis++) {
            const size_t at = array->by_columns ? axis * count + point : point * AXES + axis;
            const double value =
                array->value_bytes == sizeof(float) ? block.narrow[at] : block.wide[at];
            if (!(fabs(value) <= largest)) {
                return refuse_value(array, point * AXES + axis, value, error);
            }
            positions[point * AXES + places[axis]] = (float)(value * array->unit);
            if (stored != NULL) {
                stored[point * AXES + axis] = (float)value;
            }
        }
    }
    return true;
}

bool point_array_read(point_array *array, size_t count, float *positions, float *stored,
                      problem *error) {
    const bool is_ready = array->value_bytes == sizeof(float) && !array->swapped &&
                          !array->by_columns && array->up == UP_Y && array->unit == 1 &&
                          stored == NULL;
    for (size_t first = 0; first < count;) {
        const size_t part = is_ready || count - first < BLOCK_POINTS ? count - first : BLOCK_POINTS;
        const bool ok = is_ready ? read_as_is(array, part, positions, error)
                                 : read_converted(array, part, positions + first * AXES,
                                                  stored ? stored + first * AXES : NULL, error);
        if (!ok) {
            return false;
        }
        first += part;
        array->done += part;
    }
    return count == 0 || array->done < array->count || check_end(array, error);
}
