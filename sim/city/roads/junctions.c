#include "city/roads/junctions.h"

amb_status junctions_start(controller *controllers, const scene *plan) {
    amb_status status = AMB_OK;
    for (size_t index = 0; status == AMB_OK && index < plan->junctions.count; index++) {
        const junction *site = &plan->junctions.items[index];
        controller *box = &controllers[index];
        for (uint32_t light = 0; light < site->light_count; light++) {
            box->lights[light] = (amb_light){.group_mask0 = site->lights[light].vehicle_groups,
                                             .group_mask1 = site->lights[light].pedestrian_groups};
        }
        status = amb_junction_init(&box->state, site->group_count, box->lights, site->light_count);
    }
    return status;
}

amb_status junctions_step(controller *controllers, const scene *plan) {
    amb_status status = AMB_OK;
    for (size_t index = 0; status == AMB_OK && index < plan->junctions.count; index++) {
        controller *box = &controllers[index];
        status = amb_junction_step(&box->state, box->waiting, box->lights,
                                   plan->junctions.items[index].light_count);
        box->waiting = 0;
    }
    return status;
}

void junctions_write(const controller *controllers, const scene *plan, amb_writer *writer) {
    for (size_t index = 0; index < plan->junctions.count; index++) {
        amb_junction_write(&controllers[index].state, writer);
        for (uint32_t light = 0; light < plan->junctions.items[index].light_count; light++) {
            amb_light_write(&controllers[index].lights[light], writer);
        }
    }
}

bool junctions_read(controller *controllers, const scene *plan, amb_reader *reader,
                    problem *error) {
    for (size_t index = 0; index < plan->junctions.count; index++) {
        const junction *site = &plan->junctions.items[index];
        controller *box = &controllers[index];
        if (!library_ok(amb_junction_read(reader, &box->state), error)) {
            return false;
        }
        bool matches = box->state.group_count == site->group_count;
        for (uint32_t light = 0; light < site->light_count; light++) {
            amb_light_read(reader, &box->lights[light]);
            matches = matches &&
                      box->lights[light].group_mask0 == site->lights[light].vehicle_groups &&
                      box->lights[light].group_mask1 == site->lights[light].pedestrian_groups;
        }
        if (!matches) {
            return FAIL(error, "junction %zu has other signal groups than the scene gives it",
                        index);
        }
    }
    return true;
}
