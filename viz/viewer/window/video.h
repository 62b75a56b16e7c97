/* SDL's video: a window whose pixels are a canvas. */
#ifndef AMBIENCE_VIZ_VIDEO_H
#define AMBIENCE_VIZ_VIDEO_H

#include "base/problem.h"
#include "draw/canvas.h"

#include <SDL.h>

typedef struct video {
    SDL_Window *handle;
    float zoom; /* the window system's units for each point */

    /* All zero where the canvas is the window's own surface. */
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    canvas picture;
} video;

/* Starts SDL's video, or explains that there is no display. SDL_Quit stops it. */
bool video_start(problem *error);

/* The size is in points, and with `shrink` gives way to a smaller screen. A `zoom` of 0 is chosen
 * from the screen's density. */
bool video_open(video *output, int width, int height, bool shrink, float zoom, problem *error);
void video_close(video *output);

/* Where to draw the next frame. It lasts until the window changes size. */
bool video_canvas(video *output, canvas *target, problem *error);
void video_present(const video *output);

#endif
