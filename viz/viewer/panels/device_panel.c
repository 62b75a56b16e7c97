/* Where the work runs, how long it takes, and the size of the city. */
#include "viewer/panels/panels.h"

#include "base/text.h"
#include "city/watch.h"

#include <string.h>

#define FRAME_BUDGET_MILLISECONDS (1000.0f / 60)

float frame_milliseconds(const frame_times *frames, float share) {
    size_t count = frames->count < TIMED_FRAMES ? (size_t)frames->count : TIMED_FRAMES;
    float sorted[TIMED_FRAMES];
    memcpy(sorted, frames->seconds, sizeof sorted);
    sort_floats(sorted, count);
    return count > 0 ? 1000 * sorted[(size_t)(share * (float)(count - 1))] : 0;
}

static void draw_device(screen *display, box *rest) {
    static const char *const kinds[] = {"host", "CPU", "GPU", "accelerator"};
    ui *gui = &display->gui;
    const accelerator *kernels = &display->state->kernels;
    const amb_device_info *info = &kernels->info;
    ui_heading(gui, rest, "THE TEXTURE IS FILLED BY");
    if (!accelerator_has_device(kernels)) {
        draw_text(&gui->pen, cut_top(rest, 20), TEXT_STRONG, "The host path, in plain C");
        ui_remark(gui, rest, COLOR_MUTED,
                  kernels->job.busy ? "OpenCL is starting."
                  : kernels->failed ? "The OpenCL device failed."
                                    : info->notice);
        return;
    }
    cut_top(rest, draw_paragraph(&gui->pen, *rest, TEXT_STRONG, 3, info->name) + 2);
    ui_remark(gui, rest, COLOR_MUTED, info->platform);
    ui_fact(gui, rest, "Kind", "OpenCL %s, %u units", kinds[info->kind & 3], info->compute_units);
    ui_fact(gui, rest, "Kernel shape", "%s, %u wide",
            info->shape == AMB_KERNEL_SHAPE_VECTOR ? "vector" : "scalar", info->lanes);

    const amb_device_stats *stats = &kernels->stats;
    ui_fact(gui, rest, "Kernel time", "%.2f ms a launch", kernels->launch_seconds * 1000);
    ui_fact(gui, rest, "Launches", "%llu", (unsigned long long)stats->kernel_launches);
    ui_fact(gui, rest, "Kernels built", "%u in %.2f s", stats->kernel_builds, stats->build_seconds);
}

static void draw_frame_times(screen *display, box *rest) {
    ui *gui = &display->gui;
    const frame_times *frames = &display->frames;
    draw_text(&gui->pen, ui_heading(gui, rest, "FRAME TIME"), aligned(TEXT_SMALL, ALIGN_RIGHT),
              "The line is 60 a second");
    box chart = cut_top(rest, 64);
    draw_rounded(&gui->pen.target, chart, CONTROL_RADIUS, COLOR_WELL);
    chart = box_inset(chart, 6, 4);
    float tallest = 1.5f * FRAME_BUDGET_MILLISECONDS;
    float line = box_bottom(chart) - chart.height * FRAME_BUDGET_MILLISECONDS / tallest;
    canvas_fill(&gui->pen.target, (box){chart.x, line, chart.width, 1}, COLOR_RAISED);
    float width = chart.width / TIMED_FRAMES;
    for (uint64_t i = 0; i < TIMED_FRAMES; i++) {
        float taken = 1000 * frames->seconds[(frames->count + i) % TIMED_FRAMES];
        float height = chart.height * lesser(taken / tallest, 1);
        canvas_fill(&gui->pen.target,
                    (box){chart.x + width * (float)i, box_bottom(chart) - height, width, height},
                    taken > FRAME_BUDGET_MILLISECONDS ? COLOR_WARNING : 0xFF3B8793);
    }
    cut_top(rest, 6);
    ui_fact(gui, rest, "Median", "%.1f ms", (double)frame_milliseconds(frames, 0.5f));
    ui_fact(gui, rest, "99th percentile", "%.1f ms", (double)frame_milliseconds(frames, 0.99f));
}

static void draw_city_facts(const screen *display, box *rest) {
    const ui *gui = &display->gui;
    const city *town = display->state->doc.town;
    const scene *plan = city_scene(town);
    ui_heading(gui, rest, "CITY");
    ui_fact(gui, rest, "Frame", "%llu", (unsigned long long)city_frame(town));
    ui_fact(gui, rest, "Map", "%s square", distance_label(plan->field.map_size).text);
    ui_fact(gui, rest, "Cells", "%u × %u, of %s", plan->field.grid, plan->field.grid,
            distance_label(map_cell_size(&plan->field)).text);
    ui_fact(gui, rest, "Emitters", "%zu", plan->emitters.count);
    ui_fact(gui, rest, "Roads", "%zu", plan->roads.count);
    ui_fact(gui, rest, "Junctions with lights", "%zu", plan->junctions.count);
    ui_fact(gui, rest, "Stations", "%zu", plan->stations.count);
    ui_fact(gui, rest, "Vehicles", "%zu", city_vehicle_count(town));
}

void draw_device_panel(screen *display, box *rest) {
    draw_device(display, rest);
    ui_rule(&display->gui, rest);
    draw_frame_times(display, rest);
    ui_rule(&display->gui, rest);
    draw_city_facts(display, rest);
}
