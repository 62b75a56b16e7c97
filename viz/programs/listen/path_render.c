#include "programs/listen/path_render.h"

#include "base/progress.h"
#include "formats/table/csv_write.h"
#include "programs/listen/wav.h"

#include <assert.h>
#include <math.h>
#include <string.h>

double path_render_seconds(const path_render *render) {
    return render->path.items[render->path.count - 1].time - render->path.items[0].time;
}

static float between(float from, float to, double share) {
    return (float)(from + ((double)to - from) * share);
}

/* Straight from point to point, turning the shorter way. `leg` only moves forwards. */
static path_point point_at(const listener_path *path, double time, size_t *leg) {
    while (*leg + 2 < path->count && path->items[*leg + 1].time <= time) {
        ++*leg;
    }
    const path_point from = path->items[*leg];
    const path_point to = path->items[*leg + 1];
    const double share = fmin((time - from.time) / (to.time - from.time), 1);
    const double turn = remainder((double)to.heading - from.heading, 360);
    return (path_point){.time = time,
                        .x = between(from.x, to.x, share),
                        .y = between(from.y, to.y, share),
                        .z = between(from.z, to.z, share),
                        .heading = (float)(fmod(from.heading, 360) + turn * share)};
}

static bool end_row(path_render *render, csv_text *row, problem *error) {
    csv_end_row(row);
    const size_t length = row->count;
    row->count = 0;
    return output_file_write(&render->gains, row->items, length, error);
}

static bool write_names(path_render *render, uint32_t channel_count, csv_text *row,
                        problem *error) {
    csv_add_text(row, "time");
    for (uint32_t column = 0; column < 2 * channel_count; column++) {
        char *name = format_text("%s_%s", amb_field_channel_name(render->field, column / 2),
                                 column % 2 == 0 ? "far" : "near");
        csv_add_text(row, name);
        free(name);
    }
    return end_row(render, row, error);
}

static bool write_gains(path_render *render, double time, const amb_gains *gains,
                        uint32_t channel_count, csv_text *row, problem *error) {
    /* To the microsecond, less the zeros after the second decimal. */
    char text[512];
    size_t length = (size_t)snprintf(text, sizeof text, "%.6f", fabs(time) < 5e-7 ? 0 : time);
    for (int spare = 4; spare > 0 && text[length - 1] == '0'; spare--) {
        length--;
    }
    text[length++] = ',';
    csv_add_written(row, text, length);
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        csv_add_floats(row, (const float[]){gains[channel].far_gain, gains[channel].near_gain}, 2);
    }
    return end_row(render, row, error);
}

static bool write_block(path_render *render, const amb_gains *gains, float heading,
                        uint64_t frames_left, problem *error) {
    float samples[2 * BLOCK_FRAMES];
    (void)mixer_render(render->mix, gains,
                       &(mix_controls){.heading = heading, .volume = render->volume}, samples);
    const size_t frames = frames_left < BLOCK_FRAMES ? frames_left : BLOCK_FRAMES;
    /* The file fades over its last block's length, so that it does not end in a click. */
    for (size_t frame = 0; frames_left < 2 * BLOCK_FRAMES && frame < frames; frame++) {
        const float fade = fminf((float)(frames_left - frame) / BLOCK_FRAMES, 1);
        samples[2 * frame] *= fade;
        samples[2 * frame + 1] *= fade;
    }
    return wav_write_frames(&render->audio, samples, frames, error);
}

bool path_render_run(path_render *render, problem *error) {
    assert(render->path.count >= 2);
    amb_field_info info;
    (void)amb_field_get_info(render->field, &info, sizeof info);
    const bool has_audio = render->audio.stream != NULL;
    const bool has_gains = render->gains.stream != NULL;
    const uint64_t frames = (uint64_t)llround(path_render_seconds(render) * SOUND_RATE);
    csv_text row = {0};
    bool done = (!has_audio || wav_write_header(&render->audio, (uint32_t)frames, error)) &&
                (!has_gains || write_names(render, info.channel_count, &row, error));
    progress meter = progress_begin("listening", "seconds");
    size_t leg = 0;
    float loudest = 0;
    for (uint64_t block = 0; done && block * BLOCK_FRAMES <= frames; block++) {
        const double time = render->path.items[0].time + (double)block / BLOCKS_PER_SECOND;
        const path_point here = point_at(&render->path, time, &leg);
        const float seconds = block == 0 ? INFINITY : BLOCK_SECONDS;
        amb_gains gains[AMB_MAX_CHANNELS];
        done = library_ok(amb_listener_update(render->listener,
                                              (const float[]){here.x, here.y, here.z}, seconds,
                                              gains, info.channel_count),
                          error) &&
               (!has_gains || write_gains(render, time, gains, info.channel_count, &row, error)) &&
               (!has_audio ||
                write_block(render, gains, here.heading, frames - block * BLOCK_FRAMES, error));
        for (uint32_t channel = 0; done && channel < info.channel_count; channel++) {
            loudest = fmaxf(loudest, fmaxf(gains[channel].far_gain, gains[channel].near_gain));
        }
        progress_update(&meter, block / BLOCKS_PER_SECOND,
                        (double)(block * BLOCK_FRAMES) / (double)(frames + 1));
    }
    progress_clear();
    if (done && loudest == 0) {
        note(NOTE_WARNING,
             "nothing is heard along the path; the map runs from x %g, z %g to x %g, z %g",
             info.west, info.south, info.west + info.map_size, info.south + info.map_size);
    }
    ARRAY_FREE(row);
    return done;
}
