#include "draw/color.h"

#include <cglm/cglm.h>

/* Björn Ottosson, "A perceptual color space for image processing" (2020). Column-major. */
static void linear_from_oklab(vec3 lab, vec3 rgb) {
    mat3 to_cones = {{1, 1, 1},
                     {0.3963377774f, -0.1055613458f, -0.0894841775f},
                     {0.2158037573f, -0.0638541728f, -1.2914855480f}};
    mat3 to_rgb = {{4.0767416621f, -1.2684380046f, -0.0041960863f},
                   {-3.3077115913f, 2.6097574011f, -0.7034186147f},
                   {0.2309699292f, -0.3413193965f, 1.7076147010f}};
    vec3 cones;
    glm_mat3_mulv(to_cones, lab, cones);
    glm_mat3_mulv(to_rgb, (vec3){powf(cones[0], 3), powf(cones[1], 3), powf(cones[2], 3)}, rgb);
}

static uint32_t srgb_byte(float linear) {
    linear = clamped(linear, 0, 1);
    float level = linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
    return (uint32_t)lroundf(level * 255);
}

color color_from_oklch(float lightness, float chroma, float hue) {
    vec3 rgb;
    do {
        linear_from_oklab(
            (vec3){lightness, chroma * cosf(glm_rad(hue)), chroma * sinf(glm_rad(hue))}, rgb);
        chroma -= 0.002f;
    } while (chroma > 0 && (glm_vec3_min(rgb) < 0 || glm_vec3_max(rgb) > 1));
    return 0xFF000000u | srgb_byte(rgb[0]) << 16 | srgb_byte(rgb[1]) << 8 | srgb_byte(rgb[2]);
}
