/* A junction: when its phase changes, which group goes next, and its record. */
#include "base/error.h"
#include "lights/lamps.h"

#include <stdbool.h>
#include <stddef.h>

enum { PHASE_COUNT = 4, CONTESTED_STEPS = 6 };

/* The length of each phase. For the ongoing phase it is the minimum. */
static const uint8_t phase_steps[PHASE_COUNT] = {1, 2, 2, 1};

const char *amb_phase_name(amb_phase phase) {
    static const char *const names[PHASE_COUNT] = {"beginning", "ongoing", "ending", "changing"};
    return phase < PHASE_COUNT ? names[phase] : NULL;
}

static bool is_reachable(const amb_junction *junction) {
    if (junction->group_count > AMB_MAX_JUNCTION_GROUPS || junction->phase >= PHASE_COUNT ||
        junction->current_group > junction->group_count ||
        junction->next_group > junction->group_count ||
        junction->next_group == junction->current_group) {
        return false;
    }
    if (junction->phase == AMB_PHASE_ONGOING) {
        return junction->next_group == 0;
    }
    const bool is_first = junction->phase == AMB_PHASE_BEGINNING && junction->next_group == 1;
    return junction->next_group != 0 && (junction->current_group != 0 || is_first) &&
           junction->steps < phase_steps[junction->phase];
}

static amb_status check_junction(const amb_junction *junction, amb_status failure) {
    if (!is_reachable(junction)) {
        return AMBI_FAIL(failure,
                         "no junction of %u groups is at step %u of phase %u, from group %u to %u",
                         junction->group_count, junction->steps, junction->phase,
                         junction->current_group, junction->next_group);
    }
    return AMB_OK;
}

amb_status amb_junction_init(amb_junction *junction, uint32_t group_count, amb_light *lights,
                             uint32_t light_count) {
    AMBI_REQUIRE(junction);
    AMBI_REQUIRE_ITEMS(lights, light_count);
    if (group_count < 1 || group_count > AMB_MAX_JUNCTION_GROUPS) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "a junction has 1 to %d signal groups, not %u",
                         AMB_MAX_JUNCTION_GROUPS, group_count);
    }
    for (uint32_t i = 0; i < light_count; i++) {
        if ((lights[i].group_mask0 | lights[i].group_mask1) >> group_count != 0) {
            return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                             "light %u is in a group beyond the junction's %u", i, group_count);
        }
    }
    for (uint32_t i = 0; i < light_count; i++) {
        lights[i].state &= 0xFF00;
    }
    *junction = (amb_junction){
        .group_count = (uint8_t)group_count, .phase = AMB_PHASE_BEGINNING, .next_group = 1};
    ambi_set_lamps(junction, lights, light_count);
    return AMB_OK;
}

static uint32_t pedestrian_only_groups(const amb_light *lights, uint32_t light_count) {
    uint32_t with_vehicles = 0;
    uint32_t with_pedestrians = 0;
    for (uint32_t i = 0; i < light_count; i++) {
        with_vehicles |= lights[i].group_mask0;
        with_pedestrians |= lights[i].group_mask1;
    }
    return with_pedestrians & ~with_vehicles;
}

/* The next group to get green, or 0 if the current one keeps it. */
static uint8_t choose_next(const amb_junction *junction, uint32_t waiting) {
    assert(junction->phase == AMB_PHASE_ONGOING && junction->current_group != 0);
    if ((waiting & ambi_group_bit(junction->current_group)) && junction->steps < CONTESTED_STEPS) {
        return 0;
    }
    uint8_t group = junction->current_group;
    for (uint32_t i = 1; i < junction->group_count; i++) {
        group = group < junction->group_count ? (uint8_t)(group + 1) : 1;
        if (waiting & ambi_group_bit(group)) {
            return group;
        }
    }
    return 0;
}

amb_status amb_junction_step(amb_junction *junction, uint32_t waiting_mask, amb_light *lights,
                             uint32_t light_count) {
    AMBI_REQUIRE(junction);
    AMBI_REQUIRE_ITEMS(lights, light_count);
    AMBI_TRY(check_junction(junction, AMB_INVALID_ARGUMENT));
    if (junction->steps < UINT8_MAX) {
        junction->steps++;
    }
    if (junction->steps < phase_steps[junction->phase]) {
        return AMB_OK;
    }
    if (junction->phase == AMB_PHASE_BEGINNING) {
        junction->current_group = junction->next_group;
        junction->next_group = 0;
    } else if (junction->phase == AMB_PHASE_ONGOING) {
        junction->next_group =
            choose_next(junction, waiting_mask | pedestrian_only_groups(lights, light_count));
        if (junction->next_group == 0) {
            return AMB_OK;
        }
    }
    junction->phase = (amb_phase)((junction->phase + 1) % PHASE_COUNT);
    junction->steps = 0;
    ambi_set_lamps(junction, lights, light_count);
    return AMB_OK;
}

amb_status amb_junction_write(const amb_junction *junction, amb_writer *writer) {
    AMBI_REQUIRE(junction);
    AMBI_TRY(check_junction(junction, AMB_INVALID_ARGUMENT));
    amb_write_u8(writer, junction->group_count);
    amb_write_u8(writer, junction->phase);
    amb_write_u8(writer, junction->steps);
    amb_write_u8(writer, junction->current_group);
    amb_write_u8(writer, junction->next_group);
    return amb_writer_check(writer);
}

amb_status amb_junction_read(amb_reader *reader, amb_junction *junction) {
    AMBI_REQUIRE(reader);
    AMBI_REQUIRE(junction);
    amb_junction stored;
    stored.group_count = amb_read_u8(reader);
    stored.phase = amb_read_u8(reader);
    stored.steps = amb_read_u8(reader);
    stored.current_group = amb_read_u8(reader);
    stored.next_group = amb_read_u8(reader);
    AMBI_TRY(reader->status);
    reader->status = check_junction(&stored, AMB_BAD_DATA);
    AMBI_TRY(reader->status);
    *junction = stored;
    return AMB_OK;
}
