/* Text on a canvas. A line is centred in its box's height, and ends in "…" if it is too long. */
#ifndef AMBIENCE_VIZ_TEXT_H
#define AMBIENCE_VIZ_TEXT_H

#include "draw/canvas.h"
#include "draw/fonts.h"

typedef enum alignment { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } alignment;

typedef struct text_style {
    font_role role;
    color paint;
    alignment align;
    bool tabular; /* for numbers that change: digits of equal width, and no ellipsis */
    bool halo;    /* a dark edge, for text over the map */
} text_style;

/* A canvas with the fonts for its density. */
typedef struct painter {
    canvas target;
    fonts *fonts;
} painter;

float text_width(const painter *pen, font_role role, const char *text);

/* Each returns the width drawn. */
float draw_text(const painter *pen, box place, text_style style, const char *text);
float draw_textf(const painter *pen, box place, text_style style, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Wraps text to the box's width, from its top, in at most `max_lines`. Each returns the height. */
float draw_paragraph(const painter *pen, box place, text_style style, int max_lines,
                     const char *text);
float paragraph_height(const painter *pen, float width, font_role role, int max_lines,
                       const char *text);

#endif
