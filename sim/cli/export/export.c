#include "cli/export/export.h"

#include "base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

static bool read_range(const option *self, const char *text, void *value, problem *error) {
    double ends[2];
    if (!option_read_numbers(self, text, ends, 2, error)) {
        return false;
    }
    float *range = value;
    range[0] = (float)fmax(-FLT_MAX, fmin(ends[0], FLT_MAX));
    range[1] = (float)fmax(-FLT_MAX, fmin(ends[1], FLT_MAX));
    return range[0] < range[1] || FAIL_CALL(error, "'%s' is empty; LOW must be below HIGH", text);
}

static const option export_options[] = {
    {"output", "OUT", "the file to write, or - with --format", TEXT_OPTION(export_job, output),
     .letter = 'o', .required = true},
    {"format", "npy|csv|png|tif", "the format (that of OUT's extension; csv for -)",
     CHOICE_OPTION(export_job, format)},
    {"mode", "far|near|blend|cells", "what a pixel holds: a sample, or its cell's value (cells)",
     CHOICE_OPTION(export_job, mode)},
    {"range", "LOW,HIGH", "the values of black and white in a PNG (0 and the greatest)",
     CUSTOM_OPTION(export_job, range, read_range)},
    {0}};

static bool choose_format(export_job *job, problem *error) {
    static const struct {
        const char *extension;
        export_format format;
    } known[] = {{".npy", EXPORT_NPY},
                 {".csv", EXPORT_CSV},
                 {".png", EXPORT_PNG},
                 {".tif", EXPORT_TIF},
                 {".tiff", EXPORT_TIF}};
    job->format = EXPORT_CSV;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (has_extension(job->output, known[i].extension)) {
            job->format = known[i].format;
            return true;
        }
    }
    return strcmp(job->output, "-") == 0 ||
           FAIL_CALL(error, "%s: end the name in .npy, .csv, .png or .tif, or give --format",
                     job->output);
}

bool export_parse(export_job *job, int argc, char **argv, problem *error) {
    job->mode = AMB_MODE_CELLS;
    command_line line = {
        .name = "export",
        .usage = "SOURCE -o OUT.npy|.csv|.png|.tif [OPTIONS]",
        .summary =
            "Writes the field's cells, or samples on a regular raster, for every channel or for "
            "one. By default the raster is the whole map, with a pixel for each cell. " SOURCE_HELP
            "\n\n.npy is float32 of shape (channels, rows, columns), or (rows, columns) with "
            "--channel; row 0 is the south one, as in the library. .csv has a row for each pixel, "
            "in "
            "the same order. .png is one channel in 16-bit grey, north up, with its scale in text "
            "chunks. .tif is a GeoTIFF of an imported city, with a named band for each channel.",
        .example =
            "ambience export demo -o field.npy\n"
            "ambience export demo -o forest.png --channel forest --mode far --size 1024x1024",
        .operand_name = "SOURCE",
        .min_operands = 1,
        .max_operands = 1,
        .groups = {{"Options", export_options, job},
                   sampling_option_group(&job->sampling),
                   raster_option_group(&job->region),
                   SOURCE_OPTION_GROUPS(&job->source)}};
    if (!command_line_parse(&line, argc, argv, error)) {
        return false;
    }
    job->source_name = line.operands[0];
    job->lone_table_flag = first_table_flag(&line);
    job->has_range = option_given(&line, "range");
    return (option_given(&line, "format") || choose_format(job, error)) &&
           sampling_options_check(&line, job->mode, error) &&
           (job->mode != AMB_MODE_CELLS ||
            refuse_option(&line, "height", "to --mode cells", error)) &&
           (job->format == EXPORT_PNG ||
            refuse_option(&line, "range", "to anything but a PNG", error));
}

static bool check_bands(const export_job *job, problem *error) {
    if (job->format == EXPORT_PNG && job->band_count > 1) {
        return FAIL_CALL(error, "a PNG holds one channel; give --channel NAME");
    }
    const size_t bands_held = job->format == EXPORT_CSV ? job->band_count : 1;
    return export_pixel_count(job) * bands_held <= MAX_EXPORT_VALUES ||
           FAIL_CALL(error,
                     "%ux%u pixels%s are more than the limit of %d values; give a smaller "
                     "--size, or export it in parts with --region",
                     job->raster.width, job->raster.height,
                     bands_held > 1 ? " of every channel" : "", MAX_EXPORT_VALUES);
}

bool export_load(export_job *job, problem *error) {
    if (!loaded_source_open(&job->source, job->source_name, job->lone_table_flag, job->output,
                            error)) {
        return false;
    }
    const amb_field *field = city_field(job->source.town);
    job->band_count =
        job->sampling.channel != NULL ? 1 : city_scene(job->source.town)->field.channel_count;
    /* Blend is far for each channel, and bands are made one at a time. */
    const amb_mode mode = job->mode == AMB_MODE_BLEND ? AMB_MODE_FAR : job->mode;
    if (!sampling_options_resolve(&job->sampling, mode, field, &job->options, error) ||
        !raster_options_resolve(&job->region, field, &job->raster, error) ||
        !check_bands(job, error)) {
        return false;
    }
    const bool needs_opencl =
        export_pixel_count(job) >= LARGE_JOB_POSITIONS || loaded_source_uses_opencl(&job->source);
    return !needs_opencl || device_start(job->source.device, error);
}

void export_close(export_job *job) {
    loaded_source_close(&job->source);
}

const char *export_band_name(const export_job *job, uint32_t band) {
    return amb_field_channel_name(city_field(job->source.town), job->options.channel + band);
}

bool export_band(const export_job *job, uint32_t band, float *values, problem *error) {
    amb_sample_options options = job->options;
    options.channel += band;
    return library_ok(
        amb_field_sample_raster(city_field(job->source.town), &options, &job->raster, values),
        error);
}
