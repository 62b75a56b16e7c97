#include "scene/terrain_file.h"

#include "formats/npy.h"
#include "formats/png_read.h"

#include <assert.h>
#include <math.h>
#include <string.h>

static bool convert_picture(const png_pixels *image, terrain_map *terrain, problem *error) {
    const double low = terrain->range[0];
    const double step = (terrain->range[1] - low) / PNG_WHITE;
    terrain->columns = image->width;
    terrain->rows = image->height;
    terrain->heights = allocate((size_t)image->width * image->height, sizeof(float));
    for (uint32_t y = 0; y < image->height; y++) {
        float *row = terrain->heights + (size_t)(image->height - 1 - y) * image->width;
        for (uint32_t x = 0; x < image->width; x++) {
            const pixel_color color = png_pixel(image, (size_t)y * image->width + x);
            if (!png_is_grey(color) || color.alpha != PNG_WHITE) {
                return FAIL(error,
                            "%s: pixel %u, %u is %s; export the height map as 8- or 16-bit grey",
                            terrain->path, x, y, png_is_grey(color) ? "transparent" : "in colour");
            }
            row[x] = (float)(low + step * color.red);
        }
    }
    return true;
}

static bool read_picture(input *source, terrain_map *terrain, problem *error) {
    char *bytes = NULL;
    size_t length = 0;
    png_pixels image = {0};
    bool ok = input_read_all(source, PNG_MAX_FILE_BYTES, &bytes, &length, error) &&
              png_decode(terrain->path, bytes, length, AMB_MAX_TERRAIN_SIDE, &image, error) &&
              convert_picture(&image, terrain, error);
    free(bytes);
    free(image.bytes);
    if (ok && !terrain->has_range) {
        ok = FAIL_CALL(error,
                       "%s: a PNG needs a range: the heights of black and of white, in metres",
                       terrain->path);
    }
    return ok &&
           (terrain->range[0] < terrain->range[1] ||
            FAIL_CALL(error, "%s: the range must rise from black to white, and it is %g to %g",
                      terrain->path, terrain->range[0], terrain->range[1]));
}

static bool check_header(const npy_header *header, const char *path, problem *error) {
    const uint64_t *sides = header->shape.sides;
    char shape[NPY_SHAPE_TEXT_BYTES];
    npy_shape_text(header->shape, shape);
    if (header->value_bytes == 0) {
        return FAIL(error, "%s: its values have type %s%s; save rows of equal length, as float32",
                    path, header->type,
                    strchr(header->type, 'O') != NULL ? ", as a ragged list gives" : "");
    }
    if (header->shape.dimensions != 2 || sides[0] == 0 || sides[1] == 0) {
        return FAIL(error,
                    "%s: its shape is %s; terrain must be 2-D, with at least one row and column",
                    path, shape);
    }
    return (sides[0] <= AMB_MAX_TERRAIN_SIDE && sides[1] <= AMB_MAX_TERRAIN_SIDE) ||
           FAIL(error, "%s: its shape is %s, and the limit is %d a side; scale it down", path,
                shape, AMB_MAX_TERRAIN_SIDE);
}

static bool read_heights(input *source, const npy_header *header, terrain_map *terrain,
                         problem *error) {
    _Static_assert(AMB_MAX_TERRAIN_SIDE <= NPY_BLOCK_VALUES, "a line is read in one call");
    terrain->rows = (uint32_t)header->shape.sides[0];
    terrain->columns = (uint32_t)header->shape.sides[1];
    terrain->heights = allocate((size_t)terrain->rows * terrain->columns, sizeof(float));
    const bool by_column = header->fortran_order;
    const size_t length = by_column ? terrain->rows : terrain->columns;
    for (size_t line = 0; line < (by_column ? terrain->columns : terrain->rows); line++) {
        double values[AMB_MAX_TERRAIN_SIDE];
        if (!npy_read_values(source, header, length, values, error)) {
            return false;
        }
        for (size_t i = 0; i < length; i++) {
            terrain->heights[by_column ? i * terrain->columns + line : line * length + i] =
                (float)values[i];
        }
    }
    return npy_check_end(source, error);
}

static bool read_array(input *source, terrain_map *terrain, problem *error) {
    npy_header header;
    return npy_read_header(source, &header, error) && check_header(&header, terrain->path, error) &&
           read_heights(source, &header, terrain, error) &&
           (!terrain->has_range ||
            FAIL_CALL(error, "%s: a .npy is in metres already, so it takes no range",
                      terrain->path));
}

bool terrain_read(terrain_map *terrain, problem *error) {
    assert(terrain->path != NULL && terrain->heights == NULL);
    input source;
    const bool ok = input_open(&source, terrain->path, error) &&
                    (npy_is_array(&source) ? read_array(&source, terrain, error)
                     : input_begins_with(&source, "\x89PNG")
                         ? read_picture(&source, terrain, error)
                         : FAIL(error,
                                "%s: this is neither a .npy nor a PNG; `ambience import --terrain` "
                                "reads other height maps",
                                terrain->path));
    input_close(&source);
    if (!ok) {
        return false;
    }
    for (size_t i = 0; i < (size_t)terrain->columns * terrain->rows; i++) {
        if (!(fabsf(terrain->heights[i]) <= AMB_MAX_TERRAIN_HEIGHT)) {
            return FAIL(error,
                        "%s: the height in row %zu, column %zu is %g; heights must be finite and "
                        "within 1e6 m",
                        terrain->path, i / terrain->columns, i % terrain->columns,
                        terrain->heights[i]);
        }
    }
    return true;
}

bool terrain_write(const terrain_map *terrain, output_file *file, problem *error) {
    char header[NPY_HEADER_BYTES];
    npy_make_header((npy_shape){2, {terrain->rows, terrain->columns}}, header);
    return output_file_write(file, header, sizeof header, error) &&
           output_file_write(file, terrain->heights,
                             sizeof(float) * terrain->rows * terrain->columns, error);
}
