#include "draw/text.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char ellipsis[] = "…";

static size_t character_bytes(const char *text, size_t available) {
    size_t length = utf8_character_length(text, available);
    return length > 0 ? length : 1;
}

float text_width(const painter *pen, font_role role, const char *text) {
    return (float)fonts_width(pen->fonts, role, text, strlen(text)) / pen->target.density;
}

/* The length in bytes of the longest prefix that is at most `room` pixels wide. */
static size_t fitting_bytes(fonts *font_set, font_role role, const char *text, size_t length,
                            int room) {
    size_t fits = 0;
    size_t too_many = length + 1;
    while (too_many - fits > 1) {
        size_t middle = (fits + too_many) / 2;
        if (fonts_width(font_set, role, text, middle) <= room) {
            fits = middle;
        } else {
            too_many = middle;
        }
    }
    while (fits > 0 && fits < length && ((uint8_t)text[fits] & 0xC0) == 0x80) {
        fits--;
    }
    return fits;
}

static void draw_bitmap(const painter *pen, int left, int middle, text_style style,
                        const char *text, size_t length) {
    const text_bitmap *shape = fonts_render(pen->fonts, style.role, text, length);
    if (shape->coverage == NULL) {
        return;
    }
    int top = middle - shape->middle;
    int edge = (int)greater(pen->target.density, 1);
    for (int i = 0; i < 9 && style.halo; i++) {
        int x = left + (i % 3 - 1) * edge;
        int y = top + (i / 3 - 1) * edge;
        canvas_stencil(&pen->target, (pixel_area){x, y, x + shape->width, y + shape->height},
                       shape->coverage, shape->width, 0x70080A10);
    }
    canvas_stencil(&pen->target, (pixel_area){left, top, left + shape->width, top + shape->height},
                   shape->coverage, shape->width, style.paint);
}

/* SDL2_ttf rounds a width up, so this measures several copies and takes the mean. */
static int character_width(fonts *font_set, font_role role, const char *character, size_t length) {
    enum { REPEATS = 8 };
    char row[REPEATS * 4];
    for (size_t i = 0; i < REPEATS; i++) {
        memcpy(row + i * length, character, length);
    }
    return (fonts_width(font_set, role, row, REPEATS * length) + REPEATS / 2 - 1) / REPEATS;
}

static int tabular_width(fonts *font_set, font_role role, const char *character, size_t length) {
    return character_width(font_set, role, isdigit((unsigned char)*character) ? "0" : character,
                           length);
}

/* Drawn one character at a time, so that a changing number does not fill the font cache. */
static void draw_tabular(const painter *pen, int left, int middle, text_style style,
                         const char *text, size_t length) {
    for (size_t at = 0, step = 0; at < length; at += step) {
        step = character_bytes(text + at, length - at);
        int advance = tabular_width(pen->fonts, style.role, text + at, step);
        int spare = advance - character_width(pen->fonts, style.role, text + at, step);
        draw_bitmap(pen, left + spare / 2, middle, style, text + at, step);
        left += advance;
    }
}

static float draw_run(const painter *pen, box place, text_style style, const char *text,
                      size_t length) {
    float density = pen->target.density;
    int room = (int)ceilf(place.width * density);
    int width = style.tabular ? 0 : fonts_width(pen->fonts, style.role, text, length);
    for (size_t at = 0, step = 0; at < length && style.tabular; at += step) {
        step = character_bytes(text + at, length - at);
        width += tabular_width(pen->fonts, style.role, text + at, step);
    }
    int tail = 0;
    if (width > room && !style.tabular) {
        tail = fonts_width(pen->fonts, style.role, ellipsis, strlen(ellipsis));
        length = fitting_bytes(pen->fonts, style.role, text, length, room - tail);
        width = fonts_width(pen->fonts, style.role, text, length) + tail;
    }
    if (!area_is_empty(canvas_area(&pen->target, box_inset(place, -200, -4)))) {
        float spare = (place.width * density - (float)width) * (float)style.align / 2;
        int left = (int)lroundf(place.x * density + spare);
        int middle = (int)lroundf(box_center(place).y * density);
        (style.tabular ? draw_tabular : draw_bitmap)(pen, left, middle, style, text, length);
        if (tail > 0 && tail <= room) {
            draw_bitmap(pen, left + width - tail, middle, style, ellipsis, strlen(ellipsis));
        }
    }
    return (float)width / density;
}

float draw_text(const painter *pen, box place, text_style style, const char *text) {
    return draw_run(pen, place, style, text, strlen(text));
}

float draw_textf(const painter *pen, box place, text_style style, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return draw_text(pen, place, style, text);
}

/* Breaks after the last word that fits, or within a word that is longer than a line. */
static size_t line_bytes(fonts *font_set, font_role role, const char *text, int room) {
    size_t length = strlen(text);
    size_t fits = fitting_bytes(font_set, role, text, length, room);
    if (fits == length) {
        return length;
    }
    for (size_t end = fits; end > 0; end--) {
        if (text[end] == ' ') {
            return end;
        }
    }
    return fits > 0 ? fits : character_bytes(text, length);
}

float draw_paragraph(const painter *pen, box place, text_style style, int max_lines,
                     const char *text) {
    float line_height = style.role == FONT_TITLE ? 21 : style.role == FONT_SMALL ? 15 : 17;
    int room = (int)(place.width * pen->target.density);
    float top = place.y;
    for (int line = 1; line <= max_lines && *text != '\0'; line++) {
        size_t length =
            line < max_lines ? line_bytes(pen->fonts, style.role, text, room) : strlen(text);
        draw_run(pen, cut_top(&place, line_height), style, text, length);
        text += length + strspn(text + length, " ");
    }
    return place.y - top;
}

float paragraph_height(const painter *pen, float width, font_role role, int max_lines,
                       const char *text) {
    painter hidden = {canvas_clipped(&pen->target, (box){0}), pen->fonts};
    return draw_paragraph(&hidden, (box){.width = width}, (text_style){.role = role}, max_lines,
                          text);
}
