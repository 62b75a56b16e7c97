#include "window/window.h"

#include "draw/snapshot.h"
#include "support/clock.h"
#include "viewer/files.h"

#include <limits.h>

#define FRAME_SECONDS (1.0 / 60)
/* Files are watched, and signals noticed, this often. */
#define IDLE_SECONDS 0.25
/* Enough to turn the spinner, and it leaves the processor to the work that is awaited. */
#define WAITING_SECONDS 0.06

static bool driver_is(const char *name) {
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

bool video_start(problem *error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    const char *asked = getenv("SDL_VIDEODRIVER");
    bool chosen = asked != NULL && asked[0] != '\0';
    bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
    /* With no display, SDL falls back on drivers that show nothing. */
    if (started &&
        (chosen || !(driver_is("offscreen") || driver_is("dummy") || driver_is("evdev")))) {
        return true;
    }
    problem_set(error, false,
                "there is no display to open a window on%s%s; 'ambience render SOURCE -o map.png' "
                "draws the same map without one",
                started ? "" : ": ", started ? "" : SDL_GetError());
    SDL_Quit();
    return false;
}

void video_stop(void) {
    SDL_Quit();
}

/* X11 counts in pixels and leaves scaling to the program; other systems scale the window. */
static float screen_zoom(void) {
    float dots_an_inch = 0;
    if (!driver_is("x11") || SDL_GetDisplayDPI(0, NULL, &dots_an_inch, NULL) != 0) {
        return 1;
    }
    return clamped(floorf(dots_an_inch / 48 + 0.25f) / 2, 1, 3);
}

static bool sdl_ok(bool worked, const char *what, problem *error) {
    return worked || FAIL(error, "cannot %s: %s", what, SDL_GetError());
}

bool window_open(window *frame, int width, int height, float zoom, problem *error) {
    *frame = (window){.zoom = zoom > 0 ? zoom : screen_zoom(), .frames_owed = 2};
    /* The picture is made in memory, and X11 takes it from there faster than through OpenGL. */
    if (driver_is("x11") || driver_is("offscreen") || driver_is("dummy")) {
        SDL_SetHintWithPriority(SDL_HINT_RENDER_DRIVER, "software", SDL_HINT_DEFAULT);
        SDL_SetHintWithPriority(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0", SDL_HINT_DEFAULT);
    }
    SDL_Rect room = {0, 0, INT_MAX, INT_MAX};
    if (width == 0) {
        SDL_GetDisplayUsableBounds(0, &room);
        width = DEFAULT_PICTURE_WIDTH;
        height = DEFAULT_PICTURE_HEIGHT;
    }
    frame->handle = SDL_CreateWindow("Ambience", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                     (int)lesser((float)width * frame->zoom, (float)room.w),
                                     (int)lesser((float)height * frame->zoom, (float)room.h),
                                     SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!sdl_ok(frame->handle != NULL, "open a window", error)) {
        return false;
    }
    SDL_SetWindowMinimumSize(frame->handle, (int)(LEAST_WINDOW_WIDTH * frame->zoom),
                             (int)(LEAST_WINDOW_HEIGHT * frame->zoom));
    frame->renderer = SDL_CreateRenderer(frame->handle, -1, 0);
    frame->last_tick = clock_seconds();
    return sdl_ok(frame->renderer != NULL, "draw in the window", error);
}

void window_close(window *frame) {
    screen_free(&frame->display);
    fonts_close(frame->pen.type);
    canvas_free(&frame->pen.target);
    if (frame->renderer != NULL) {
        SDL_DestroyRenderer(frame->renderer);
    }
    if (frame->handle != NULL) {
        SDL_DestroyWindow(frame->handle);
    }
    *frame = (window){0};
}

/* The window may have been resized, or moved to a screen of another density. */
static bool match_window(window *frame, problem *error) {
    int units = 0;
    int width = 0;
    int height = 0;
    SDL_GetWindowSize(frame->handle, &units, NULL);
    if (!sdl_ok(SDL_GetRendererOutputSize(frame->renderer, &width, &height) == 0,
                "measure the window", error)) {
        return false;
    }
    /* In steps, because the two sizes disagree for a moment while the window is being resized. */
    float ratio = driver_is("x11") ? 1 : roundf(8 * (float)width / greater((float)units, 1)) / 8;
    float density = clamped(ratio * frame->zoom, 1, 8);
    canvas *target = &frame->pen.target;
    if (density != target->density) {
        fonts_close(frame->pen.type);
        frame->pen.type = fonts_open(density, error);
        if (frame->pen.type == NULL) {
            return false;
        }
    }
    if (width != target->width || height != target->height || density != target->density) {
        canvas_free(target);
        *target = canvas_create(width, height, density);
        if (frame->texture != NULL) {
            SDL_DestroyTexture(frame->texture);
        }
        frame->texture = SDL_CreateTexture(frame->renderer, SDL_PIXELFORMAT_RGB888,
                                           SDL_TEXTUREACCESS_STREAMING, width, height);
    }
    return sdl_ok(frame->texture != NULL, "make the window's picture", error);
}

static void update_title(window *frame, const viewer *state) {
    char title[sizeof frame->title];
    snprintf(title, sizeof title, "%s%s - Ambience",
             history_is_unsaved(&state->doc.edits) ? "*" : "", document_title(&state->doc).text);
    if (strcmp(title, frame->title) != 0) {
        memcpy(frame->title, title, sizeof title);
        SDL_SetWindowTitle(frame->handle, title);
    }
}

bool window_save_picture(const window *frame, const viewer *state, const char *path,
                         problem *error) {
    output_file file = {0};
    bool saved =
        output_file_open(&file, path, error) &&
        canvas_write_png(&frame->pen.target, &file, city_scene(state->doc.town)->credit, error);
    output_file_discard(&file);
    return saved;
}

static void take_screenshot(window *frame, viewer *state) {
    problem error;
    char *path = unused_path("ambience", ".png");
    if (viewer_check(window_save_picture(frame, state, path, &error), &error)) {
        char *whole = realpath(path, NULL);
        note(NOTE_INFO, "Saved %s", whole != NULL ? whole : path);
        free(whole);
    }
    free(path);
    state->wants_screenshot = false;
    frame->frames_owed = 1;
}

static bool draw_frame_now(window *frame, viewer *state, problem *error) {
    if (!match_window(frame, error)) {
        return false;
    }
    /* A screenshot is drawn without the pointer, so that the button's tip is not in it. */
    bool shooting = state->wants_screenshot;
    ui_input input = frame->input;
    input.inside &= !shooting || state->pointer.over_map;
    screen_draw(&frame->display, state, frame->pen, &input);
    frame->input.main.pressed = frame->input.main.released = false;
    frame->input.other.pressed = frame->input.other.released = false;
    frame->input.wheel = 0;
    frame->frames_owed -= frame->frames_owed > 0;

    const canvas *target = &frame->pen.target;
    SDL_UpdateTexture(frame->texture, NULL, target->pixels, target->pitch * (int)sizeof(color));
    SDL_RenderCopy(frame->renderer, frame->texture, NULL, NULL);
    SDL_RenderPresent(frame->renderer);
    update_title(frame, state);
    if (shooting && (screen_is_sharp(&frame->display) || !state->paused)) {
        take_screenshot(frame, state);
    }
    return true;
}

bool window_is_still(const window *frame, const viewer *state) {
    return frame->frames_owed == 0 && !state->wants_screenshot && !viewer_is_moving(state) &&
           screen_is_sharp(&frame->display);
}

/* Until the next frame is due. A still window waits longer, and draws as soon as input comes. */
static void take_events(window *frame, viewer *state, bool hidden) {
    double rest = viewer_is_waiting(state) ? WAITING_SECONDS : IDLE_SECONDS;
    double latest = hidden || window_is_still(frame, state) ? clock_seconds() + rest : 0;
    for (SDL_Event event;;) {
        double due =
            frame->frames_owed > 0 && !hidden ? frame->next_frame : fmax(frame->next_frame, latest);
        int milliseconds = (int)fmax((due - clock_seconds()) * 1000 + 0.5, 0);
        if (!SDL_WaitEventTimeout(&event, milliseconds) ||
            window_take_event(frame, state, &event)) {
            return;
        }
    }
}

bool window_turn(window *frame, viewer *state, problem *error) {
    take_events(frame, state, SDL_GetWindowFlags(frame->handle) & SDL_WINDOW_MINIMIZED);
    double began = clock_seconds();
    bool changed = viewer_advance(state, began - frame->last_tick);
    frame->last_tick = began;
    frame->next_frame = began + FRAME_SECONDS;
    if ((SDL_GetWindowFlags(frame->handle) & SDL_WINDOW_MINIMIZED) ||
        (!changed && window_is_still(frame, state))) {
        return true;
    }
    bool drawn = draw_frame_now(frame, state, error);
    screen_count_frame(&frame->display, clock_seconds() - began);
    return drawn;
}
