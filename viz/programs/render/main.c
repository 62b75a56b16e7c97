/* ambience render: the viewer's map as a PNG, with no display. */
#include "base/text.h"
#include "cli/flags/loaded_source.h"
#include "cli/flags/program.h"
#include "draw/canvas_png.h"
#include "map/field_picture.h"
#include "map/map.h"
#include "programs/flags/map_options.h"

#include <string.h>

enum { MAX_PIXELS = 1 << 28 };

typedef struct render_request {
    const char *output;
    bool texture;
    map_options map;
    loaded_source source;
} render_request;

static const option render_options[] = {
    {"output", "OUT.png", "where to write, or - for standard output",
     TEXT_OPTION(render_request, output), .letter = 'o', .required = true},
    {"texture", NULL, "only the field's colours: by default the raw cells, one pixel each",
     FLAG_OPTION(render_request, texture)},
    {0}};

static bool check_request(const command_line *line, render_request *request, problem *error) {
    static const char reason[] = "to --texture, which has only the field";
    if (request->texture && !option_given(line, "mode")) {
        request->map.view = VIEW_CELLS;
    }
    const char *dot = strrchr(request->output, '.');
    if (dot != NULL && strchr(dot, '/') == NULL && !has_extension(request->output, ".png")) {
        return FAIL_CALL(error, "%s: render writes PNG, so end the name in .png", request->output);
    }
    return map_options_check(line, &request->map, true, error) &&
           (!request->texture || (refuse_option(line, "layers", reason, error) &&
                                  refuse_option(line, "scale", reason, error)));
}

/* A large picture is worth starting OpenCL for. */
static bool make_canvas(render_request *request, uint32_t width, uint32_t height, float density,
                        canvas *target, problem *error) {
    uint64_t pixels = (uint64_t)width * height;
    if (pixels > MAX_PIXELS) {
        return FAIL_CALL(error, "%ux%u is over %d pixels; give a smaller --size", width, height,
                         MAX_PIXELS);
    }
    *target = canvas_create((int)width, (int)height, density);
    return pixels < LARGE_JOB_POSITIONS || device_start(request->source.device, error);
}

static bool draw_texture(render_request *request, const map_style *style, canvas *target,
                         problem *error) {
    const amb_field *field = city_field(request->source.town);
    amb_raster raster;
    return raster_options_resolve(&request->map.raster, field, &raster, error) &&
           make_canvas(request, raster.width, raster.height, 1, target, error) &&
           field_picture_fill(field, style, &raster, target->pixels, target->pitch, error);
}

/* The composite's legend is tall, so the map is moved to its right and not covered by it. */
static void fit_beside_legend(const painter *pen, box room, map_region region, camera *view,
                              const map_content *map) {
    painter hidden = {canvas_clipped(&pen->target, (box){0}), pen->fonts};
    box legend = map_draw_keys(&hidden, room, map, LEGEND_WHOLE);
    float taken = box_right(legend) + MARGIN;
    if (legend.width > 0 && camera_box(view, region).x < taken) {
        camera beside = camera_fitted(region, view->width - taken, view->height);
        beside.center.x -= taken / 2 / beside.scale;
        *view = camera_make(beside.center, beside.scale, view->width, view->height);
    }
}

static bool draw_layers(const painter *pen, const city *town, const map_style *style,
                        const map_options *options, problem *error) {
    box bounds = canvas_bounds(&pen->target);
    box room = box_inset(bounds, MARGIN, MARGIN);
    map_region region = map_options_region(options, &city_scene(town)->field);
    camera view = camera_fitted(region, bounds.width, bounds.height);
    if (!(view.scale < 1e6f)) {
        return FAIL_CALL(error, "--region is too small to draw; give a wider one");
    }
    map_content map = {town, city_field(town), style, &view};
    if (style_is_composite(style) && !options->raster.has_region) {
        fit_beside_legend(pen, room, region, &view, &map);
    }
    if (!map_draw_ground(&pen->target, &map, 1, error)) {
        return false;
    }
    map_draw_lights(&pen->target, &map);
    map_draw_markers(pen, &map);
    if (map_draw_keys(pen, room, &map, LEGEND_WHOLE).width == 0 &&
        style_shows(style, LAYER_LEGEND)) {
        note(NOTE_WARNING, "the picture is too small for its legend");
    }
    return true;
}

static bool draw_map(render_request *request, const map_style *style, canvas *target,
                     problem *error) {
    const map_options *options = &request->map;
    const city *town = request->source.town;
    float density = options->density > 0 ? options->density : 1;
    bool sized = options->raster.size[0] != 0;
    if (!make_canvas(request,
                     sized ? options->raster.size[0] : (uint32_t)(DEFAULT_PICTURE_WIDTH * density),
                     sized ? options->raster.size[1] : (uint32_t)(DEFAULT_PICTURE_HEIGHT * density),
                     density, target, error)) {
        return false;
    }
    painter pen = {*target, fonts_open(density, error)};
    bool drawn = pen.fonts != NULL && draw_layers(&pen, town, style, options, error);
    fonts_close(pen.fonts);
    return drawn;
}

static bool render(const command_line *line, render_request *request, output_file *file,
                   problem *error) {
    const city *town = request->source.town;
    map_style style;
    style_init(&style, &city_scene(town)->field, city_field(town));
    canvas target = {0};
    bool done = map_options_apply(line, &request->map, city_field(town), &style, error) &&
                (request->texture ? draw_texture : draw_map)(request, &style, &target, error) &&
                canvas_write_png(&target, file, city_scene(town)->credit, error);
    canvas_free(&target);
    return done;
}

static bool render_command(int argc, char **argv, problem *error) {
    render_request request = {0};
    command_line line = {
        .name = "render",
        .usage = "SOURCE -o OUT.png [OPTIONS]",
        .summary = "Draws the viewer's map, with its legend and scale bar, and needs no display. "
                   "Without --channel it shows all channels as a land-use composite. The picture "
                   "is 1280x800 unless --size says otherwise, and holds all of --region with north "
                   "up. " SOURCE_HELP,
        .example = "ambience render demo -o city.png\n"
                   "ambience render demo -o forest.png --channel forest --mode near --size 800x800",
        .operand_name = "SOURCE",
        .min_operands = 1,
        .max_operands = 1,
        .groups = {{"Options", render_options, &request},
                   map_option_group(&request.map),
                   sampling_option_group(&request.map.sampling),
                   raster_option_group(&request.map.raster),
                   SOURCE_OPTION_GROUPS(&request.source)}};
    output_file file = {0};
    bool done = command_line_parse(&line, argc, argv, error) &&
                check_request(&line, &request, error) &&
                output_file_open(&file, request.output, error) &&
                loaded_source_open(&request.source, line.operands[0], first_table_flag(&line),
                                   request.output, error) &&
                render(&line, &request, &file, error);
    output_file_discard(&file);
    loaded_source_close(&request.source);
    return done;
}

int main(int argc, char **argv) {
    return run_program(render_command, argc, argv);
}
