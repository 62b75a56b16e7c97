#include "audio/listener_setup.h"
#include "base/input_file.h"
#include "base/output_places.h"
#include "base/text.h"
#include "cli/flags/loaded_source.h"
#include "cli/flags/program.h"
#include "programs/flags/sound_options.h"
#include "programs/listen/path_render.h"
#include "programs/listen/wav.h"
#include "scene/projection.h"

#include <string.h>

/* A path of more than a week has its times in some other unit. */
static const double most_seconds = 7 * 24 * 3600;

typedef struct listen_request {
    const char *source_name;
    const char *path;
    const char *audio;
    const char *gains;
    const char *saved_settings;
    sound_options sound;
    loaded_source source;
} listen_request;

static const option listen_options[] = {
    {"path", "FILE",
     "a table with time in seconds, x, z, and optionally y and heading in degrees clockwise from "
     "north; - is standard input",
     TEXT_OPTION(listen_request, path), .required = true},
    {"output", "OUT.wav", "write the sound, as 48 kHz 16-bit stereo; - is standard output",
     TEXT_OPTION(listen_request, audio), .letter = 'o'},
    {"gains", "OUT.csv", "write each channel's far and near gain, at 100 rows a second",
     TEXT_OPTION(listen_request, gains)},
    {"save-listener", "OUT.conf", "write the listener's settings, with the calibrated scales",
     TEXT_OPTION(listen_request, saved_settings)},
    {0}};

static bool is_standard_input(const char *path) {
    return path != NULL && strcmp(path, "-") == 0;
}

static bool check_request(const listen_request *request, const command_line *line, problem *error) {
    if (request->audio == NULL && request->gains == NULL && request->saved_settings == NULL) {
        return FAIL_CALL(error, "say what to write: -o OUT.wav, --gains OUT.csv, or both");
    }
    if (is_standard_input(request->source_name) + is_standard_input(request->path) +
            is_standard_input(request->sound.settings_path) >
        1) {
        return FAIL_CALL(error, "only one of SOURCE, --path and --listener can be standard input");
    }
    if (request->audio == NULL) {
        const char *reason = "without -o, since it changes only the sound";
        return refuse_option(line, "loops", reason, error) &&
               refuse_option(line, "volume", reason, error) &&
               refuse_option(line, "sound-seed", reason, error);
    }
    static const char *const other_formats[] = {".csv", ".flac", ".mp3", ".ogg", ".opus"};
    for (size_t index = 0; index < COUNT_OF(other_formats); index++) {
        if (has_extension(request->audio, other_formats[index])) {
            return FAIL_CALL(error, "%s: -o writes WAV, so name it .wav; --gains writes the table",
                             request->audio);
        }
    }
    return true;
}

static bool parse_request(listen_request *request, int argc, char **argv, problem *error) {
    command_line line = {
        .name = "listen",
        .usage = "SOURCE --path FILE [-o OUT.wav] [--gains OUT.csv] [OPTIONS]",
        .summary = "Moves a listener along a path, through the field as the source stands, and "
                   "records what it hears. The same inputs give the same bytes. " SOURCE_HELP,
        .example = "ambience listen demo --path assets/flythrough.csv -o flythrough.wav\n"
                   "ambience listen city.json --path walk.csv --listener tuned.conf --gains -",
        .operand_name = "SOURCE",
        .min_operands = 1,
        .max_operands = 1,
        .groups = {{"Options", listen_options, request},
                   sound_option_group(&request->sound),
                   SOURCE_OPTION_GROUPS(&request->source)}};
    if (!command_line_parse(&line, argc, argv, error)) {
        return false;
    }
    request->source_name = line.operands[0];
    return check_request(request, &line, error);
}

static bool open_output(const listen_request *request, const char *path, output_file *file,
                        problem *error) {
    return path == NULL || (check_not_same_file(path, request->path, error) &&
                            loaded_source_check_output(&request->source, path, error) &&
                            output_file_open(file, path, error));
}

static bool open_outputs(const listen_request *request, path_render *render, output_file *settings,
                         problem *error) {
    if (!check_not_same_file(request->audio, request->sound.settings_path, error) ||
        !check_not_same_file(request->gains, request->sound.settings_path, error) ||
        !open_output(request, request->audio, &render->audio, error) ||
        !open_output(request, request->gains, &render->gains, error) ||
        !open_output(request, request->saved_settings, settings, error)) {
        return false;
    }
    if (same_destination(&render->audio, &render->gains) ||
        same_destination(&render->audio, settings) || same_destination(&render->gains, settings)) {
        return FAIL_CALL(error, "two of the outputs lead to the same place; give each its own");
    }
    return render->audio.stream == NULL || check_not_terminal(&render->audio, error);
}

static bool read_path(const listen_request *request, path_render *render, problem *error) {
    projector plane;
    const scene *level = city_scene(request->source.town);
    if (!listener_path_read(request->path, &request->source.tables,
                            projection_for_tables(&level->projection, &plane), &render->path,
                            error)) {
        return false;
    }
    if (render->path.count < 2) {
        return FAIL(error, "%s: one row takes no time; to stand still, repeat it with a later time",
                    input_name(request->path));
    }
    const double limit =
        request->audio != NULL ? (double)WAV_MOST_FRAMES / SOUND_RATE : most_seconds;
    if (path_render_seconds(render) > limit) {
        return FAIL(error,
                    "%s: the path lasts %g s, and %s at most %.0f s; give times in seconds, "
                    "or split it",
                    input_name(request->path), path_render_seconds(render),
                    request->audio != NULL ? "a WAV file holds" : "--gains writes", limit);
    }
    return true;
}

static bool set_up(const listen_request *request, path_render *render, problem *error) {
    render->field = city_field(request->source.town);
    render->volume = request->sound.volume;
    render->listener = listener_set_up(render->field, city_scene(request->source.town),
                                       request->sound.settings_path, error);
    if (render->listener == NULL || request->audio == NULL) {
        return render->listener != NULL;
    }
    render->mix =
        mixer_create(render->field, request->sound.loop_folder, request->sound.seed, error);
    return render->mix != NULL;
}

/* Every file is written out before any replaces an older one. */
static bool finish_outputs(path_render *render, output_file *settings, problem *error) {
    if (settings->stream != NULL) {
        char *text = listener_settings_text(render->listener);
        (void)fputs(text, settings->stream);
        free(text);
    }
    output_file *const files[] = {&render->audio, &render->gains, settings};
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        if (files[index]->stream != NULL && fflush(files[index]->stream) != 0) {
            return output_file_commit(files[index], OUTPUT_CACHED, error); /* fails, and says why */
        }
    }
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        if (files[index]->stream != NULL &&
            !output_file_commit(files[index], OUTPUT_CACHED, error)) {
            return false;
        }
    }
    return true;
}

static bool listen_command(int argc, char **argv, problem *error) {
    listen_request request = {0};
    path_render render = {0};
    output_file settings = {0};
    const bool done = parse_request(&request, argc, argv, error) &&
                      loaded_source_open(&request.source, request.source_name, NULL, NULL, error) &&
                      read_path(&request, &render, error) &&
                      open_outputs(&request, &render, &settings, error) &&
                      set_up(&request, &render, error) && path_render_run(&render, error) &&
                      finish_outputs(&render, &settings, error);
    output_file_discard(&render.audio);
    output_file_discard(&render.gains);
    output_file_discard(&settings);
    mixer_destroy(render.mix);
    amb_listener_destroy(render.listener);
    ARRAY_FREE(render.path);
    loaded_source_close(&request.source);
    return done;
}

int main(int argc, char **argv) {
    return run_program(listen_command, argc, argv);
}
