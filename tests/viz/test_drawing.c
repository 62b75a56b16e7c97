#include "base/random.h"
#include "draw/icons.h"
#include "draw/image.h"
#include "draw/theme.h"
#include "support/check.h"

#include <math.h>

#define BLACK 0xFF000000u

static canvas blank(float density) {
    canvas target = canvas_create((int)(120 * density), (int)(90 * density), density);
    canvas_fill(&target, canvas_bounds(&target), BLACK);
    return target;
}

/* How much white there is, in square points. */
static float ink(const canvas *target) {
    double sum = 0;
    for (int y = 0; y < target->height; y++) {
        for (int x = 0; x < target->width; x++) {
            sum += canvas_row(target, y)[x] & 0xFF;
        }
    }
    return (float)(sum / 255 / target->density / target->density);
}

static float ink_within(const canvas *target, box place) {
    canvas part = canvas_part(target, place);
    return ink(&part);
}

static void assert_ink_and_clear(const canvas *target, float area) {
    assert_near(ink(target), area, area * 0.03f);
    canvas_fill(target, canvas_bounds(target), BLACK);
}

TEST(shapes_cover_their_true_area_at_any_density) {
    for (int halves = 2; halves <= 4; halves++) {
        canvas target = blank((float)halves / 2);
        draw_disc(&target, (point){40.3f, 41.8f}, 10, COLOR_WHITE);
        assert_ink_and_clear(&target, 314.16f);
        draw_ring(&target, (point){50, 45.5f}, 20, 2, COLOR_WHITE);
        assert_ink_and_clear(&target, 251.3f);
        draw_arc(&target, (point){50, 45}, 20, 0.25f, 2, COLOR_WHITE);
        assert_true(ink_within(&target, (box){50, 0, 70, 45}) > 60);
        assert_ink_and_clear(&target, 62.8f);
        draw_line(&target, (point){10, 10}, (point){90, 70}, 3, COLOR_WHITE);
        assert_ink_and_clear(&target, 307);
        draw_line(&target, (point){10, 20.3f}, (point){110, 20.3f}, 0.4f, COLOR_WHITE);
        assert_ink_and_clear(&target, 40);
        draw_polygon(&target, (point[]){{10, 10}, {70, 15}, {10, 50}}, 3, COLOR_WHITE);
        assert_ink_and_clear(&target, 1200);
        draw_rounded(&target, (box){10, 10, 40, 20}, 10, COLOR_WHITE);
        assert_ink_and_clear(&target, 714.2f);
        canvas_free(&target);
    }
}

TEST(lines_in_a_layer_do_not_add_up_where_they_cross) {
    canvas target = blank(1);
    line_layer layer = line_layer_begin(&target);
    line_layer_add(&layer, (point){10, 40}, (point){100, 40}, 6, 0.5f);
    line_layer_add(&layer, (point){50, 10}, (point){50, 80}, 6, 0.5f);
    line_layer_end(&layer, COLOR_WHITE);
    assert_in_range(canvas_row(&target, 40)[20] & 0xFF, 125, 130);
    assert_int_equal(canvas_row(&target, 40)[50], canvas_row(&target, 40)[20]);
    canvas_free(&target);
}

TEST(nothing_is_drawn_outside_the_clip_however_far_a_shape_reaches) {
    static const float reaches[] = {100, 1e4f, 1e12f, INFINITY};
    canvas target = blank(1);
    box inner = {30, 20, 50, 40};
    canvas clipped = canvas_clipped(&target, inner);
    random_stream random = {1};
    for (int i = 0; i < 400; i++) {
        float reach = reaches[i % 4];
        point a = {random_between(&random, -1, 1) * reach, random_between(&random, -1, 1) * reach};
        point b = {random_between(&random, 0, 120), random_between(&random, 0, 90)};
        draw_line(&clipped, a, b, 3, COLOR_WHITE);
        draw_disc(&clipped, a, reach / 3, COLOR_WHITE);
        draw_ring(&clipped, b, reach / 3, 2, COLOR_WHITE);
        draw_rounded(&clipped, (box){a.x, a.y, reach, reach}, 5, COLOR_WHITE);
        draw_border(&clipped, (box){b.x, b.y, a.x, a.y}, 5, COLOR_WHITE);
        draw_icon(&clipped, (icon)(i % ICON_COUNT), b, 40, COLOR_WHITE);
    }
    assert_true(ink(&target) > 1000);
    assert_true(ink(&target) == ink_within(&target, inner));
    canvas_free(&target);
}

TEST(scrolling_moves_the_picture_each_way) {
    canvas target = blank(1);
    canvas_row(&target, 40)[50] = COLOR_WHITE;
    canvas_scroll(&target, 7, -3);
    assert_int_equal(canvas_row(&target, 37)[57], COLOR_WHITE);
    canvas_scroll(&target, -20, 11);
    assert_int_equal(canvas_row(&target, 48)[37], COLOR_WHITE);
    assert_ink_and_clear(&target, 1);
    canvas_free(&target);
}

TEST(an_image_is_interpolated_between_its_pixel_centres_and_stays_in_its_box) {
    canvas target = blank(2);
    canvas image = canvas_create(2, 2, 1);
    image.pixels[3] = COLOR_WHITE;
    box place = {20, 10, 80, 40};
    draw_image(&target, place, &image, NULL, NULL);
    assert_int_equal(canvas_row(&target, 30)[190], BLACK);
    assert_int_equal(canvas_row(&target, 99)[199], COLOR_WHITE);
    assert_in_range(canvas_row(&target, 90)[120] & 0xFF, 126, 131);
    assert_in_range(canvas_row(&target, 60)[120] & 0xFF, 62, 68);
    assert_true(ink(&target) == ink_within(&target, place));
    canvas_free(&image);
    canvas_free(&target);
}

TEST(text_stays_in_its_box_at_any_density) {
    for (int density = 1; density <= 2; density++) {
        problem error;
        painter pen = {blank((float)density), fonts_open((float)density, &error)};
        assert_non_null(pen.fonts);
        text_style white = painted(TEXT_BODY, COLOR_WHITE);
        box line = {20, 10, 60, 18};
        float width = draw_text(&pen, line, white, "Töölö, a name far too long \xFF to fit");
        assert_true(width > 45 && width <= 60);
        assert_true(ink(&pen.target) > 50 && ink(&pen.target) == ink_within(&pen.target, line));

        const char *words = "Short words and anunbrokenrunofletters wrap";
        box paragraph = {20, 10, 70, paragraph_height(&pen, 70, FONT_BODY, 4, words)};
        assert_near(paragraph.height, 4 * 17, 0);
        draw_paragraph(&pen, paragraph, white, 4, words);
        assert_true(ink_within(&pen.target, (box){20, 61, 70, 17}) > 20);
        assert_true(ink(&pen.target) == ink_within(&pen.target, paragraph));

        assert_true(draw_text(&pen, line, TEXT_NUMBER, "11.1") ==
                    draw_text(&pen, line, TEXT_NUMBER, "80.4"));
        fonts_close(pen.fonts);
        canvas_free(&pen.target);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_their_true_area_at_any_density),
        cmocka_unit_test(lines_in_a_layer_do_not_add_up_where_they_cross),
        cmocka_unit_test(nothing_is_drawn_outside_the_clip_however_far_a_shape_reaches),
        cmocka_unit_test(scrolling_moves_the_picture_each_way),
        cmocka_unit_test(an_image_is_interpolated_between_its_pixel_centres_and_stays_in_its_box),
        cmocka_unit_test(text_stays_in_its_box_at_any_density),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
