#include "draw/canvas_png.h"

#include "base/memory.h"
#include "formats/png_file.h"

static void swap_red_and_blue(const canvas *source) {
    for (int y = 0; y < source->height; y++) {
        color *row = canvas_row(source, y);
        for (int x = 0; x < source->width; x++) {
            row[x] = (row[x] & 0xFF00FF00u) | (row[x] >> 16 & 0xFFu) | (row[x] & 0xFFu) << 16;
        }
    }
}

bool canvas_write_png(const canvas *source, output_file *file, const char *credit, problem *error) {
    const picture_text texts[] = {{"Software", "Ambience"}, {"Copyright", credit}};
    const picture image = {.format = PICTURE_RGBA8,
                           .width = (uint32_t)source->width,
                           .height = (uint32_t)source->height,
                           .pixels = source->pixels,
                           .row_bytes = (size_t)source->pitch * sizeof(color),
                           .texts = texts,
                           .text_count = COUNT_OF(texts)};
    swap_red_and_blue(source);
    bool written = png_file_write(file, &image, error);
    swap_red_and_blue(source);
    return written && output_file_commit(file, OUTPUT_CACHED, error);
}
