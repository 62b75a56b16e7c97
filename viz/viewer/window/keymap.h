/* From SDL's keys, on any keyboard layout, to the viewer's. */
#ifndef AMBIENCE_VIZ_KEYMAP_H
#define AMBIENCE_VIZ_KEYMAP_H

#include <SDL.h>

/* A key as commands.h names them, or 0. */
int key_of(SDL_Keysym pressed);

/* The bit of the walk_key that is in this place, or 0. */
uint32_t walk_keys_of(SDL_Scancode code);

#endif
