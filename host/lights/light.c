/* One light: its lamps in each phase, and its record. */
#include "base/error.h"
#include "lights/lamps.h"

#include <stdbool.h>
#include <stddef.h>

/* How vehicle and pedestrian heads differ. */
typedef struct head_kind {
    uint32_t about_to_go;
    uint32_t about_to_stop;
} head_kind;

static const head_kind vehicle = {AMB_LAMP_RED | AMB_LAMP_YELLOW, AMB_LAMP_YELLOW};
static const head_kind pedestrian = {AMB_LAMP_GREEN, AMB_LAMP_GREEN | AMB_LAMP_FLASHING};

static uint32_t head_lamps(const amb_junction *junction, head_kind kind, uint32_t mask,
                           uint32_t before) {
    if (mask == 0) {
        return 0;
    }
    const bool was_green = before == AMB_LAMP_GREEN;
    const bool is_next = (mask & ambi_group_bit(junction->next_group)) != 0;
    if (was_green && is_next) {
        return AMB_LAMP_GREEN;
    }
    switch (junction->phase) {
    case AMB_PHASE_BEGINNING:
        return is_next ? kind.about_to_go : AMB_LAMP_RED;
    case AMB_PHASE_ONGOING:
        return mask & ambi_group_bit(junction->current_group) ? AMB_LAMP_GREEN : AMB_LAMP_RED;
    case AMB_PHASE_ENDING:
        return was_green ? kind.about_to_stop : AMB_LAMP_RED;
    default:
        return AMB_LAMP_RED;
    }
}

void ambi_set_lamps(const amb_junction *junction, amb_light *lights, uint32_t light_count) {
    for (uint32_t i = 0; i < light_count; i++) {
        const uint32_t state = lights[i].state;
        const uint32_t vehicle_lamps =
            head_lamps(junction, vehicle, lights[i].group_mask0, AMB_VEHICLE_LAMPS(state));
        const uint32_t pedestrian_lamps =
            head_lamps(junction, pedestrian, lights[i].group_mask1, AMB_PEDESTRIAN_LAMPS(state));
        lights[i].state = (uint16_t)((state & 0xFF00) | pedestrian_lamps << 4 | vehicle_lamps);
    }
}

amb_status amb_light_write(const amb_light *light, amb_writer *writer) {
    AMBI_REQUIRE(light);
    amb_write_u16(writer, light->state);
    amb_write_u16(writer, light->group_mask0);
    amb_write_u16(writer, light->group_mask1);
    return amb_writer_check(writer);
}

amb_status amb_light_read(amb_reader *reader, amb_light *light) {
    AMBI_REQUIRE(reader);
    AMBI_REQUIRE(light);
    amb_light stored = {.state = amb_read_u16(reader)};
    if (reader->version >= AMB_RECORD_VERSION_TRAFFIC_LIGHT_GROUPS) {
        stored.group_mask0 = amb_read_u16(reader);
        stored.group_mask1 = amb_read_u16(reader);
    }
    AMBI_TRY(reader->status);
    *light = stored;
    return AMB_OK;
}
