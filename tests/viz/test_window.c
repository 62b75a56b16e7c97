/* The whole window on SDL's dummy driver: its controls by mouse, and random input. */
#include "viewer_fixture.h"

#include "base/clock.h"
#include "base/random.h"
#include "viewer/window/window.h"

#include <malloc.h>
#include <unistd.h>

typedef struct seat {
    viewer *desk;
    window frame;
} seat;

static void send(seat *s, SDL_Event event) {
    window_take_event(&s->frame, s->desk, &event);
    s->frame.next_frame = 0;
    s->frame.frames_owed = 1;
    assert_works(window_turn(&s->frame, s->desk, &error));
}

static void move_to(seat *s, point at) {
    send(s, (SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = (int)at.x, .y = (int)at.y}});
}

static void button_at(seat *s, point at, Uint8 button, bool down) {
    send(s, (SDL_Event){.button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                   .button = button,
                                   .state = down,
                                   .x = (int)at.x,
                                   .y = (int)at.y}});
}

static void wheel(seat *s, float notches) {
    send(s, (SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = notches}});
}

static void sit(seat *s, const char *source, int width, int height) {
    s->desk = desk_open_on(source, NULL);
    s->desk->paused = true;
    assert_works(window_open(&s->frame, width, height, 1, &error));
    move_to(s, (point){0});
}

static void leave(seat *s) {
    window_close(&s->frame);
    desk_close(s->desk);
}

/* Clicks so far along the last control of that name, scrolling the panel to it if need be. */
static void click_along(seat *s, const char *name, float along) {
    ui *gui = &s->frame.display.gui;
    box window_box = canvas_bounds(&s->frame.pen.target);
    gui->sought = name;
    move_to(s, (point){window_box.width - 100, 300});
    for (int i = 0; i < 20 && box_bottom(gui->found) > window_box.height - 24; i++) {
        wheel(s, -2);
    }
    if (gui->found.width == 0) {
        fail_now("there is no control named %s", name);
    }
    point at = {gui->found.x + (gui->found.width - 1) * along, box_center(gui->found).y};
    button_at(s, at, SDL_BUTTON_LEFT, true);
    button_at(s, at, SDL_BUTTON_LEFT, false);
}

static void click_on(seat *s, const char *name) {
    click_along(s, name, 0.5f);
}

static void click_map(seat *s, float x, float z) {
    point at = camera_to_screen(&s->desk->view, (map_point){x, z});
    at = (point){at.x + s->frame.display.map_place.x, at.y + s->frame.display.map_place.y};
    button_at(s, at, SDL_BUTTON_LEFT, true);
    button_at(s, at, SDL_BUTTON_LEFT, false);
}

TEST(the_map_and_the_probe_can_be_set_by_mouse_in_a_small_window) {
    seat s;
    sit(&s, VILLAGE, 800, 600);
    const map_look *look = &s.desk->look;
    click_along(&s, "Height", 0);
    click_along(&s, "Near weight", 1);
    click_on(&s, "Max per cell");
    assert_true(look->height == 0 && look->near_weight == 16 && look->max_per_cell < 1);
    click_along(&s, "Max per cell", 1);
    click_on(&s, "Pin here");
    assert_true(isinf(look->max_per_cell) && look->view == VIEW_NEAR && s.desk->spot.pinned);
    click_on(&s, "Map");
    click_on(&s, "Smooth");
    click_on(&s, "Cells");
    click_on(&s, "Last swept");
    click_on(&s, "Seagull");
    click_on(&s, "Grid");
    assert_true(!look->smooth && look->view == VIEW_CELLS && s.desk->show_swept);
    assert_true(look->channel == AMB_CHANNEL_SEAGULL && look_shows(look, LAYER_GRID));
    click_on(&s, "Day/min");
    click_on(&s, "Step to the next sweep");
    assert_true(s.desk->speed == SPEED_COUNT - 1 && city_frame(s.desk->doc.town) == 2048);
    leave(&s);
}

TEST(tools_take_clicks_on_the_map_but_not_through_a_card_or_a_dialog) {
    seat s;
    sit(&s, VILLAGE, 1100, 600);
    click_on(&s, "Paint");
    click_on(&s, "Brush channel");
    click_on(&s, "oil");
    click_on(&s, "Zoom in");
    click_on(&s, "Keys");
    click_map(&s, 0, 0);
    click_on(&s, "Close");
    assert_false(is_unsaved(s.desk));
    click_map(&s, 0, 0);
    assert_true(field_total(viewer_field(s.desk), AMB_CHANNEL_OIL) > 5);
    SDL_Event drop = {.drop = {.type = SDL_DROPFILE}};
    assert_true(asprintf(&drop.drop.file, "%s", VILLAGE) > 0);
    send(&s, drop);
    click_on(&s, "Cancel");
    send(&s, (SDL_Event){.type = SDL_QUIT});
    assert_false(s.desk->finished);
    click_on(&s, "Discard");
    assert_true(s.desk->finished);
    leave(&s);
}

TEST(the_banner_jumps_to_the_emergency_and_the_mixer_tunes_the_listener) {
    seat s;
    sit(&s, VILLAGE, 800, 600);
    town_start_incident(s.desk->doc.town, SERVICE_FIRE, 700, -300, true);
    viewer_step(s.desk, 200);
    click_on(&s, "Emergency");
    assert_true(s.desk->view.center.x == 700 && s.desk->view.center.z == -300);

    click_on(&s, "Mixer");
    click_along(&s, "Volume", 0);
    assert_true(live_sound_master(s.desk->sound).volume == 0);
    click_along(&s, "Scale", 1);
    click_on(&s, "Solo");
    click_on(&s, "Mute");
    sound_strip last = live_sound_strip(s.desk->sound, AMB_CHANNEL_TRAFFIC);
    assert_true(last.muted && last.soloed && last.scale > 30 * last.calibrated);
    leave(&s);
}

static void press_random_key(seat *s, random_stream *random) {
    static const SDL_Keycode named[] = {SDLK_RETURN, SDLK_ESCAPE, SDLK_ESCAPE,   SDLK_TAB,
                                        SDLK_LEFT,   SDLK_UP,     SDLK_PAGEDOWN, SDLK_BACKSPACE};
    static const char with_control[] = "zzzzyyyosqd";
    /* With neither / nor ~, so that no path leads out of the scratch folder. */
    static const char typed[] = " n<>.m?f+-123swacvbbeedip[]grotuqkl";
    uint32_t kind = random_below(random, 10);
    SDL_Event event = {.type = kind < 5 ? SDL_TEXTINPUT : SDL_KEYDOWN};
    if (kind < 5) {
        event.text.text[0] = typed[random_below(random, sizeof typed - 1)];
    } else if (kind < 8) {
        event.key.keysym.sym = named[random_below(random, COUNT_OF(named))];
    } else {
        event.key.keysym.sym =
            (unsigned char)with_control[random_below(random, sizeof with_control - 1)];
        event.key.keysym.mod = KMOD_CTRL;
    }
    send(s, event);
}

static void act_at_random(seat *s, random_stream *random, const char *scratch) {
    viewer *desk = s->desk;
    if (desk->asking == DIALOG_FILE && strcmp(desk->files.dialog.folder, scratch) != 0) {
        files_answer(desk, ANSWER_CANCEL);
    }
    box bounds = canvas_bounds(&s->frame.pen.target);
    point at = {random_between(random, -20, bounds.width + 20),
                random_between(random, -20, bounds.height + 20)};
    const ui_input *mouse = &s->frame.input;
    uint32_t kind = random_below(random, 200);
    if (kind < 60) {
        move_to(s, at);
    } else if (kind < 115) {
        bool in_place = mouse->main.down && kind % 2;
        button_at(s, in_place ? mouse->pointer : at, SDL_BUTTON_LEFT, !mouse->main.down);
    } else if (kind < 122) {
        button_at(s, at, SDL_BUTTON_RIGHT, !mouse->other.down);
    } else if (kind < 140) {
        wheel(s, random_between(random, -6, 6));
    } else if (kind < 199) {
        press_random_key(s, random);
    } else {
        SDL_SetWindowSize(s->frame.output.handle, 640 + (int)random_below(random, 700),
                          480 + (int)random_below(random, 340));
    }
    desk->finished = false;
    assert_true(isfinite(desk->view.scale) &&
                region_holds(region_of_map(viewer_map(desk)), desk->view.center));
}

/* With the city as it was at first, so that what the user has added does not count. */
static void measure_at_rest(seat *s, const char *source, double *heap, double *resident) {
    files_finish_loading(s->desk);
    files_open(s->desk, source);
    while (s->desk->asking != DIALOG_NONE) {
        files_answer(s->desk, ANSWER_NO);
    }
    files_finish_loading(s->desk);
    assert_string_equal(s->desk->doc.source, source);
    SDL_SetWindowSize(s->frame.output.handle, 800, 600);
    move_to(s, (point){0});
    malloc_trim(0);
    struct mallinfo2 counts = mallinfo2();
    *heap = (double)(counts.uordblks + counts.hblkhd) / 1e6;
    char line[128] = "0 0";
    FILE *pages = fopen("/proc/self/statm", "r");
    assert_true(pages != NULL && fgets(line, sizeof line, pages) != NULL && fclose(pages) == 0);
    *resident = strtod(line + strcspn(line, " "), NULL) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

/* The long form gives the demo ten rounds of a minute. Sanitizers hold on to freed memory, and find
 * leaks in their own way. */
TEST(random_input_breaks_nothing_and_memory_stays_flat) {
    bool full = getenv("AMBIENCE_TEST_FULL") != NULL;
    const char *source = full ? "demo" : "village.json";
    viewer *original = desk_open();
    assert_works(document_save(&original->doc, "village.json", &error));
    desk_close(original);
    char *scratch = realpath(".", NULL);
    seat s;
    sit(&s, source, 800, 600);
    random_stream random = {4};
    double heap[10];
    double resident[10];
    int rounds = full ? 10 : 3;
    uint64_t actions = 0;
    for (int round = 0; round < rounds; round++) {
        double end = clock_seconds() + 60;
        for (int i = 0; full ? clock_seconds() < end : i < 150; i++, actions++) {
            act_at_random(&s, &random, scratch);
        }
        measure_at_rest(&s, source, &heap[round], &resident[round]);
        print_message("%llu actions: heap %.1f MB, resident %.1f MB\n", (unsigned long long)actions,
                      heap[round], resident[round]);
    }
    if (heap[0] > 1) {
        assert_true(heap[rounds - 1] < heap[0] + 3);
        assert_true(resident[rounds - 1] < resident[0] + 16);
    }
    leave(&s);
    free(scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_map_and_the_probe_can_be_set_by_mouse_in_a_small_window),
        cmocka_unit_test(tools_take_clicks_on_the_map_but_not_through_a_card_or_a_dialog),
        cmocka_unit_test(the_banner_jumps_to_the_emergency_and_the_mixer_tunes_the_listener),
        cmocka_unit_test(random_input_breaks_nothing_and_memory_stays_flat),
    };
    problem error;
    if (setenv("SDL_VIDEODRIVER", "dummy", 1) != 0 || !video_start(&error)) {
        return EXIT_FAILURE;
    }
    int failures = cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
    video_stop();
    return failures;
}
