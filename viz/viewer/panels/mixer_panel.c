/* What the listener hears of each channel, and the controls to tune it. */
#include "viewer/panels/panels.h"

#include "viewer/files_save.h"

#include <stdio.h>

#define STRIP_HEIGHT 28.0f

/* A scale's slider reaches this many powers of ten either side of the calibrated one. */
#define SCALE_DECADES 1.5f

static bool draw_toggle(ui *gui, box place, const char *letter, const char *name, bool on,
                        color paint) {
    place = box_around(box_center(place), 18, 18);
    ui_response mouse = ui_interact(gui, place, name);
    draw_rounded(&gui->pen.target, place, 4,
                 on              ? paint
                 : mouse.hovered ? COLOR_RAISED
                                 : COLOR_HOVER);
    draw_text(&gui->pen, place,
              aligned(painted(TEXT_HEADING, on ? COLOR_VOID : COLOR_MUTED), ALIGN_CENTER), letter);
    ui_tip(gui, place, name, NULL);
    return mouse.clicked;
}

static void draw_strip(screen *display, box row, uint32_t channel, bool any_soloed) {
    ui *gui = &display->gui;
    const viewer *state = display->viewer;
    sound_strip strip = live_sound_strip(state->sound, channel);
    if (draw_toggle(gui, cut_right(&row, 18), "S", "Solo", strip.soloed, COLOR_WARNING)) {
        live_sound_solo_channel(state->sound, channel, !strip.soloed);
    }
    if (draw_toggle(gui, cut_right(&row, 24), "M", "Mute", strip.muted, COLOR_DANGER)) {
        live_sound_mute_channel(state->sound, channel, !strip.muted);
    }
    draw_text(&gui->pen, cut_right(&row, 38), aligned(TEXT_SMALL, ALIGN_CENTER),
              amount_label(strip.scale, 2).text);
    box slider = cut_right(&row, 72);
    float middle = strip.calibrated > 0 ? strip.calibrated : 1;
    float position = 0.5f + log10f(greater(strip.scale / middle, 1e-9f)) / (2 * SCALE_DECADES);
    if (ui_slider(gui, slider, "Scale", &position)) {
        live_sound_set_scale(state->sound, channel,
                             middle * powf(10, (position - 0.5f) * 2 * SCALE_DECADES));
    }
    ui_hint(gui, slider, "The channel's scale: how loud a given value is. The middle is as loaded");

    row.width -= 8;
    ui_hint(gui, row,
            strip.source ? "The upper meter is the far layer's gain, and the lower the near layer's"
                         : "This channel has no sound. Drop a folder with a loop named after it");
    bool heard = strip.source != NULL && !strip.muted && (strip.soloed || !any_soloed);
    color paint = heard ? state->style.colors[channel] : COLOR_FAINT;
    draw_textf(&gui->pen, cut_top(&row, 16), painted(TEXT_SMALL, heard ? COLOR_TEXT : COLOR_FAINT),
               "%s%s", name_label(viewer_map(state)->channels[channel]).text,
               strip.source ? "" : " (silent)");
    ui_bar(gui, cut_top(&row, 3), strip.gains.far_gain, paint);
    cut_top(&row, 1);
    ui_bar(gui, cut_top(&row, 3), strip.gains.near_gain, color_mix(paint, COLOR_WHITE, 110));
}

static void draw_master(screen *display, box *rest) {
    ui *gui = &display->gui;
    viewer *state = display->viewer;
    sound_master master = live_sound_master(state->sound);
    const char *silence = live_sound_silence_reason(state->sound);
    if (silence != NULL) {
        char text[512];
        snprintf(text, sizeof text, "Running silent: %s.", silence);
        ui_paragraph(gui, rest, COLOR_WARNING, text);
    }
    if (ui_slider_row(gui, cut_top(rest, 22), "Volume", &master.volume,
                      master.muted ? "muted" : share_label(master.volume).text)) {
        live_sound_set_volume(state->sound, master.volume);
    }
    box row = cut_top(rest, 20);
    draw_text(&gui->pen, cut_left(&row, 87), TEXT_MUTED, "Output");
    draw_text(&gui->pen, cut_right(&row, 59),
              aligned(painted(TEXT_SMALL, COLOR_WARNING), ALIGN_RIGHT),
              master.limiting ? "limiting" : "");
    for (int side = 0; side < 2; side++) {
        ui_bar(gui, (box){row.x, row.y + 6 + 5 * (float)side, row.width, 3},
               sqrtf(master.peaks[side]), COLOR_GOOD);
    }
    ui_property(gui, rest, "Listener", "%s, %s up",
                state->probe.pinned ? "the probe" : "the camera",
                distance_label(state->listener[1]).text);
    cut_top(rest, 7);
    row = cut_top(rest, 26);
    box calibrate = cut_left(&row, row.width / 2 - 4);
    if (ui_button(gui, calibrate, "Calibrate", PLAIN)) {
        live_sound_calibrate(state->sound, AMB_CALIBRATE_ALL);
    }
    ui_hint(gui, calibrate, "Sets every scale from the 95th percentile of the channel's cells");
    cut_left(&row, 8);
    if (ui_button(gui, row, "Save tuning…", master.tuned ? CHOSEN : PLAIN)) {
        files_choose(state, CHOOSE_TUNING);
    }
}

void draw_mixer_panel(screen *display, box *rest) {
    ui *gui = &display->gui;
    const viewer *state = display->viewer;
    uint32_t count = viewer_map(state)->channel_count;
    rest->y -= 4;
    draw_master(display, rest);
    ui_rule(gui, rest);
    box heading = ui_heading(gui, rest, "FAR AND NEAR GAIN");
    heading = cut_right(&heading, 147);
    draw_text(&gui->pen, heading, TEXT_HEADING, "SCALE");
    bool any_soloed = false;
    for (uint32_t channel = 0; channel < count; channel++) {
        any_soloed |= live_sound_strip(state->sound, channel).soloed;
    }
    for (uint32_t i = 0; i < count; i++) {
        draw_strip(display, cut_top(rest, STRIP_HEIGHT), state->style.order[i], any_soloed);
    }
}
