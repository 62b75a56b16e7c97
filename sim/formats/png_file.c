#include "formats/png_file.h"

#include <png.h>

/* Most of the default level's saving, in a fraction of its time. */
enum { COMPRESSION_LEVEL = 3 };

typedef struct png_job {
    output_file *file;
    problem *error;
} png_job;

static void on_error(png_structp png, png_const_charp message) {
    const png_job *job = png_get_error_ptr(png);
    problem_set(job->error, false, "%s: cannot write a PNG: %s", job->file->name, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    const png_job *job = png_get_error_ptr(png);
    note(NOTE_WARNING, "%s: %s", job->file->name, message);
}

static void on_write(png_structp png, png_bytep bytes, size_t count) {
    const png_job *job = png_get_io_ptr(png);
    if (!output_file_write(job->file, bytes, count, job->error)) {
        png_longjmp(png, 1);
    }
}

/* Committing the file flushes it. */
static void on_flush(png_structp png) {
    (void)png;
}

static void add_text(png_structp png, png_infop info, const picture_text *entry) {
    /* Every reader knows tEXt, but only iTXt holds UTF-8. */
    png_text chunk = {.compression = PNG_TEXT_COMPRESSION_NONE,
                      .key = (char *)entry->key,
                      .text = (char *)entry->text};
    for (const char *at = entry->text; *at != '\0'; at++) {
        if ((unsigned char)*at >= 0x80) {
            chunk.compression = PNG_ITXT_COMPRESSION_NONE;
        }
    }
    png_set_text(png, info, &chunk, 1);
}

static void write_picture(png_structp png, png_infop info, const picture *image) {
    const bool grey = image->format == PICTURE_GREY16;
    png_set_IHDR(png, info, image->width, image->height, grey ? 16 : 8,
                 grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    for (size_t i = 0; i < image->text_count; i++) {
        if (image->texts[i].text != NULL) {
            add_text(png, info, &image->texts[i]);
        }
    }
    png_write_info(png, info);
    if (grey && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) {
        png_set_swap(png);
    }
    const size_t row_bytes = image->row_bytes ? image->row_bytes : png_get_rowbytes(png, info);
    for (uint32_t row = 0; row < image->height; row++) {
        png_write_row(png, (png_const_bytep)image->pixels + row * row_bytes);
    }
    png_write_end(png, NULL);
}

static bool try_to_write(png_structp png, png_infop info, const picture *image) {
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    write_picture(png, info, image);
    return true;
}

bool png_file_write(output_file *file, const picture *image, problem *error) {
    png_job job = {file, error};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &job, on_write, on_flush);
    const bool ok = info != NULL ? try_to_write(png, info, image)
                                 : FAIL(error, "%s: libpng did not start", file->name);
    png_destroy_write_struct(&png, &info);
    return ok;
}
