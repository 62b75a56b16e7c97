/* The colours and measures that the map and the panels share. */
#ifndef AMBIENCE_VIZ_THEME_H
#define AMBIENCE_VIZ_THEME_H

#include "draw/shapes.h"
#include "draw/text.h"

#define COLOR_VOID 0xFF0B0D12u   /* beyond the map */
#define COLOR_GROUND 0xFF0E1828u /* a silent part of the map */
#define COLOR_PANEL 0xFF171A21u
#define COLOR_WELL 0xFF0F1116u /* an inset area of a panel */
#define COLOR_CARD 0xFA171A21u /* floating over the map */
#define COLOR_HOVER 0xFF232833u
#define COLOR_RAISED 0xFF303746u
#define COLOR_RULE 0xFF2A2F3Au
#define COLOR_TEXT 0xFFE8EBF0u
#define COLOR_MUTED 0xFF9BA4B4u
#define COLOR_FAINT 0xFF6B7485u
#define COLOR_WHITE 0xFFFFFFFFu
#define COLOR_ACCENT 0xFF56C8D8u
#define COLOR_GOOD 0xFF4ADE8Bu
#define COLOR_WARNING 0xFFFFC247u
#define COLOR_DANGER 0xFFFF5D57u

#define CARD_RADIUS 8.0f
#define CONTROL_RADIUS 5.0f
#define MARGIN 12.0f

#define STYLE(...) ((text_style){__VA_ARGS__})
#define TEXT_BODY STYLE(.role = FONT_BODY, .paint = COLOR_TEXT)
#define TEXT_MUTED STYLE(.role = FONT_BODY, .paint = COLOR_MUTED)
#define TEXT_STRONG STYLE(.role = FONT_STRONG, .paint = COLOR_TEXT)
#define TEXT_SMALL STYLE(.role = FONT_SMALL, .paint = COLOR_MUTED)
#define TEXT_TITLE STYLE(.role = FONT_TITLE, .paint = COLOR_TEXT)
#define TEXT_HEADING STYLE(.role = FONT_LABEL, .paint = COLOR_FAINT)
#define TEXT_NUMBER                                                                                \
    STYLE(.role = FONT_SMALL, .paint = COLOR_TEXT, .align = ALIGN_RIGHT, .tabular = true)

static inline text_style painted(text_style style, color paint) {
    style.paint = paint;
    return style;
}

static inline text_style aligned(text_style style, alignment align) {
    style.align = align;
    return style;
}

static inline text_style haloed(text_style style) {
    style.halo = true;
    return style;
}

static inline void draw_card(const canvas *target, box place) {
    draw_border(target, box_inset(place, -1, -1), CARD_RADIUS + 1, 0x50000000u);
    draw_rounded(target, place, CARD_RADIUS, COLOR_CARD);
    draw_border(target, place, CARD_RADIUS, 0x1CFFFFFFu);
}

static inline void draw_swatch(const canvas *target, box place, color paint) {
    draw_rounded(target, box_around((point){place.x + 5, box_center(place).y}, 10, 10), 3, paint);
}

#endif
