#include "viewer/probe.h"

#include <string.h>

enum { FIRST_SPACING = 30 };

void probe_pin(probe *spot, map_point place) {
    spot->place = place;
    spot->pinned = true;
    spot->plot_count = 0;
    spot->plot_spacing = FIRST_SPACING;
}

void probe_unpin(probe *spot) {
    spot->pinned = false;
    spot->plot_count = 0;
}

map_view probe_view(const map_look *look) {
    return look->view == VIEW_CELLS ? VIEW_FAR : look->view;
}

static void plot_present(probe *spot, uint64_t frame) {
    int count = spot->plot_count;
    /* The last point follows the present until it is far enough from the one before. */
    bool keep_last =
        count == 0 || (spot->plot[count - 1].frame != frame &&
                       (count == 1 || spot->plot[count - 1].frame - spot->plot[count - 2].frame >=
                                          spot->plot_spacing));
    if (keep_last && count == PLOT_POINTS) {
        count /= 2;
        for (int i = 1; i < count; i++) {
            spot->plot[i] = spot->plot[2 * (size_t)i];
        }
        spot->plot_spacing = (frame - spot->plot[0].frame) / (uint64_t)count;
    }
    spot->plot_count = count + keep_last;
    plot_point *last = &spot->plot[spot->plot_count - 1];
    last->frame = frame;
    memcpy(last->values, spot->values, sizeof last->values);
}

bool probe_read(probe *spot, const amb_field *field, const map_look *look, uint64_t frame,
                problem *error) {
    map_look sampled = *look;
    sampled.view = probe_view(look);
    amb_sample_options options = look_sample_options(&sampled);
    float position[3] = {spot->place.x, look->height, spot->place.z};
    if (!library_ok(amb_field_get_window(field, &options, position, &spot->window), error)) {
        return false;
    }
    for (options.channel = 0; amb_field_channel_name(field, options.channel); options.channel++) {
        float *value = &spot->values[options.channel];
        if (!library_ok(amb_field_sample(field, &options, position, 1, value), error)) {
            return false;
        }
    }
    if (spot->pinned) {
        plot_present(spot, frame);
    }
    return true;
}
