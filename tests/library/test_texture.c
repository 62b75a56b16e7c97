/* Textures against the reference, on every path. */
#include "support/basics.h"
#include "support/paths.h"

#include <ambience/texture.h>

#include <math.h>

enum { WIDTH = 21, HEIGHT = 16, PITCH = 24, CHANNELS = 3 };

static const amb_color outside = {1, 2, 3, 4};
static const amb_color background = {20, 30, 40, 100};
static const amb_texture_layer layers[CHANNELS] = {
    {{255, 0, 0, 0}, 2}, {{10, 200, 90, 0}, 3.5f}, {{0, 0, 255, 0}, 0}};

typedef struct picture {
    amb_raster raster;
    _Alignas(4) amb_color pixels[HEIGHT][PITCH];
} picture;

/* It reaches past the map on three sides. Its pixels have exact centres. */
static picture draw(const field_pair *pair, const amb_sample_options *options,
                    amb_texture_style style) {
    const float half = -pair->reference.west;
    picture drawn = {
        .raster = {-half * 1.25f, half * 1.25f, half * 1.375f, -half * 0.75f, 12, WIDTH, HEIGHT}};
    memset(drawn.pixels, 0xAB, sizeof drawn.pixels);
    style.row_pitch = PITCH * sizeof(amb_color);
    style.outside = outside;
    style.background = background;
    assert_ok(amb_field_fill_texture(pair->field, options, &drawn.raster, &style, drawn.pixels[0]));
    for (int row = 0; row < HEIGHT; row++) {
        assert_int_equal(drawn.pixels[row][WIDTH].r, 0xAB);
    }
    return drawn;
}

/* False, after checking its colour, for a pixel beyond the map. */
static bool find_pixel(const field_pair *pair, const picture *drawn, int pixel, float *position) {
    const amb_raster *raster = &drawn->raster;
    const int row = pixel / WIDTH;
    position[0] =
        raster->left + (raster->right - raster->left) / WIDTH * ((float)(pixel % WIDTH) + 0.5f);
    position[1] = raster->y;
    position[2] = raster->top + (raster->bottom - raster->top) / HEIGHT * ((float)row + 0.5f);
    const bool is_inside = amb_field_cell_at(pair->field, position[0], position[2]) >= 0;
    if (!is_inside) {
        assert_memory_equal(&drawn->pixels[row][pixel % WIDTH], &outside, sizeof outside);
    }
    return is_inside;
}

static const amb_mode modes[] = {AMB_MODE_CELLS, AMB_MODE_FAR, AMB_MODE_NEAR};

TEST(one_channel_goes_through_the_table) {
    field_pair pair = field_pair_create(path_device(), field_def(8, 2048, CHANNELS), 1);
    amb_color colors[200];
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        colors[i] = (amb_color){(uint8_t)i, 255, 255, 255}; /* the bits of a NaN */
    }
    amb_texture_style style;
    amb_texture_style_init(&style, sizeof style);
    style.low = -0.5f;
    style.high = 2;
    style.colors = colors;
    style.color_count = COUNT_OF(colors);
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        amb_sample_options options = sample_options(modes[mode], mode == 1, 2, INFINITY);
        options.channel = 2;
        const picture drawn = draw(&pair, &options, style);
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            float position[3];
            if (find_pixel(&pair, &drawn, pixel, position)) {
                const expectation sample = reference_sample(&pair.reference, &options, 2, position);
                const double step = fmin(fmax((sample.value + 0.5) / 2.5, 0), 1) * 199;
                const amb_color color = drawn.pixels[pixel / WIDTH][pixel % WIDTH];
                assert_true(fabs(color.r - step) <= 0.5 + sample.allowed_error * 80);
                assert_true(color.g == 255 && color.b == 255 && color.a == 255);
            }
        }
    }
    field_pair_destroy(&pair);
}

static void assert_mixed(const field_pair *levels, const amb_sample_options *options,
                         const float *position, amb_color color) {
    const double red = reference_sample(&levels->reference, options, 0, position).value;
    const double green = reference_sample(&levels->reference, options, 1, position).value;
    const double opacity = sqrt(fmin(red + green, 1));
    const double share = red + green > 0 ? opacity / (red + green) : 0;
    assert_true(fabs(share * (red * 255 + green * 10) + (1 - opacity) * 20 - color.r) < 0.6);
    assert_true(fabs(share * green * 200 + (1 - opacity) * 30 - color.g) < 0.6);
    assert_true(fabs(share * green * 90 + (1 - opacity) * 40 - color.b) < 0.6);
    assert_true(fabs(opacity * 255 + (1 - opacity) * 100 - color.a) < 0.6);
}

static void assert_composites(uint32_t side) {
    field_pair pair =
        field_pair_create(path_device(), field_def(side, 256 * (float)side, CHANNELS), 2);
    const float cap = 2.5f;
    for (uint32_t i = 0; i < 2 * side * side; i++) {
        const float part = fminf(pair.reference.values[i], cap) / layers[i / (side * side)].full;
        pair.reference.values[i] = powf(fminf(fmaxf(part, 0), 1), 2);
    }
    amb_texture_style style;
    amb_texture_style_init(&style, sizeof style);
    style.layers = layers;
    style.layer_count = CHANNELS;
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        const amb_sample_options options = sample_options(modes[mode], mode == 2, 0.5f, cap);
        const picture drawn = draw(&pair, &options, style);
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            float position[3];
            if (find_pixel(&pair, &drawn, pixel, position)) {
                assert_mixed(&pair, &options, position, drawn.pixels[pixel / WIDTH][pixel % WIDTH]);
            }
        }
    }
    field_pair_destroy(&pair);
}

TEST(a_composite_mixes_the_layers_by_level) {
    assert_composites(8);
}

TEST(a_large_grid_is_mixed_in_bands_without_seams) {
    assert_composites(test_is_small() ? 32 : 768);
}

TEST(a_tall_picture_is_the_same_with_gaps_and_without) {
    const uint32_t width = 100;
    const uint32_t height = test_is_small() ? 6 : 6000;
    field_pair pair = field_pair_create(path_device(), field_def(40, 1000, CHANNELS), 4);
    const amb_sample_options options = sample_options(AMB_MODE_CELLS, false, 0, INFINITY);
    const amb_raster raster = {-500, 500, 500, -500, 0, width, height};
    amb_texture_style style;
    amb_texture_style_init(&style, sizeof style);
    style.layers = layers;
    style.layer_count = CHANNELS;
    amb_color *packed = allocate(height, width * sizeof *packed);
    amb_color *spaced = allocate(height, (width + 1) * sizeof *spaced);
    assert_ok(amb_field_fill_texture(pair.field, &options, &raster, &style, packed));
    style.row_pitch = (width + 1) * sizeof *spaced;
    assert_ok(amb_field_fill_texture(pair.field, &options, &raster, &style, spaced));
    for (size_t row = 0; row < height; row++) {
        assert_memory_equal(packed + row * width, spaced + row * (width + 1),
                            width * sizeof *packed);
    }
    free(packed);
    free(spaced);
    field_pair_destroy(&pair);
}

TEST(the_whole_map_has_a_pixel_for_each_cell_and_north_first) {
    field_pair pair = field_pair_create(path_device(), field_def(2, 100, 1), 3);
    const float values[] = {0, 1, 0.2f, 7};
    assert_ok(amb_field_set_values(pair.field, 0, values, 4));
    const amb_sample_options options = sample_options(AMB_MODE_CELLS, false, 0, INFINITY);
    amb_raster raster;
    _Alignas(4) amb_color pixels[4];
    assert_ok(amb_field_get_raster(pair.field, &raster));
    assert_ok(amb_field_fill_texture(pair.field, &options, &raster, NULL, pixels));
    assert_true(pixels[0].g == 51 && pixels[1].g == 255 && pixels[2].g == 0 && pixels[3].g == 255);

    amb_texture_style style;
    amb_texture_style_init(&style, sizeof style);
    style.high = 0;
    assert_refused(amb_field_fill_texture(pair.field, &options, &raster, &style, pixels),
                   AMB_INVALID_ARGUMENT, "colour range");
    style.layers = layers;
    assert_refused(amb_field_fill_texture(pair.field, &options, &raster, &style, pixels),
                   AMB_INVALID_ARGUMENT, "needs 1 layers");
    style.row_pitch = 4;
    assert_refused(amb_field_fill_texture(pair.field, &options, &raster, &style, pixels),
                   AMB_INVALID_ARGUMENT, "row of 8 bytes");
    field_pair_destroy(&pair);
}

/* Neighbouring pixels share their loads here, and the composite's planes begin in mid-map. */
TEST(a_close_view_is_the_same_as_on_the_host) {
    enum { PIXELS = 64 * 2 };
    field_pair pair = field_pair_create(path_device(), field_def(32, 8192, CHANNELS), 3);
    field_pair host = field_pair_create(NULL, field_def(32, 8192, CHANNELS), 3);
    const amb_raster raster = {100, 900, 700, 300, 12, 64, 2};
    const amb_sample_options options = sample_options(AMB_MODE_FAR, false, 0, 2.5f);
    amb_texture_style style;
    amb_texture_style_init(&style, sizeof style);
    style.layers = layers;
    style.layer_count = CHANNELS;
    _Alignas(4) amb_color pixels[2][PIXELS];
    assert_ok(amb_field_fill_texture(pair.field, &options, &raster, &style, pixels[0]));
    assert_ok(amb_field_fill_texture(host.field, &options, &raster, &style, pixels[1]));
    for (int i = 0; i < PIXELS; i++) {
        assert_near(pixels[0][i].r, pixels[1][i].r, 1);
        assert_near(pixels[0][i].g, pixels[1][i].g, 1);
    }
    assert_true(pixels[1][0].r != pixels[1][PIXELS - 1].r);
    field_pair_destroy(&host);
    field_pair_destroy(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_close_view_is_the_same_as_on_the_host),
        cmocka_unit_test(one_channel_goes_through_the_table),
        cmocka_unit_test(a_composite_mixes_the_layers_by_level),
        cmocka_unit_test(a_large_grid_is_mixed_in_bands_without_seams),
        cmocka_unit_test(a_tall_picture_is_the_same_with_gaps_and_without),
        cmocka_unit_test(the_whole_map_has_a_pixel_for_each_cell_and_north_first),
    };
    return run_on_every_path(tests, COUNT_OF(tests));
}
