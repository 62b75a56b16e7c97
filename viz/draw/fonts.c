#include "draw/fonts.h"

#include "base/memory.h"
#include "base/random.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

#include <math.h>
#include <string.h>

/* The cache is set-associative, and evicts the least recently used entry of a set. */
enum { CACHE_SETS = 512, CACHE_WAYS = 4, MAX_RUN_BYTES = 511 };

#define FAMILIES "Inter,Noto Sans,Roboto,DejaVu Sans,sans\\-serif"

static const struct {
    float points;
    bool strong;
} roles[FONT_ROLE_COUNT] = {[FONT_BODY] = {12, false},
                            [FONT_STRONG] = {12, true},
                            [FONT_SMALL] = {11, false},
                            [FONT_LABEL] = {10, true},
                            [FONT_TITLE] = {15, true}};

typedef struct cached_run {
    uint64_t key;
    uint64_t last_use;
    text_bitmap shape; /* only its width until it is first drawn */
} cached_run;

struct fonts {
    float density;
    TTF_Font *faces[FONT_ROLE_COUNT];
    int middles[FONT_ROLE_COUNT];
    uint64_t uses;
    cached_run cache[CACHE_SETS * CACHE_WAYS];
};

static bool open_faces(fonts *font_set, FcConfig *config, bool strong) {
    FcPattern *wanted =
        FcNameParse((const FcChar8 *)(strong ? FAMILIES ":semibold" : FAMILIES ":regular"));
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(config, wanted, &result);
    FcPatternDestroy(wanted);
    if (found == NULL) {
        return false;
    }
    FcChar8 *path = NULL;
    int index = 0;
    bool opened = FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch;
    FcPatternGetInteger(found, FC_INDEX, 0, &index);
    for (int role = 0; role < FONT_ROLE_COUNT && opened; role++) {
        if (roles[role].strong != strong) {
            continue;
        }
        int pixels = (int)lroundf(roles[role].points * font_set->density);
        TTF_Font *face = TTF_OpenFontIndex((const char *)path, pixels, index);
        font_set->faces[role] = face;
        opened = face != NULL;
        if (opened) {
            int capital = 0;
            TTF_SetFontHinting(face, TTF_HINTING_LIGHT_SUBPIXEL);
            TTF_GlyphMetrics32(face, 'H', NULL, NULL, NULL, &capital, NULL);
            font_set->middles[role] = TTF_FontAscent(face) - capital / 2;
        }
    }
    FcPatternDestroy(found);
    return opened;
}

fonts *fonts_open(float density, problem *error) {
    if (TTF_Init() != 0) {
        problem_set(error, false, "cannot start the text renderer: %s", TTF_GetError());
        return NULL;
    }
    fonts *font_set = allocate(1, sizeof *font_set);
    font_set->density = density;
    FcConfig *config = FcInitLoadConfigAndFonts();
    bool opened =
        config && open_faces(font_set, config, false) && open_faces(font_set, config, true);
    if (config != NULL) {
        FcConfigDestroy(config);
    }
    if (!opened) {
        fonts_close(font_set);
        problem_set(error, false, "no usable font was found; install one, such as Inter or DejaVu");
        return NULL;
    }
    return font_set;
}

void fonts_close(fonts *font_set) {
    if (font_set == NULL) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(font_set->cache); i++) {
        free(font_set->cache[i].shape.coverage);
    }
    for (int role = 0; role < FONT_ROLE_COUNT; role++) {
        if (font_set->faces[role] != NULL) {
            TTF_CloseFont(font_set->faces[role]);
        }
    }
    free(font_set);
    TTF_Quit();
}

/* Finds or adds the cache entry, and copies the text into `run` with a terminator. */
static text_bitmap *find_run(fonts *font_set, font_role role, const char *text, size_t length,
                             char run[MAX_RUN_BYTES + 1]) {
    length = length < MAX_RUN_BYTES ? length : MAX_RUN_BYTES;
    memcpy(run, text, length);
    run[length] = '\0';
    uint64_t key = random_mix((uint64_t)role + 1);
    for (size_t i = 0; i < length; i++) {
        key = random_mix(key + (uint8_t)run[i]);
    }
    cached_run *set = &font_set->cache[key % CACHE_SETS * CACHE_WAYS];
    cached_run *entry = set;
    for (int way = 0; way < CACHE_WAYS && entry->key != key; way++) {
        entry = set[way].key == key || set[way].last_use < entry->last_use ? &set[way] : entry;
    }
    if (entry->key != key) {
        free(entry->shape.coverage);
        *entry = (cached_run){.key = key, .shape.middle = font_set->middles[role]};
        TTF_SizeUTF8(font_set->faces[role], run, &entry->shape.width, NULL);
    }
    entry->last_use = ++font_set->uses;
    return &entry->shape;
}

int fonts_width(fonts *font_set, font_role role, const char *text, size_t length) {
    char run[MAX_RUN_BYTES + 1];
    return find_run(font_set, role, text, length, run)->width;
}

const text_bitmap *fonts_render(fonts *font_set, font_role role, const char *text, size_t length) {
    char run[MAX_RUN_BYTES + 1];
    text_bitmap *shape = find_run(font_set, role, text, length, run);
    if (shape->coverage != NULL || shape->width == 0) {
        return shape;
    }
    /* Shaded text has a byte for each pixel, from 0 for the background to 255 for the ink. */
    SDL_Surface *drawn = TTF_RenderUTF8_Shaded(
        font_set->faces[role], run, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    if (drawn != NULL) {
        size_t width = (size_t)shape->width;
        shape->height = drawn->h;
        shape->coverage = allocate(width, (size_t)drawn->h);
        for (int y = 0; y < drawn->h; y++) {
            const uint8_t *row = (const uint8_t *)drawn->pixels + (ptrdiff_t)y * drawn->pitch;
            for (int x = 0; x < shape->width && x < drawn->w; x++) {
                /* Blending in sRGB makes light text look thin, so partial coverage is raised. */
                shape->coverage[(size_t)y * width + (size_t)x] =
                    (uint8_t)(row[x] + row[x] * (255 - row[x]) / 640);
            }
        }
        SDL_FreeSurface(drawn);
    }
    return shape;
}
