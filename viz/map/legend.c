#include "map/map.h"

#include "base/text.h"

#define ROW_HEIGHT 16.0f
#define HEADER_HEIGHT 38.0f
#define PADDING 10.0f
#define STACKING_WIDTH 340.0f

static void draw_ramp(const painter *pen, box place, const map_style *style) {
    box bar = cut_top(&place, 10);
    canvas whole = pen->target;
    whole.clip = (pixel_area){0, 0, whole.width, whole.height};
    pixel_area area = canvas_area(&whole, bar);
    for (int x = area.left; x < area.right; x++) {
        canvas_fill_area(&pen->target, (pixel_area){x, area.top, x + 1, area.bottom},
                         style->ramp[(x - area.left) * RAMP_COLORS / (area.right - area.left)]);
    }
    draw_frame(&pen->target, bar, 1, 0x28FFFFFF);
    color_range range = style->ranges[style->channel];
    box numbers = {place.x, place.y + 4, place.width, 16};
    for (int tick = 0; tick <= 4; tick++) {
        float along = (float)tick / 4;
        canvas_fill(&pen->target, (box){bar.x + (bar.width - 1) * along, place.y, 1, 3},
                    COLOR_FAINT);
        if (tick % 2 == 0) {
            draw_textf(pen, numbers,
                       aligned(painted(TEXT_SMALL, COLOR_TEXT), (alignment)(tick / 2)), "%s%s",
                       tick == 4 ? "≥ " : "",
                       amount_label(range.low + (range.high - range.low) * along, 3).text);
        }
    }
}

static box draw_frame_and_header(const painter *pen, box card, const char *title,
                                 const map_style *style) {
    draw_card(&pen->target, card);
    box rest = box_inset(card, PADDING, PADDING - 2);
    box header = cut_top(&rest, HEADER_HEIGHT);
    draw_text(pen, cut_top(&header, 17), TEXT_STRONG, title);
    draw_text(pen, cut_top(&header, 15), TEXT_SMALL, style_caption(style).text);
    return rest;
}

static box draw_channel_legend(const painter *pen, box room, const map_content *map) {
    float height = HEADER_HEIGHT + 30 + 2 * PADDING - 6;
    box card = {room.x, box_bottom(room) - height,
                clamped(room.width - 190, lesser(150, room.width), 200), height};
    if (card.width < 130 || height > room.height) {
        return (box){0};
    }
    label name = name_label(city_scene(map->city)->field.channels[map->style->channel]);
    draw_ramp(pen, draw_frame_and_header(pen, card, name.text, map->style), map->style);
    return card;
}

static box draw_folded_legend(const painter *pen, box room, const map_content *map) {
    box card = cut_bottom(&room, 46);
    card.width = 150;
    draw_card(&pen->target, card);
    box rest = box_inset(card, PADDING, PADDING - 2);
    draw_text(pen, cut_top(&rest, 16), TEXT_SMALL, "Point here for the key");
    box strip = cut_bottom(&rest, 10);
    uint32_t count = city_scene(map->city)->field.channel_count;
    for (uint32_t i = 0; i < count; i++) {
        canvas_fill(&pen->target, cut_left(&strip, rest.width / (float)count),
                    map->style->colors[map->style->order[i]]);
    }
    return card;
}

/* Lists the channels that have anything to show, each with the value of its full colour. It takes
 * about half the room's width at most. */
static box draw_composite_legend(const painter *pen, box room, const map_content *map) {
    const field_settings *settings = &city_scene(map->city)->field;
    const map_style *style = map->style;
    uint8_t listed[AMB_MAX_CHANNELS];
    int count = 0;
    float names = 100;
    for (uint32_t i = 0; i < settings->channel_count; i++) {
        uint8_t channel = style->order[i];
        if (style->ranges[channel].fitted && style->ranges[channel].high > 0) {
            listed[count++] = channel;
            label name = name_label(settings->channels[channel]);
            names = clamped(text_width(pen, FONT_SMALL, name.text), names, 130);
        }
    }
    float column = ceilf(names) + 52;
    float fixed = HEADER_HEIGHT + ROW_HEIGHT + 2 * PADDING - 4;
    int most_rows = (int)((room.height - fixed) / ROW_HEIGHT);
    int most_columns = (int)greater(room.width / 2 / (column + PADDING), 1);
    if (most_rows < 1 || column + 2 * PADDING > room.width * 0.6f) {
        return (box){0};
    }
    int shown = count < most_rows * most_columns ? count : most_rows * most_columns;
    int columns = shown > 0 ? (shown + most_rows - 1) / most_rows : 1;
    int rows = (shown + columns - 1) / columns;
    float height = fixed + (float)rows * ROW_HEIGHT;
    box card = {room.x, box_bottom(room) - height, (float)columns * (column + PADDING) + PADDING,
                height};
    box list = draw_frame_and_header(pen, card, "All channels", style);
    box heading = cut_top(&list, ROW_HEIGHT);
    draw_text(pen, heading, aligned(TEXT_HEADING, ALIGN_RIGHT), count ? "FULL AT" : "ALL EMPTY");
    if (shown < count) {
        draw_textf(pen, heading, TEXT_HEADING, "%d OF %d", shown, count);
    }
    for (int i = 0; i < shown; i++) {
        int across = i / rows;
        box row = {list.x + (float)across * (column + PADDING),
                   list.y + (float)(i % rows) * ROW_HEIGHT, column, ROW_HEIGHT};
        draw_swatch(&pen->target, cut_left(&row, 16), style->colors[listed[i]]);
        row.width -= 2 + draw_text(pen, row, painted(TEXT_NUMBER, COLOR_MUTED),
                                   amount_label(style->ranges[listed[i]].high, 3).text);
        draw_text(pen, row, painted(TEXT_SMALL, COLOR_TEXT),
                  name_label(settings->channels[listed[i]]).text);
    }
    return card;
}

static float draw_credit(const painter *pen, box room, const char *credit) {
    char text[512];
    text_escape(text, sizeof text, credit);
    float width = lesser(text_width(pen, FONT_SMALL, text) + 2, room.width - 12);
    float height = paragraph_height(pen, width, FONT_SMALL, 3, text) + 4;
    box plate = {box_right(room) - width - 12, box_bottom(room) - height, width + 12, height};
    draw_rounded(&pen->target, plate, CONTROL_RADIUS, 0xE810131A);
    draw_paragraph(pen, box_inset(plate, 6, 2), painted(TEXT_SMALL, COLOR_TEXT), 3, text);
    return height + 6;
}

static void draw_scale_bar(const painter *pen, box row, float scale) {
    float most = lesser(110, row.width - 80) / scale;
    float metres = powf(10, floorf(log10f(most)));
    metres *= most >= 5 * metres ? 5.0f : most >= 2 * metres ? 2.0f : 1.0f;
    label length = distance_label(metres);
    float words = ceilf(text_width(pen, FONT_SMALL, length.text)) + 8;
    box plate = cut_right(&row, metres * scale + words + 50);
    draw_rounded(&pen->target, plate, CONTROL_RADIUS, 0xE810131A);
    plate = box_inset(plate, 8, 0);
    draw_icon(&pen->target, ICON_NORTH, box_center(cut_left(&plate, 10)), 12, COLOR_TEXT);
    draw_text(pen, box_inset(cut_left(&plate, 24), 2, 0), painted(TEXT_HEADING, COLOR_TEXT), "N");
    draw_text(pen, cut_left(&plate, words), painted(TEXT_SMALL, COLOR_TEXT), length.text);
    float middle = box_center(plate).y;
    canvas_fill(&pen->target, (box){plate.x, middle + 2, plate.width, 2}, COLOR_TEXT);
    canvas_fill(&pen->target, (box){plate.x, middle - 4, 1, 6}, COLOR_TEXT);
    canvas_fill(&pen->target, (box){box_right(plate) - 1, middle - 4, 1, 6}, COLOR_TEXT);
}

box map_draw_keys(const painter *pen, box room, const map_content *map, legend_form form) {
    const char *credit = city_scene(map->city)->credit;
    bool has_credit = credit != NULL && credit[0] != '\0';
    bool shown = style_shows(map->style, LAYER_LEGEND);
    /* In a narrow picture the legend stands above the others. */
    bool stacked = room.width < STACKING_WIDTH;
    box beside = room;
    box legend = {0};
    if (shown && form != LEGEND_NONE) {
        room.height -= stacked ? (has_credit ? 70.0f : 30.0f) : 0;
        legend = !style_is_composite(map->style) ? draw_channel_legend(pen, room, map)
                 : form == LEGEND_FOLDED         ? draw_folded_legend(pen, room, map)
                                                 : draw_composite_legend(pen, room, map);
        cut_left(&beside, stacked || legend.width == 0 ? 0 : legend.width + MARGIN);
    }
    if (has_credit && beside.width >= 40) {
        beside.height -= draw_credit(pen, beside, credit);
    }
    if (shown && beside.width >= 120 && beside.height >= 24) {
        draw_scale_bar(pen, cut_bottom(&beside, 24), map->view->scale);
    }
    return legend;
}
