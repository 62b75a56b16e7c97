#include "viewer/panels/panels.h"

#include "base/text.h"
#include "viewer/files_open.h"
#include "viewer/files_save.h"

#include <string.h>

#define ROW 24.0f

/* A line too long for its box shows its end, which says the most. Returns where it ends. */
static float draw_tail(const painter *pen, box place, text_style style, const char *text) {
    char shown[400];
    size_t length = strlen(text);
    text_escape(shown, sizeof shown, length > 200 ? text + length - 200 : text);
    painter inside = {canvas_clipped(&pen->target, place), pen->fonts};
    float width = text_width(pen, style.role, shown);
    box whole = {place.x + lesser(place.width - width - 2, 0), place.y, width + 1, place.height};
    draw_text(&inside, whole, style, shown);
    return whole.x + width;
}

static void draw_name_field(const painter *pen, box place, const chooser *files) {
    draw_rounded(&pen->target, place, CONTROL_RADIUS, COLOR_WELL);
    draw_border(&pen->target, place, CONTROL_RADIUS, COLOR_ACCENT);
    box inside = box_inset(place, 9, 7);
    if (files->typed[0] == '\0') {
        draw_text(pen, box_inset(inside, 3, 0), painted(TEXT_BODY, COLOR_FAINT),
                  "Type a name or a path");
    }
    float end = draw_tail(pen, inside, TEXT_BODY, files->typed);
    if (files->selected && files->typed[0] != '\0') {
        inside.width = end - inside.x;
        canvas_fill(&pen->target, inside, color_faded(COLOR_ACCENT, 0.3f));
    } else {
        canvas_fill(&pen->target, (box){end, inside.y, 1, inside.height}, COLOR_TEXT);
    }
}

/* Returns whether the name now in the field is to be taken. */
static bool draw_entries(screen *display, box place) {
    ui *gui = &display->gui;
    chooser *files = &display->viewer->files.chooser;
    draw_rounded(&gui->pen.target, place, CONTROL_RADIUS, COLOR_WELL);
    box rest = ui_scroll_begin(gui, &display->dialog_scroll, box_inset(place, 0, 4), 0);
    rest = box_inset(rest, 10, 0);
    const folder_entry *clicked = NULL;
    for (size_t i = 0; i < files->entries.count; i++) {
        const folder_entry *entry = &files->entries.items[i];
        box row = cut_top(&rest, ROW);
        if (!boxes_overlap(row, place)) {
            continue;
        }
        row.width -= 6;
        if (ui_row(gui, row, entry->name, strcmp(entry->name, files->typed) == 0)) {
            clicked = entry;
        }
        draw_icon(&gui->pen.target, entry->is_folder ? ICON_OPEN : ICON_FILE,
                  (point){cut_left(&row, 24).x + 8, box_center(row).y}, 14,
                  entry->is_folder ? COLOR_ACCENT : COLOR_MUTED);
        char name[256];
        text_escape(name, sizeof name, entry->name);
        draw_text(&gui->pen, row, TEXT_BODY, strcmp(name, "..") == 0 ? "Parent folder" : name);
    }
    ui_scroll_end(gui, &display->dialog_scroll, rest, 0);
    if (clicked != NULL && clicked->is_folder) {
        /* The second half of a double click would go on into whatever came under the pointer. */
        if (!gui->input.double_click) {
            chooser_enter(files, clicked->name);
            display->dialog_scroll.offset = 0;
        }
        return false;
    }
    bool again = clicked != NULL && strcmp(clicked->name, files->typed) == 0;
    if (clicked != NULL) {
        chooser_offer(files, clicked->name);
    }
    return again && gui->input.double_click;
}

void draw_file_dialog(screen *display) {
    static const struct {
        const char *title;
        const char *action;
        const char *remark;
    } words[] = {
        [CHOOSE_SOURCE] = {"Open", "Open", "An emitter table, a scene (.json) or a save (.amb)."},
        [CHOOSE_SAVE] = {"Save the city", "Save",
                         "A save (.amb) keeps everything; a scene (.json) leaves out the clock and "
                         "the incidents."},
        [CHOOSE_TUNING] = {"Save the tuning", "Save",
                           "Listener settings, for a scene, for --listener, or for a game."}};
    ui *gui = &display->gui;
    viewer *state = display->viewer;
    chooser *files = &state->files.chooser;
    box rest = begin_dialog(display, 560, 440, words[files->purpose].title);
    box buttons = cut_bottom(&rest, 30);
    draw_text(&gui->pen, box_inset(cut_bottom(&rest, 34), 0, 6), TEXT_SMALL,
              words[files->purpose].remark);
    draw_name_field(&gui->pen, cut_bottom(&rest, 30), files);
    cut_bottom(&rest, 10);
    draw_tail(&gui->pen, cut_top(&rest, 18), TEXT_MUTED, files->folder);
    cut_top(&rest, 6);
    bool taken = draw_entries(display, rest);
    taken |= ui_button(gui, cut_right(&buttons, 88), words[files->purpose].action,
                       files->typed[0] != '\0' ? CHOSEN : DISABLED);
    cut_right(&buttons, 8);
    if (ui_button(gui, cut_right(&buttons, 88), "Cancel", PLAIN) || taken) {
        files_answer(state, taken ? ANSWER_YES : ANSWER_CANCEL);
    }
    if (files->purpose == CHOOSE_SOURCE) {
        if (ui_button(gui, cut_left(&buttons, 100), "Demo city", PLAIN)) {
            files_open(state, "demo");
        }
        cut_left(&buttons, 8);
        if (ui_button(gui, cut_left(&buttons, 88), "Reload", PLAIN)) {
            files_reload(state);
        }
    }
}
