/* From SDL's events to the viewer's keys, text, mouse and files. */
#include "viewer/window/window.h"

#include "viewer/files_open.h"

/* 0 for a plain character, which comes as text, whatever the keyboard's layout. */
static int key_of(SDL_Keysym pressed) {
    static const struct {
        SDL_Keycode code;
        int key;
    } named[] = {{SDLK_BACKSPACE, KEY_BACKSPACE},
                 {SDLK_TAB, KEY_TAB},
                 {SDLK_RETURN, KEY_ENTER},
                 {SDLK_KP_ENTER, KEY_ENTER},
                 {SDLK_ESCAPE, KEY_ESCAPE},
                 {SDLK_LEFT, KEY_LEFT},
                 {SDLK_RIGHT, KEY_RIGHT},
                 {SDLK_UP, KEY_UP},
                 {SDLK_DOWN, KEY_DOWN},
                 {SDLK_PAGEUP, KEY_PAGE_UP},
                 {SDLK_PAGEDOWN, KEY_PAGE_DOWN},
                 {SDLK_F5, KEY_F5},
                 {SDLK_F12, KEY_F12},
                 {SDLK_F1, '?'}};
    if (pressed.mod & KMOD_ALT) {
        return 0;
    }
    if (pressed.mod & (KMOD_CTRL | KMOD_GUI)) {
        bool letter = pressed.sym >= SDLK_a && pressed.sym <= SDLK_z;
        return letter ? pressed.sym | KEY_CONTROL | (pressed.mod & KMOD_SHIFT ? KEY_SHIFT : 0) : 0;
    }
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (named[i].code == pressed.sym) {
            return named[i].key;
        }
    }
    return 0;
}

static void take_key(viewer *state, int key) {
    if (key == (KEY_CONTROL | 'v') && state->dialog == DIALOG_FILE) {
        char *text = SDL_GetClipboardText();
        text[strcspn(text, "\r\n")] = '\0';
        viewer_type(state, text);
        SDL_free(text);
    } else if (key != 0) {
        viewer_press_key(state, key);
    }
}

static void move_pointer(window *win, int x, int y) {
    win->input.pointer = (point){(float)x / win->output.zoom, (float)y / win->output.zoom};
    win->input.inside = true;
}

static void take_button(window *win, const SDL_MouseButtonEvent *event) {
    mouse_button *button = event->button == SDL_BUTTON_LEFT ? &win->input.main : &win->input.other;
    move_pointer(win, event->x, event->y);
    button->down = button->pressed = event->state == SDL_PRESSED;
    button->released = !button->down;
    win->input.double_click = event->clicks == 2;
}

bool window_take_event(window *win, viewer *state, const SDL_Event *event) {
    bool alone = true;
    switch (event->type) {
    case SDL_MOUSEMOTION:
        move_pointer(win, event->motion.x, event->motion.y);
        alone = false;
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        take_button(win, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        win->input.wheel = clamped(win->input.wheel + event->wheel.preciseY, -30, 30);
        alone = false;
        break;
    case SDL_KEYDOWN:
        /* Held down, Enter would answer the next question unread. */
        if (!event->key.repeat || key_of(event->key.keysym) != KEY_ENTER) {
            take_key(state, key_of(event->key.keysym));
        }
        alone = state->dialog != DIALOG_FILE;
        break;
    case SDL_TEXTINPUT:
        viewer_type(state, event->text.text);
        alone = state->dialog != DIALOG_FILE;
        break;
    case SDL_DROPFILE:
        files_drop(state, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        return false;
    case SDL_QUIT:
        files_quit(state);
        break;
    case SDL_WINDOWEVENT:
        win->input.inside &= event->window.event != SDL_WINDOWEVENT_LEAVE;
        alone = false;
        break;
    default:
        return false;
    }
    state->idle_seconds = 0;
    win->pending_redraws = 2;
    return alone;
}
