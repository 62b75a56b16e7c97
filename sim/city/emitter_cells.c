#include "city/emitter_cells.h"

static amb_status create_signal(size_t capacity, amb_signal **signal) {
    amb_signal_def def;
    amb_signal_def_init(&def, sizeof def);
    def.capacity = (uint32_t)capacity;
    return amb_signal_create(&def, signal);
}

static void place_emitter(emitter_cells *placed, const scene_def *scene, const amb_field *field,
                          size_t index) {
    const emitter *source = &scene->emitters.items[index];
    placed->cells.items[index] = amb_field_cell_at(field, source->x, source->z);
}

amb_status emitter_cells_init(emitter_cells *placed, const scene_def *scene,
                              const amb_field *field) {
    ARRAY_RESERVE(placed->cells, scene->emitters.count);
    placed->cells.count = scene->emitters.count;
    for (size_t index = 0; index < scene->emitters.count; index++) {
        place_emitter(placed, scene, field, index);
    }
    return create_signal(scene->emitters.count, &placed->moved);
}

void emitter_cells_free(emitter_cells *placed) {
    ARRAY_FREE(placed->cells);
    amb_signal_destroy(placed->moved);
}

void emitter_cells_update(emitter_cells *placed, const scene_def *scene, const amb_field *field) {
    for (uint32_t index = 0; amb_signal_next(placed->moved, &index); index++) {
        place_emitter(placed, scene, field, index);
        amb_signal_clear(placed->moved, index);
    }
}

/* A signal never shrinks, so this stores a copy of the right size. Adding an emitter and removing
 * it again then leaves the save unchanged. */
static amb_status write_signal(const emitter_cells *placed, amb_writer *writer) {
    amb_signal *fitted = NULL;
    amb_status status = create_signal(placed->cells.count, &fitted);
    for (uint32_t index = 0; status == AMB_OK && amb_signal_next(placed->moved, &index); index++) {
        status = amb_signal_set(fitted, index);
    }
    status = status == AMB_OK ? amb_signal_write(fitted, writer) : status;
    amb_signal_destroy(fitted);
    return status;
}

bool emitter_cells_transfer(transfer *io, emitter_cells *placed, problem *error) {
    if (io->writer != NULL) {
        return library_ok(write_signal(placed, io->writer), error);
    }
    amb_signal *stored = NULL;
    if (!library_ok(amb_signal_read(io->reader, NULL, &stored), error)) {
        return false;
    }
    amb_signal_destroy(placed->moved);
    placed->moved = stored;
    return amb_signal_capacity(stored) == placed->cells.count ||
           FAIL(error, "its signal does not match the emitters");
}
