/* A field as bytes. docs/saves.md has the layout. */
#include "field/field.h"

#include "base/error.h"
#include "kernels/sweep.h"

#include <math.h>
#include <string.h>

enum { LAYOUT_VERSION = 1, ACCUMULATOR_BYTES = sizeof(int64_t) + sizeof(int32_t) };

static void write_settings(const ambi_settings *settings, amb_writer *writer) {
    amb_write_u32(writer, LAYOUT_VERSION);
    amb_write_u32(writer, (uint32_t)settings->grid.side);
    amb_write_f32(writer, settings->map_size);
    amb_write_f32(writer, settings->center_x);
    amb_write_f32(writer, settings->center_z);
    amb_write_u32(writer, settings->sweeps_per_day);
    amb_write_u32(writer, (uint32_t)settings->grid.channels);
    for (int channel = 0; channel < settings->grid.channels; channel++) {
        const size_t length = strlen(settings->names[channel]);
        amb_write_u8(writer, (uint8_t)length);
        amb_write_bytes(writer, settings->names[channel], length);
    }
}

/* Straight after a sweep they are all zero, and are then left out. */
static void write_accumulators(const amb_field *field, amb_writer *writer) {
    const ambi_accumulators *sums = &field->accumulators;
    bool has_any = false;
    for (size_t i = 0; i < field->settings.value_count && !has_any; i++) {
        has_any = sums->totals[i] != 0 || sums->carries[i] != 0;
    }
    amb_write_u8(writer, has_any);
    for (size_t i = 0; has_any && i < field->settings.value_count; i++) {
        amb_write_u64(writer, (uint64_t)sums->totals[i]);
        amb_write_u32(writer, (uint32_t)sums->carries[i]);
    }
}

amb_status amb_field_write(const amb_field *field, amb_writer *writer) {
    AMBI_REQUIRE(field);
    AMBI_REQUIRE(writer);
    const ambi_grid *grid = &field->settings.grid;
    amb_field *inner = ambi_field_inner(field);
    ambi_mutex_lock(&inner->publishing);
    ambi_mutex_lock(&inner->accumulators.lock);
    write_settings(&field->settings, writer);
    amb_write_u64(writer, field->frame);
    amb_write_u64(writer, field->accumulators.skipped);
    const ambi_snapshot *snapshot = field->snapshots.current;
    for (size_t channel = 0; channel < (size_t)grid->channels; channel++) {
        for (int row = 0; row < grid->side; row++) {
            for (int column = 0; column < grid->side; column++) {
                amb_write_f32(writer, snapshot->planes[plane_index(grid, channel, column, row)]);
            }
        }
    }
    write_accumulators(field, writer);
    ambi_mutex_unlock(&inner->accumulators.lock);
    ambi_mutex_unlock(&inner->publishing);
    return amb_writer_check(writer);
}

typedef struct stored_settings {
    amb_field_def def;
    const char *pointers[AMB_MAX_CHANNELS];
    char names[AMB_MAX_CHANNELS][AMB_MAX_CHANNEL_NAME + 1];
} stored_settings;

static amb_status read_names(amb_reader *reader, stored_settings *stored) {
    for (uint32_t channel = 0; channel < stored->def.channel_count && channel < AMB_MAX_CHANNELS;
         channel++) {
        const uint8_t length = amb_read_u8(reader);
        amb_read_bytes(reader, stored->names[channel], length <= AMB_MAX_CHANNEL_NAME ? length : 0);
        AMBI_TRY(reader->status);
        if (strlen(stored->names[channel]) != length) {
            return AMBI_FAIL(AMB_BAD_DATA, "the stored name of channel %u is damaged", channel);
        }
        stored->pointers[channel] = stored->names[channel];
    }
    stored->def.channel_names = stored->pointers;
    return AMB_OK;
}

static amb_status read_settings(amb_reader *reader, stored_settings *stored) {
    const uint32_t version = amb_read_u32(reader);
    AMBI_TRY(reader->status);
    if (version != LAYOUT_VERSION) {
        return version == 0
                   ? AMBI_FAIL(AMB_BAD_DATA, "there is no field layout 0")
                   : AMBI_FAIL(AMB_NEWER_VERSION,
                               "field layout %u is newer than this release reads (up to %d)",
                               version, LAYOUT_VERSION);
    }
    amb_field_def *def = &stored->def;
    amb_field_def_init(def, sizeof *def);
    def->cells_per_side = amb_read_u32(reader);
    def->map_size = amb_read_f32(reader);
    def->center_x = amb_read_f32(reader);
    def->center_z = amb_read_f32(reader);
    def->sweeps_per_day = amb_read_u32(reader);
    def->channel_count = amb_read_u32(reader);
    AMBI_TRY(reader->status);
    AMBI_TRY(read_names(reader, stored));
    if (amb_field_def_check(def) != AMB_OK) {
        return AMB_BAD_DATA;
    }
    const uint64_t values =
        (uint64_t)def->cells_per_side * def->cells_per_side * def->channel_count;
    return amb_reader_expect(reader, values, sizeof(float));
}

static amb_status read_values(amb_reader *reader, amb_field *field) {
    const ambi_grid *grid = &field->settings.grid;
    ambi_snapshot *next = ambi_snapshot_next(&field->snapshots);
    for (size_t channel = 0; channel < (size_t)grid->channels; channel++) {
        for (int cell = 0; cell < grid->side * grid->side; cell++) {
            const float value = amb_read_f32(reader);
            if (!(fabsf(value) <= AMB_MAX_VALUE)) {
                return AMBI_FAIL(AMB_BAD_DATA, "the stored value of '%s' in cell %d is %g",
                                 field->settings.names[channel], cell, value);
            }
            ambi_snapshot_set(next, grid, channel, cell % grid->side, cell / grid->side, value);
        }
    }
    ambi_snapshot_publish(&field->snapshots, next);
    return reader->status;
}

static amb_status read_accumulators(amb_reader *reader, amb_field *field) {
    const uint8_t has_any = amb_read_u8(reader);
    if (has_any > 1) {
        return AMBI_FAIL(AMB_BAD_DATA, "the stored field's accumulator flag is %u", has_any);
    }
    const size_t count = has_any ? field->settings.value_count : 0;
    AMBI_TRY(amb_reader_expect(reader, count, ACCUMULATOR_BYTES));
    ambi_accumulators *sums = &field->accumulators;
    for (size_t i = 0; i < count; i++) {
        sums->totals[i] = (int64_t)amb_read_u64(reader);
        sums->carries[i] = (int32_t)amb_read_u32(reader);
        sums->bound =
            fmax(sums->bound, fabsf(accumulated_value(sums->totals[i], sums->carries[i])));
    }
    return AMB_OK;
}

static amb_status read_field(amb_reader *reader, amb_device *device, const amb_allocator *allocator,
                             amb_field **made) {
    stored_settings stored = {0};
    AMBI_TRY(read_settings(reader, &stored));
    stored.def.allocator = allocator;
    AMBI_TRY(amb_field_create(device, &stored.def, made));
    (*made)->frame = amb_read_u64(reader);
    (*made)->accumulators.skipped = amb_read_u64(reader);
    AMBI_TRY(read_values(reader, *made));
    return read_accumulators(reader, *made);
}

amb_status amb_field_read(amb_reader *reader, amb_device *device, const amb_allocator *allocator,
                          amb_field **field) {
    AMBI_REQUIRE(reader);
    AMBI_REQUIRE(field);
    amb_field *made = NULL;
    reader->status = read_field(reader, device, allocator, &made);
    if (reader->status != AMB_OK) {
        amb_field_destroy(made);
        return reader->status;
    }
    *field = made;
    return AMB_OK;
}
