#include "map/ground_cache.h"

#include "base/clock.h"
#include "map/reach_layer.h"

#include <string.h>

/* The time budget for drawing that cannot wait for a later frame. */
#define IMMEDIATE_SECONDS 0.006
#define FIRST_GUESS_SECONDS_PER_PIXEL 40e-9

enum { MIN_BAND_ROWS = 16 };

static double pixels_in(pixel_area area) {
    return (double)(area.right - area.left) * (area.bottom - area.top);
}

static void mark_rows(ground_cache *cache, pixel_area area, bool stale) {
    memset(cache->stale + area.top, stale, (size_t)(area.bottom - area.top));
}

static bool draw_area(const ground_cache *cache, pixel_area area, const map_content *map, int step,
                      problem *error) {
    canvas part = cache->picture;
    part.clip = area;
    return map_draw_ground(&part, map, step, error);
}

/* Raw cells are cheap, and interpolating would blur their edges. */
static bool draw_now(ground_cache *cache, pixel_area area, const map_content *map, problem *error) {
    bool coarse = map->style->view != VIEW_CELLS &&
                  pixels_in(area) * cache->seconds_per_pixel > IMMEDIATE_SECONDS / 2;
    if (coarse) {
        mark_rows(cache, area, true);
    }
    int step = cache->picture.density > 1.5f ? 8 : 4;
    return draw_area(cache, area, map, coarse ? step : 1, error);
}

static bool redraw_all(ground_cache *cache, const map_content *map, problem *error) {
    cache->anchor = *map->view;
    cache->scrolled_right = cache->scrolled_down = 0;
    cache->style = *map->style;
    mark_rows(cache, cache->picture.clip, false);
    return draw_now(cache, cache->picture.clip, map, error);
}

static bool scroll(ground_cache *cache, int right, int down, const map_content *map,
                   problem *error) {
    int width = cache->picture.width;
    int height = cache->picture.height;
    cache->scrolled_right += right;
    cache->scrolled_down += down;
    canvas_scroll(&cache->picture, right, down);
    memmove(cache->stale + (down > 0 ? down : 0), cache->stale + (down < 0 ? -down : 0),
            (size_t)(height - abs(down)));
    pixel_area rows = {0, down < 0 ? height + down : 0, width, down < 0 ? height : down};
    pixel_area columns = {right < 0 ? width + right : 0, down > 0 ? down : 0,
                          right < 0 ? width : right, down < 0 ? height + down : height};
    mark_rows(cache, rows, false);
    return draw_now(cache, rows, map, error) && draw_now(cache, columns, map, error);
}

static bool follow_camera(ground_cache *cache, const map_content *map, problem *error) {
    const camera *view = map->view;
    float pixels = view->scale * cache->picture.density;
    float right = (cache->anchor.center.x - view->center.x) * pixels - (float)cache->scrolled_right;
    float down = (view->center.z - cache->anchor.center.z) * pixels - (float)cache->scrolled_down;
    bool whole_pixels =
        fabsf(right - roundf(right)) <= 0.15f && fabsf(down - roundf(down)) <= 0.15f;
    if (!cache->valid || !whole_pixels || view->scale != cache->anchor.scale ||
        !styles_match(map->style, &cache->style) ||
        fabsf(right) + 1 > (float)cache->picture.width ||
        fabsf(down) + 1 > (float)cache->picture.height) {
        return redraw_all(cache, map, error);
    }

    return (fabsf(right) < 0.5f && fabsf(down) < 0.5f) ||
           scroll(cache, (int)lroundf(right), (int)lroundf(down), map, error);
}

/* Cycles through the rows, so that all are redrawn even while the field keeps changing. */
static bool refine(ground_cache *cache, const map_content *map, double deadline, problem *error) {
    int width = cache->picture.width;
    int height = cache->picture.height;
    for (double now = clock_seconds(); now < deadline && !ground_cache_is_sharp(cache);) {
        pixel_area band = {0, cache->next_row % height, width, 0};
        while (!cache->stale[band.top]) {
            band.top = (band.top + 1) % height;
        }
        double rows =
            fmax(0.8 * (deadline - now) / (cache->seconds_per_pixel * width), MIN_BAND_ROWS);
        band.bottom = (int)fmin(band.top + rows, height);
        while (!cache->stale[band.bottom - 1]) {
            band.bottom--;
        }
        if (!draw_area(cache, band, map, 1, error)) {
            return false;
        }
        mark_rows(cache, band, false);
        cache->next_row = band.bottom;
        double began = now;
        now = clock_seconds();
        /* The estimate rises fast and falls slowly: the map's middle costs more than its edge. */
        double measured = (now - began) / pixels_in(band);
        if (band.bottom - band.top >= MIN_BAND_ROWS) {
            cache->seconds_per_pixel += (measured - cache->seconds_per_pixel) *
                                        (measured > cache->seconds_per_pixel ? 0.5 : 0.1);
        }
    }
    return true;
}

bool ground_cache_update(ground_cache *cache, const canvas *like, const map_content *map,
                         double seconds, problem *error) {
    double deadline = clock_seconds() + seconds;
    if (like->width != cache->picture.width || like->height != cache->picture.height ||
        like->density != cache->picture.density) {
        ground_cache_free(cache);
        cache->picture = canvas_create(like->width, like->height, like->density);
        cache->stale = allocate((size_t)like->height, sizeof *cache->stale);
        cache->seconds_per_pixel = FIRST_GUESS_SECONDS_PER_PIXEL;
    }
    if (map->style->view == VIEW_REACH && map->reach->version != cache->reach_version) {
        cache->reach_version = map->reach->version;
        ground_cache_mark_stale(cache);
    }
    if (map->style->view == VIEW_REACH) {
        /* A change of these shows only through the layer's next pass. */
        cache->style.reach = map->style->reach;
        cache->style.height = map->style->height;
    }
    cache->valid = follow_camera(cache, map, error) && refine(cache, map, deadline, error);
    return cache->valid;
}

void ground_cache_mark_stale(ground_cache *cache) {
    if (cache->stale != NULL) {
        mark_rows(cache, cache->picture.clip, true);
    }
}

void ground_cache_continue_at(ground_cache *cache, float top) {
    cache->next_row = (int)clamped(top * cache->picture.density, 0, (float)cache->picture.height);
}

void ground_cache_invalidate(ground_cache *cache) {
    cache->valid = false;
}

bool ground_cache_is_sharp(const ground_cache *cache) {
    return cache->stale == NULL ||
           memchr(cache->stale, true, (size_t)cache->picture.height) == NULL;
}

void ground_cache_free(ground_cache *cache) {
    canvas_free(&cache->picture);
    free(cache->stale);
    *cache = (ground_cache){0};
}
