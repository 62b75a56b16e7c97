#include "city/emitter_cells.h"

static amb_status create_signal(size_t capacity, amb_signal **signal) {
    amb_signal_def def;
    amb_signal_def_init(&def, sizeof def);
    def.capacity = (uint32_t)capacity;
    return amb_signal_create(&def, signal);
}

static void place_emitter(placements *sources, const scene *plan, const amb_field *field,
                          size_t index) {
    const emitter *source = &plan->emitters.items[index];
    sources->cells.items[index] = amb_field_cell_at(field, source->x, source->z);
}

amb_status placements_init(placements *sources, const scene *plan, const amb_field *field) {
    ARRAY_RESERVE(sources->cells, plan->emitters.count);
    sources->cells.count = plan->emitters.count;
    for (size_t index = 0; index < plan->emitters.count; index++) {
        place_emitter(sources, plan, field, index);
    }
    return create_signal(plan->emitters.count, &sources->moved);
}

void placements_free(placements *sources) {
    ARRAY_FREE(sources->cells);
    amb_signal_destroy(sources->moved);
}

void placements_update(placements *sources, const scene *plan, const amb_field *field) {
    for (uint32_t index = 0; amb_signal_next(sources->moved, &index); index++) {
        place_emitter(sources, plan, field, index);
        amb_signal_clear(sources->moved, index);
    }
}

/* A signal never shrinks, so a copy of the present size is stored: an emitter that was added and
 * removed again leaves no trace. */
amb_status placements_write(const placements *sources, amb_writer *writer) {
    amb_signal *fitted = NULL;
    amb_status status = create_signal(sources->cells.count, &fitted);
    for (uint32_t index = 0; status == AMB_OK && amb_signal_next(sources->moved, &index); index++) {
        status = amb_signal_set(fitted, index);
    }
    status = status == AMB_OK ? amb_signal_write(fitted, writer) : status;
    amb_signal_destroy(fitted);
    return status;
}

bool placements_read(placements *sources, amb_reader *reader, problem *error) {
    amb_signal *stored = NULL;
    if (!library_ok(amb_signal_read(reader, NULL, &stored), error)) {
        return false;
    }
    amb_signal_destroy(sources->moved);
    sources->moved = stored;
    return amb_signal_capacity(stored) == sources->cells.count ||
           FAIL(error, "its signal does not match the emitters");
}
