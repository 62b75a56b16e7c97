#include "formats/png_read.h"

#include "base/input_file.h"
#include "base/memory.h"

#include <png.h>
#include <string.h>

typedef struct png_source {
    const char *name;
    const uint8_t *next;
    size_t left;
    problem *error;
} png_source;

static void on_error(png_structp png, png_const_charp message) {
    const png_source *source = png_get_error_ptr(png);
    problem_set(source->error, false, "%s: the picture is damaged (%s); export it again",
                source->name, message);
    png_longjmp(png, 1);
}

/* libpng warns only of what does not change the pixels. */
static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep bytes, size_t count) {
    png_source *source = png_get_io_ptr(png);
    if (count > source->left) {
        png_error(png, "it is cut short");
    }
    memcpy(bytes, source->next, count);
    source->next += count;
    source->left -= count;
}

static bool read_pixels(png_structp png, png_infop info, uint32_t most_side, png_pixels *image) {
    const png_source *source = png_get_io_ptr(png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Skips every chunk that the pixels do not need, such as compressed text. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    if (image->width > most_side || image->height > most_side) {
        return FAIL(source->error,
                    "%s: the picture is %u x %u pixels, and the limit is %u a side; scale it down",
                    source->name, image->width, image->height, most_side);
    }
    png_set_expand(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    image->components = png_get_channels(png, info);
    image->sample_bytes = png_get_bit_depth(png, info) / 8;
    const size_t row_bytes = png_get_rowbytes(png, info);
    image->bytes = allocate(image->height, row_bytes);
    for (int pass = 0; pass < passes; pass++) {
        for (uint32_t row = 0; row < image->height; row++) {
            png_read_row(png, image->bytes + row * row_bytes, NULL);
        }
    }
    png_read_end(png, NULL);
    return true;
}

static bool try_to_read(png_structp png, png_infop info, uint32_t most_side, png_pixels *image) {
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    return read_pixels(png, info, most_side, image);
}

bool png_decode(const char *name, const void *bytes, size_t length, uint32_t most_side,
                png_pixels *image, problem *error) {
    *image = (png_pixels){0};
    if (png_sig_cmp(bytes, 0, length) != 0) {
        return FAIL(error, "%s: this is not a PNG picture; export it as one", name);
    }
    png_source source = {name, bytes, length, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &source, on_read);
    const bool ok = info != NULL ? try_to_read(png, info, most_side, image)
                                 : FAIL(error, "%s: libpng did not start", name);
    png_destroy_read_struct(&png, &info, NULL);
    if (!ok) {
        free(image->bytes);
        *image = (png_pixels){0};
    }
    return ok;
}

bool png_read(const char *path, uint32_t most_side, png_pixels *image, problem *error) {
    char *bytes = NULL;
    size_t length = 0;
    *image = (png_pixels){0};
    const bool ok = read_whole_file(path, PNG_MAX_FILE_BYTES, &bytes, &length, error) &&
                    png_decode(path, bytes, length, most_side, image, error);
    free(bytes);
    return ok;
}

uint8_t *png_to_rgba(const png_pixels *image) {
    const size_t count = (size_t)image->width * image->height;
    uint8_t *rgba = allocate(count, 4);
    for (size_t pixel = 0; pixel < count; pixel++) {
        const pixel_color color = png_pixel(image, pixel);
        rgba[4 * pixel] = (uint8_t)(color.red >> 8);
        rgba[4 * pixel + 1] = (uint8_t)(color.green >> 8);
        rgba[4 * pixel + 2] = (uint8_t)(color.blue >> 8);
        rgba[4 * pixel + 3] = (uint8_t)(color.alpha >> 8);
    }
    return rgba;
}
