#include "viewer/probe.h"

#include <string.h>

enum { FIRST_SPACING = 30 };

#define SHADOW_TRANSMISSION 0.5f

void probe_pin(probe *self, map_point place) {
    self->place = place;
    self->pinned = true;
    self->plot_count = 0;
    self->plot_spacing = FIRST_SPACING;
}

void probe_unpin(probe *self) {
    self->pinned = false;
    self->plot_count = 0;
}

map_view probe_view(const map_style *style) {
    return style->view == VIEW_CELLS ? VIEW_FAR : style->view;
}

static void plot_present(probe *self, uint64_t frame) {
    int count = self->plot_count;
    /* The last point follows the present until it is far enough from the one before. */
    bool keep_last =
        count == 0 || (self->plot[count - 1].frame != frame &&
                       (count == 1 || self->plot[count - 1].frame - self->plot[count - 2].frame >=
                                          self->plot_spacing));
    if (keep_last && count == PLOT_POINTS) {
        count /= 2;
        for (int i = 1; i < count; i++) {
            self->plot[i] = self->plot[2 * (size_t)i];
        }
        self->plot_spacing = (frame - self->plot[0].frame) / (uint64_t)count;
    }
    self->plot_count = count + keep_last;
    plot_point *last = &self->plot[self->plot_count - 1];
    last->frame = frame;
    memcpy(last->values, self->values, sizeof last->values);
}

static bool count_cells_in_reach(probe *self, const amb_field *field,
                                 const amb_sample_options *options, const float *position,
                                 problem *error) {
    amb_field_info info = {.cell_size = 1};
    amb_field_get_info(field, &info, sizeof info);
    uint64_t side = 2 * (uint64_t)(options->reach / info.cell_size) + 3;
    uint64_t count = side * side;
    amb_reach_cell *cells = reallocate(NULL, count, sizeof *cells);
    bool listed =
        library_ok(amb_field_get_reach(field, options, position, cells, count, &count), error);
    self->cells_in_reach = listed ? count : 0;
    self->cells_shadowed = 0;
    for (uint64_t i = 0; i < self->cells_in_reach; i++) {
        self->cells_shadowed += cells[i].transmission <= SHADOW_TRANSMISSION;
    }
    free(cells);
    return listed;
}

static bool sample_channels(probe *self, const amb_field *field, amb_sample_options options,
                            const float *position, problem *error) {
    if (options.mode == AMB_MODE_REACH) {
        options.channel = AMB_ALL_CHANNELS;
        return library_ok(amb_field_sample(field, &options, position, 1, self->values), error) &&
               count_cells_in_reach(self, field, &options, position, error);
    }
    bool ok = library_ok(amb_field_get_window(field, &options, position, &self->window), error);
    for (options.channel = 0; ok && amb_field_channel_name(field, options.channel);
         options.channel++) {
        ok = library_ok(
            amb_field_sample(field, &options, position, 1, &self->values[options.channel]), error);
    }
    return ok;
}

bool probe_read(probe *self, const amb_field *field, const map_style *style, uint64_t frame,
                problem *error) {
    map_style sampled = *style;
    sampled.view = probe_view(style);
    float position[3] = {self->place.x, style->height, self->place.z};
    if (!sample_channels(self, field, style_sample_options(&sampled), position, error)) {
        return false;
    }
    if (self->pinned) {
        plot_present(self, frame);
    }
    return true;
}
