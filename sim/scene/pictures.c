/* A mask's pixel is a rectangle of even density, and each cell gets the exact integral over its own
 * square or, with spread, under its bilinear tent. So the result does not depend on the picture's
 * resolution. Both shapes are separable, so columns and rows are weighted one after the other. */
#include "scene/pictures.h"

#include "formats/png_read.h"
#include "scene/scene_check.h"

#include <math.h>
#include <string.h>

static const double SQUARE_METRES_PER_HECTARE = 10000;

/* How much of a cell's width one pixel covers, along one axis. */
typedef struct overlap {
    uint32_t pixel;
    uint32_t cell;
    double weight;
} overlap;

typedef ARRAY(overlap) overlap_list;

/* The integral of a cell's weight up to `offset` cells from its centre. */
static double weight_before(double offset, bool spread) {
    if (!spread) {
        return fmin(fmax(offset + 0.5, 0), 1);
    }
    const double tail = pow(fmax(1 - fabs(offset), 0), 2) / 2;
    return offset < 0 ? tail : 1 - tail;
}

/* `from` and `to` are the picture's edges, in cells from the map's. The list is in pixel order. */
static overlap_list find_overlaps(double from, double to, uint32_t pixels,
                                  const field_settings *field) {
    overlap_list list = {0};
    const int last_cell = (int)field->grid - 1;
    for (uint32_t pixel = 0; pixel < pixels; pixel++) {
        const double low = fmax(from + (to - from) * pixel / pixels, 0);
        const double high = fmin(from + (to - from) * (pixel + 1) / pixels, field->grid);
        if (low >= high) {
            continue;
        }
        for (int cell = (int)low - 1; cell <= (int)high + 1; cell++) {
            const double weight = weight_before(high - (cell + 0.5), field->spread) -
                                  weight_before(low - (cell + 0.5), field->spread);
            /* As the library does, the border's cells take what would spread off the map. */
            const int on_map = cell < 0 ? 0 : cell > last_cell ? last_cell : cell;
            if (weight > 0) {
                ARRAY_PUSH(list, (overlap){pixel, (uint32_t)on_map, weight});
            }
        }
    }
    return list;
}

static uint16_t brightness(pixel_color color) {
    const uint16_t warmer = color.red > color.green ? color.red : color.green;
    return warmer > color.blue ? warmer : color.blue;
}

/* Settles MASK_AUTO, and warns where the picture may have been meant otherwise. */
static mask_value choose_value(const png_pixels *image, const scene_mask *mask) {
    if (mask->by == MASK_GREY || (mask->by == MASK_AUTO && image->components == 1)) {
        return MASK_GREY;
    }
    bool transparent = false;
    bool coloured = false;
    int darkest = PNG_WHITE;
    int lightest = 0;
    for (size_t pixel = 0; pixel < (size_t)image->width * image->height; pixel++) {
        const pixel_color color = png_pixel(image, pixel);
        transparent = transparent || color.alpha != PNG_WHITE;
        if (color.alpha > PNG_WHITE / 2) {
            const int level = brightness(color);
            coloured = coloured || !png_is_grey(color);
            darkest = level < darkest ? level : darkest;
            lightest = level > lightest ? level : lightest;
        }
    }
    const bool shaded = lightest - darkest > PNG_WHITE / 4;
    const char *doubt = NULL;
    if (mask->by == MASK_ALPHA) {
        doubt = !transparent && shaded ? "has no transparency, so by alpha all of it sounds; give "
                                         "it \"by\": \"grey\", or export it with its alpha"
                                       : NULL;
    } else if (transparent && shaded && (!coloured || darkest < PNG_WHITE / 16)) {
        doubt = "has both transparency and shades of grey, and only its alpha is used; give it "
                "\"by\": \"grey\" or \"by\": \"alpha\"";
    } else if (!transparent && coloured) {
        doubt = "is in colour and has no transparency, so each pixel's brightest component is "
                "used; \"by\": \"grey\" confirms that";
    }
    if (doubt != NULL) {
        note(NOTE_WARNING, "%s: the mask %s", mask->path, doubt);
    }
    return transparent || mask->by == MASK_ALPHA ? MASK_ALPHA : MASK_GREY;
}

/* Sets `sums` to what one row of the picture gives each column of cells. */
static void sum_row(const png_pixels *image, uint32_t y, mask_value by, const overlap_list *columns,
                    double *sums, uint32_t grid) {
    memset(sums, 0, grid * sizeof *sums);
    for (const overlap *part = columns->items; part < columns->items + columns->count; part++) {
        const pixel_color color = png_pixel(image, (size_t)y * image->width + part->pixel);
        const double white = by == MASK_ALPHA ? PNG_WHITE : brightness(color);
        sums[part->cell] += part->weight * white * color.alpha;
    }
}

/* For each cell, the share of it that is covered, times PNG_WHITE squared. To free. */
static double *cover_cells(const png_pixels *image, mask_value by, map_region region,
                           const scene_def *scene) {
    const field_settings *field = &scene->field;
    const map_region map = region_of_map(field);
    const double across = field->grid / ((double)map.east - map.west);
    const double up = field->grid / ((double)map.north - map.south);
    overlap_list columns =
        find_overlaps(((double)region.west - map.west) * across,
                      ((double)region.east - map.west) * across, image->width, field);
    overlap_list rows =
        find_overlaps(((double)region.south - map.south) * up,
                      ((double)region.north - map.south) * up, image->height, field);
    double *covered = allocate((size_t)field->grid * field->grid, sizeof *covered);
    double *sums = allocate(field->grid, sizeof *sums);
    for (size_t i = 0; i < rows.count && columns.count > 0; i++) {
        const overlap *row = &rows.items[i];
        if (i == 0 || row->pixel != row[-1].pixel) {
            sum_row(image, image->height - 1 - row->pixel, by, &columns, sums, field->grid);
        }
        for (uint32_t column = 0; column < field->grid; column++) {
            covered[(size_t)row->cell * field->grid + column] += row->weight * sums[column];
        }
    }
    free(sums);
    ARRAY_FREE(columns);
    ARRAY_FREE(rows);
    return covered;
}

bool mask_read(scene_mask *mask, const scene_def *scene, problem *error) {
    const field_settings *field = &scene->field;
    const double full_cell = mask->source.amount * pow((double)field->map_size / field->grid, 2) /
                             SQUARE_METRES_PER_HECTARE;
    if (fabs(full_cell) > AMB_MAX_AMOUNT) {
        return FAIL(error, "%s: its amount comes to %g in a cell, and the limit is 1e9", mask->path,
                    full_cell);
    }
    png_pixels image;
    if (!png_read(mask->path, SCENE_MAX_PICTURE_SIDE, &image, error)) {
        return false;
    }
    const mask_value by = choose_value(&image, mask);
    double *covered = cover_cells(&image, by, scene_region(scene, mask->region), scene);
    const size_t count = (size_t)field->grid * field->grid;
    mask->cells = allocate(count, sizeof *mask->cells);
    bool covers_any = false;
    for (size_t cell = 0; cell < count; cell++) {
        mask->cells[cell] = (float)(covered[cell] * (full_cell / PNG_WHITE / PNG_WHITE));
        covers_any = covers_any || covered[cell] > 0;
    }
    if (!covers_any) {
        note(NOTE_WARNING, "%s: the mask is silent: it is all black or transparent, or off the map",
             mask->path);
    }
    free(covered);
    free(image.bytes);
    return true;
}

bool backdrop_decode(backdrop_picture *backdrop, const char *name, problem *error) {
    png_pixels image;
    if (!png_decode(name, backdrop->png, backdrop->png_length, SCENE_MAX_PICTURE_SIDE, &image,
                    error)) {
        return false;
    }
    backdrop->width = image.width;
    backdrop->height = image.height;
    backdrop->rgba = png_to_rgba(&image);
    free(image.bytes);
    return true;
}
