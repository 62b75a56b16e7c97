/* The system's font, found by fontconfig and rasterised by SDL2_ttf. It needs no display. */
#ifndef AMBIENCE_VIZ_FONTS_H
#define AMBIENCE_VIZ_FONTS_H

#include "base/problem.h"

#include <stddef.h>

typedef struct fonts fonts;

typedef enum font_role {
    FONT_BODY,
    FONT_STRONG,
    FONT_SMALL,
    FONT_LABEL, /* small and strong */
    FONT_TITLE,
    FONT_ROLE_COUNT
} font_role;

/* Rasterised text: one byte of opacity for each pixel. */
typedef struct text_bitmap {
    uint8_t *coverage;
    int width;
    int height;
    int middle; /* the row half way up a capital letter */
} text_bitmap;

fonts *fonts_open(float density, problem *error);
void fonts_close(fonts *font_set);

/* Rasterises `length` bytes of UTF-8. The result is cached, and is valid until the next call. */
const text_bitmap *fonts_render(fonts *font_set, font_role role, const char *text, size_t length);

/* The same text's width in pixels, without rasterising it. */
int fonts_width(fonts *font_set, font_role role, const char *text, size_t length);

#endif
