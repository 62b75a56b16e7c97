#include "scene/profile.h"
#include "city/state.h"

enum { BATCH_DEPOSITS = 2048 };

typedef struct batch {
    amb_field *field;
    amb_status status;
    uint32_t count;
    amb_cell_deposit deposits[BATCH_DEPOSITS];
} batch;

static void flush(batch *pending) {
    if (pending->status == AMB_OK) {
        pending->status =
            amb_field_deposit_cells(pending->field, pending->deposits, pending->count);
    }
    pending->count = 0;
}

static void add(batch *pending, amb_cell_deposit deposit) {
    pending->deposits[pending->count++] = deposit;
    if (pending->count == BATCH_DEPOSITS) {
        flush(pending);
    }
}

static void add_emitters(batch *pending, const city *town) {
    float levels[PROFILE_COUNT];
    for (daily_profile profile = 0; profile < PROFILE_COUNT; profile++) {
        levels[profile] = profile_level(profile, city_hours(town));
    }
    const emitter *sources = town->plan.emitters.items;
    const int32_t *cells = town->sources.cells.items;
    for (size_t i = 0, count = town->plan.emitters.count; i < count; i++) {
        if (cells[i] >= 0) {
            add(pending, (amb_cell_deposit){(uint32_t)cells[i], sources[i].channel,
                                            sources[i].amount * levels[sources[i].profile]});
        }
    }
}

static void add_traffic(batch *pending, const city *town) {

    for (size_t i = 0; i < town->traffic_cells.count; i++) {
        const road_cell *piece = &town->traffic_cells.items[i];
        const float load =
            traffic_load(&town->flow, &town->roads, piece->stretch, piece->from, piece->to);
        add(pending, (amb_cell_deposit){piece->cell, town->traffic_channel, piece->amount * load});
    }
}

amb_status city_deposit(const city *town, amb_field *field) {
    batch pending = {.field = field};
    add_emitters(&pending, town);
    add_traffic(&pending, town);
    flush(&pending);
    return pending.status;
}
