#include "map/palette.h"

#include "draw/box.h"

#include <math.h>

/* Related channels have similar hues and differ in lightness. The countryside is dark, so that
 * built-up areas stand out. */
static const struct {
    uint8_t channel;
    float lightness;
    float chroma;
    float hue;
} known[AMB_DEFAULT_CHANNEL_COUNT] = {
    {AMB_CHANNEL_RESIDENTIAL_LOW, 0.76f, 0.140f, 78},
    {AMB_CHANNEL_RESIDENTIAL_MEDIUM, 0.71f, 0.170f, 56},
    {AMB_CHANNEL_RESIDENTIAL_HIGH, 0.64f, 0.200f, 38},
    {AMB_CHANNEL_RESIDENTIAL_MIXED, 0.72f, 0.160f, 24},
    {AMB_CHANNEL_RESIDENTIAL_LOW_RENT, 0.55f, 0.120f, 52},
    {AMB_CHANNEL_COMMERCIAL_LOW, 0.72f, 0.180f, 352},
    {AMB_CHANNEL_COMMERCIAL_HIGH, 0.59f, 0.230f, 2},
    {AMB_CHANNEL_OFFICE_LOW, 0.70f, 0.140f, 266},
    {AMB_CHANNEL_OFFICE_HIGH, 0.56f, 0.220f, 266},
    {AMB_CHANNEL_INDUSTRIAL, 0.58f, 0.210f, 306},
    {AMB_CHANNEL_OIL, 0.44f, 0.160f, 296},
    {AMB_CHANNEL_ORE, 0.60f, 0.110f, 318},
    {AMB_CHANNEL_AGRICULTURE, 0.50f, 0.085f, 122},
    {AMB_CHANNEL_FORESTRY, 0.53f, 0.125f, 146},
    {AMB_CHANNEL_FOREST, 0.40f, 0.080f, 166},
    {AMB_CHANNEL_WATERFRONT_LOW, 0.52f, 0.140f, 248},
    {AMB_CHANNEL_AQUACULTURE_LAND, 0.62f, 0.110f, 194},
    {AMB_CHANNEL_SEAGULL, 0.55f, 0.090f, 230},
    {AMB_CHANNEL_TRAFFIC, 0.56f, 0.020f, 270},
};

void palette_ramp(color ramp[RAMP_COLORS]) {
    for (int i = 0; i < RAMP_COLORS; i++) {
        float t = (float)i / (RAMP_COLORS - 1);
        float chroma = 0.035f + 0.07f * (1 - expf(-9 * t)) + 0.075f * t * t * t;
        float hue = 284 - t * (50 + t * (200 - t * 80));
        ramp[i] = color_from_oklch(0.21f + 0.735f * t, chroma, hue);
    }
}

void palette_channels(const field_settings *map, color colors[AMB_MAX_CHANNELS],
                      uint8_t order[AMB_MAX_CHANNELS]) {
    uint32_t listed = 0;
    uint64_t placed = 0;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const char *name = amb_default_channel_name(known[i].channel);
        for (uint32_t channel = 0; channel < map->channel_count; channel++) {
            if (amb_channel_names_match(map->channels[channel], name)) {
                colors[channel] =
                    color_from_oklch(known[i].lightness, known[i].chroma, known[i].hue);
                order[listed++] = (uint8_t)channel;
                placed |= UINT64_C(1) << channel;
            }
        }
    }
    /* Steps of the golden angle keep any number of other channels apart. */
    for (uint32_t channel = 0; channel < map->channel_count; channel++) {
        if ((placed >> channel & 1) == 0) {
            colors[channel] =
                color_from_oklch(listed % 2 ? 0.66f : 0.76f, 0.15f, 70 + 137.508f * (float)listed);
            order[listed++] = (uint8_t)channel;
        }
    }
}

color palette_service(service kind) {
    static const color colors[SERVICE_COUNT] = {
        [SERVICE_FIRE] = 0xFFFF7043, [SERVICE_POLICE] = 0xFF5CA2FF, [SERVICE_MEDICAL] = 0xFF3FDDB0};
    return colors[kind];
}
