#include "city/roads/junctions.h"

amb_status junctions_start(controller *controllers, const scene_def *scene) {
    amb_status status = AMB_OK;
    for (size_t index = 0; status == AMB_OK && index < scene->junctions.count; index++) {
        const junction *site = &scene->junctions.items[index];
        controller *control = &controllers[index];
        for (uint32_t light = 0; light < site->light_count; light++) {
            control->lights[light] =
                (amb_light){.group_mask0 = site->lights[light].vehicle_groups,
                            .group_mask1 = site->lights[light].pedestrian_groups};
        }
        status = amb_junction_init(&control->state, site->group_count, control->lights,
                                   site->light_count);
    }
    return status;
}

amb_status junctions_step(controller *controllers, const scene_def *scene) {
    amb_status status = AMB_OK;
    for (size_t index = 0; status == AMB_OK && index < scene->junctions.count; index++) {
        controller *control = &controllers[index];
        status = amb_junction_step(&control->state, control->waiting, control->lights,
                                   scene->junctions.items[index].light_count);
        control->waiting = 0;
    }
    return status;
}

bool junctions_transfer(transfer *io, controller *controllers, const scene_def *scene,
                        problem *error) {
    for (size_t index = 0; index < scene->junctions.count; index++) {
        const junction *site = &scene->junctions.items[index];
        controller *control = &controllers[index];
        if (!library_ok(io->reader != NULL ? amb_junction_read(io->reader, &control->state)
                                           : amb_junction_write(&control->state, io->writer),
                        error)) {
            return false;
        }
        bool matches = control->state.group_count == site->group_count;
        for (uint32_t light = 0; light < site->light_count; light++) {
            amb_light *lamps = &control->lights[light];
            (void)(io->reader != NULL ? amb_light_read(io->reader, lamps)
                                      : amb_light_write(lamps, io->writer));
            matches = matches && lamps->group_mask0 == site->lights[light].vehicle_groups &&
                      lamps->group_mask1 == site->lights[light].pedestrian_groups;
        }
        if (!matches) {
            return FAIL(error, "junction %zu has other signal groups than the scene gives it",
                        index);
        }
    }
    return true;
}
