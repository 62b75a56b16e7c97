/* From SDL's events to the viewer's keys, text, mouse and files. */
#include "viewer/window/window.h"

#include "base/clock.h"
#include "viewer/files_open.h"

#include <ctype.h>

/* The character of a key's position on a US keyboard, or 0. */
static int us_character(SDL_Scancode code) {
    static const char punctuation[] = "-=[]\\#;'`,./"; /* from SDL_SCANCODE_MINUS on */
    if (code >= SDL_SCANCODE_A && code <= SDL_SCANCODE_Z) {
        return 'a' + (int)(code - SDL_SCANCODE_A);
    }
    if (code >= SDL_SCANCODE_1 && code <= SDL_SCANCODE_9) {
        return '1' + (int)(code - SDL_SCANCODE_1);
    }
    return code >= SDL_SCANCODE_MINUS && code <= SDL_SCANCODE_SLASH
               ? punctuation[code - SDL_SCANCODE_MINUS]
               : 0;
}

/* A Latin letter is the one on the key. Digits go by position, since French needs Shift for them,
 * and so do the keys of other scripts. Other punctuation gives 0 here, and arrives as text. */
static int character_of(SDL_Keysym pressed) {
    if (pressed.sym >= SDLK_a && pressed.sym <= SDLK_z) {
        return pressed.sym;
    }
    int position = us_character(pressed.scancode);
    bool is_ascii = pressed.sym > 0 && pressed.sym < 128;
    bool shifted = (pressed.mod & KMOD_SHIFT) != 0;
    return (isdigit(position) && !shifted) || (!is_ascii && (islower(position) || !shifted))
               ? position
               : 0;
}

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
    if (pressed.mod & (KMOD_ALT | KMOD_MODE)) {
        return 0;
    }
    int character = character_of(pressed);
    if (pressed.mod & (KMOD_CTRL | KMOD_GUI)) {
        return islower(character)
                   ? character | KEY_CONTROL | (pressed.mod & KMOD_SHIFT ? KEY_SHIFT : 0)
                   : 0;
    }
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (named[i].code == pressed.sym) {
            return named[i].key;
        }
    }
    return character;
}

/* By position, as in games: W, A, S and D are Z, Q, S and D on a French keyboard. */
static uint32_t walk_keys_of(SDL_Scancode code) {
    static const struct {
        SDL_Scancode code;
        walk_key key;
    } bound[] = {{SDL_SCANCODE_W, WALK_FORWARD},      {SDL_SCANCODE_UP, WALK_FORWARD},
                 {SDL_SCANCODE_S, WALK_BACK},         {SDL_SCANCODE_DOWN, WALK_BACK},
                 {SDL_SCANCODE_A, WALK_STEP_LEFT},    {SDL_SCANCODE_D, WALK_STEP_RIGHT},
                 {SDL_SCANCODE_LEFT, WALK_TURN_LEFT}, {SDL_SCANCODE_RIGHT, WALK_TURN_RIGHT},
                 {SDL_SCANCODE_LSHIFT, WALK_RUN},     {SDL_SCANCODE_RSHIFT, WALK_RUN}};
    for (size_t i = 0; i < COUNT_OF(bound); i++) {
        if (bound[i].code == code) {
            return 1u << bound[i].key;
        }
    }
    return 0;
}

/* What is being typed in, or NULL. */
static text_entry *active_entry(window *win, viewer *state) {
    return state->dialog == DIALOG_FILE ? &state->files.chooser.name
           : win->screen.gui.typing     ? &win->screen.gui.entry
                                        : NULL;
}

static void paste(text_entry *entry) {
    char *text = SDL_GetClipboardText();
    text[strcspn(text, "\r\n")] = '\0';
    text_entry_type(entry, text);
    SDL_free(text);
}

static void press_in_field(ui *gui, int key) {
    gui->entered |= key == KEY_ENTER || key == KEY_TAB;
    gui->typing &= key != KEY_ESCAPE;
    gui->entry.selected |= key == (KEY_CONTROL | 'a');
    if (key == KEY_BACKSPACE) {
        text_entry_backspace(&gui->entry);
    }
}

static void take_key(window *win, viewer *state, const SDL_KeyboardEvent *event) {
    int key = key_of(event->keysym);
    text_entry *entry = active_entry(win, state);
    bool walking = state->tools.chosen == TOOL_WALK && state->dialog == DIALOG_NONE &&
                   !(event->keysym.mod & (KMOD_CTRL | KMOD_GUI));
    win->key_was_used = false;
    if (entry != NULL && key == (KEY_CONTROL | 'v')) {
        paste(entry);
    } else if (entry != NULL && state->dialog != DIALOG_FILE) {
        press_in_field(&win->screen.gui, key);
    } else if (walking && walk_keys_of(event->keysym.scancode) != 0) {
        if (state->walk.held_keys == 0 && window_is_idle(win, state)) {
            /* The time that the window spent asleep is not time spent walking. */
            win->last_tick = fmax(win->last_tick, clock_seconds() - 1.0 / 60);
        }
        state->walk.held_keys |= walk_keys_of(event->keysym.scancode);
        win->key_was_used = true;
    } else if (!event->repeat || key != KEY_ENTER) {
        /* Held down, Enter would answer the next question unread. */
        win->key_was_used = key != 0 && viewer_press_key(state, key) && entry == NULL;
    }
}

/* Punctuation is bound by the text that it makes, since its place differs from layout to layout. */
static void take_text(window *win, viewer *state, const char *text) {
    text_entry *entry = active_entry(win, state);
    if (win->key_was_used) {
        win->key_was_used = false;
    } else if (entry != NULL) {
        text_entry_type(entry, text);
    } else if (text[0] != '\0' && text[1] == '\0') {
        viewer_press_key(state, tolower((unsigned char)text[0]));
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
        take_key(win, state, &event->key);
        alone = active_entry(win, state) == NULL || win->screen.gui.entered;
        break;
    case SDL_KEYUP:
        win->key_was_used = false;
        if ((state->walk.held_keys & walk_keys_of(event->key.keysym.scancode)) == 0) {
            return false;
        }
        state->walk.held_keys &= ~walk_keys_of(event->key.keysym.scancode);
        break;
    case SDL_TEXTINPUT:
        alone = !win->key_was_used && active_entry(win, state) == NULL;
        take_text(win, state, event->text.text);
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
