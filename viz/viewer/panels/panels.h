/* The parts of the screen. Each panel cuts its rows from the top of `rest`. */
#ifndef AMBIENCE_VIZ_PARTS_H
#define AMBIENCE_VIZ_PARTS_H

#include "viewer/panels/screen.h"

void draw_top_bar(screen *display, box place);
void draw_status_bar(screen *display, box place);

void draw_map_view(screen *display, box place);
void draw_map_cursors(screen *display, const painter *pen, const map_subject *map);
void draw_map_controls(screen *display, box place);
void draw_channel_menu(screen *display);
void draw_messages(screen *display, box place);
void draw_notices(screen *display, box place);
void draw_dialog(screen *display);
void draw_file_dialog(screen *display);

void draw_map_panel(screen *display, box *rest);
void draw_probe_panel(screen *display, box *rest);
void draw_probe_plot(screen *display, box place);
void draw_radio_panel(screen *display, box *rest);
void draw_requests_panel(screen *display, box *rest);
void draw_mixer_panel(screen *display, box *rest);
void draw_device_panel(screen *display, box *rest);

/* An icon that runs a command. */
void command_button(screen *display, box place, command which, icon picture, bool chosen);

/* A channel's swatch and name. */
void draw_channel_name(const screen *display, box row, uint32_t channel, text_style style);

/* A card in the middle of the window under a title. Returns the room inside. */
box begin_dialog(screen *display, float width, float height, const char *title);

/* The frame time below which `share` of the recent ones lie, in milliseconds. */
float frame_milliseconds(const frame_times *frames, float share);

/* Such as "12%" or "<0.1%". */
label share_label(float share);

#endif
