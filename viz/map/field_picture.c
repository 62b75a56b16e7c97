#include "map/field_picture.h"

#include "draw/image.h"
#include "draw/theme.h"

#include <ambience/texture.h>

/* The library treats red, green and blue alike. Passing it colours in the canvas's byte order lets
 * it write straight into the canvas. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "alpha must be a colour's last byte");

static amb_color in_canvas_order(color paint) {
    return (amb_color){(uint8_t)paint, (uint8_t)(paint >> 8), (uint8_t)(paint >> 16), 255};
}

bool field_picture_fill(const amb_field *field, const map_style *style, const amb_raster *raster,
                        color *pixels, int pitch, problem *error) {
    amb_texture_style texture;
    amb_texture_style_init(&texture, sizeof texture);
    texture.row_pitch = (uint32_t)pitch * sizeof(color);
    texture.background = in_canvas_order(COLOR_GROUND);
    texture.outside = in_canvas_order(COLOR_VOID);
    amb_texture_layer layers[AMB_MAX_CHANNELS];
    amb_color ramp[RAMP_COLORS];
    if (style_is_composite(style)) {
        texture.layers = layers;
        for (uint32_t i = 0; amb_field_channel_name(field, i) != NULL; i++) {
            layers[texture.layer_count++] =
                (amb_texture_layer){in_canvas_order(style->colors[i]), style->ranges[i].high};
        }
    } else {
        for (int i = 0; i < RAMP_COLORS; i++) {
            ramp[i] = in_canvas_order(style->ramp[i]);
        }
        texture.colors = ramp;
        texture.color_count = RAMP_COLORS;
        texture.low = style->ranges[style->channel].low;
        texture.high = style->ranges[style->channel].high;
    }
    amb_sample_options options = style_sample_options(style);
    return library_ok(
        amb_field_fill_texture(field, &options, raster, &texture, (amb_color *)pixels), error);
}

static amb_raster raster_over(box place, const camera *view, const map_style *style, int width,
                              int height) {
    map_region region = camera_region(view, place);
    return (amb_raster){region.west,   region.north,    region.east,     region.south,
                        style->height, (uint32_t)width, (uint32_t)height};
}

bool field_picture_draw(const canvas *target, const camera *view, const amb_field *field,
                        const map_style *style, int step, problem *error) {
    pixel_area clip = target->clip;
    int width = clip.right - clip.left;
    int height = clip.bottom - clip.top;
    if (area_is_empty(clip)) {
        return true;
    }
    box place = canvas_clip_box(target);
    if (step <= 1) {
        amb_raster raster = raster_over(place, view, style, width, height);
        return field_picture_fill(field, style, &raster, canvas_row(target, clip.top) + clip.left,
                                  target->pitch, error);
    }
    canvas coarse = canvas_create(width / step + 2, height / step + 2, 1);
    /* The first sample is at the centre of the clip's first pixel. */
    float pitch = (float)step / target->density;
    float shift = (pitch - 1 / target->density) / 2;
    place = (box){place.x - shift, place.y - shift, (float)coarse.width * pitch,
                  (float)coarse.height * pitch};
    amb_raster raster = raster_over(place, view, style, coarse.width, coarse.height);
    bool filled = field_picture_fill(field, style, &raster, coarse.pixels, coarse.pitch, error);
    if (filled) {
        draw_image(target, place, &coarse, NULL, NULL);
    }
    canvas_free(&coarse);
    return filled;
}
