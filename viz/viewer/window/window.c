#include "viewer/window/window.h"

#include "base/clock.h"
#include "draw/snapshot.h"
#include "viewer/files.h"

#define FRAME_SECONDS (1.0 / 60)
/* Files are watched, and signals noticed, this often. */
#define IDLE_SECONDS 0.25
/* Enough to turn the spinner, and it leaves the processor to the work that is awaited. */
#define WAITING_SECONDS 0.06

bool window_open(window *frame, int width, int height, float zoom, problem *error) {
    bool sized = width > 0;
    *frame = (window){.frames_owed = 2, .last_tick = clock_seconds()};
    if (!video_open(&frame->output, sized ? width : DEFAULT_PICTURE_WIDTH,
                    sized ? height : DEFAULT_PICTURE_HEIGHT, !sized, zoom, error)) {
        return false;
    }
    SDL_SetWindowMinimumSize(frame->output.handle, (int)(LEAST_WINDOW_WIDTH * frame->output.zoom),
                             (int)(LEAST_WINDOW_HEIGHT * frame->output.zoom));
    return true;
}

void window_close(window *frame) {
    screen_free(&frame->display);
    fonts_close(frame->pen.type);
    video_close(&frame->output);
}

/* The window may have been resized, or moved to a screen of another density. */
static bool match_window(window *frame, problem *error) {
    float density = frame->pen.target.density;
    if (!video_canvas(&frame->output, &frame->pen.target, error)) {
        return false;
    }
    if (density != frame->pen.target.density) {
        fonts_close(frame->pen.type);
        frame->pen.type = fonts_open(frame->pen.target.density, error);
    }
    return frame->pen.type != NULL;
}

static void update_title(window *frame, const viewer *state) {
    char title[sizeof frame->title];
    snprintf(title, sizeof title, "%s%s - Ambience",
             history_is_unsaved(&state->doc.edits) ? "*" : "", document_title(&state->doc).text);
    if (strcmp(title, frame->title) != 0) {
        memcpy(frame->title, title, sizeof title);
        SDL_SetWindowTitle(frame->output.handle, title);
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

static void draw_screen(window *frame, viewer *state) {
    /* A screenshot is drawn without the pointer, so that the button's tip is not in it. */
    ui_input input = frame->input;
    input.inside &= !state->wants_screenshot || state->pointer.over_map;
    screen_draw(&frame->display, state, frame->pen, &input);
    frame->input.main.pressed = frame->input.main.released = false;
    frame->input.other.pressed = frame->input.other.released = false;
    frame->input.wheel = 0;
}

static bool draw_frame_now(window *frame, viewer *state, problem *error) {
    if (!match_window(frame, error)) {
        return false;
    }
    bool shooting = state->wants_screenshot;
    bool clicked = frame->input.main.released;
    draw_screen(frame, state);
    /* The next event must find the controls as the click has left them. */
    if (clicked) {
        draw_screen(frame, state);
    }
    frame->frames_owed -= frame->frames_owed > 0;

    video_present(&frame->output);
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
    take_events(frame, state, SDL_GetWindowFlags(frame->output.handle) & SDL_WINDOW_MINIMIZED);
    double began = clock_seconds();
    bool changed = viewer_advance(state, began - frame->last_tick);
    frame->last_tick = began;
    frame->next_frame = began + FRAME_SECONDS;
    if ((SDL_GetWindowFlags(frame->output.handle) & SDL_WINDOW_MINIMIZED) ||
        (!changed && window_is_still(frame, state))) {
        return true;
    }
    bool drawn = draw_frame_now(frame, state, error);
    screen_count_frame(&frame->display, clock_seconds() - began);
    return drawn;
}
