#include "city/deposits.h"

#include "scene/profile.h"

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

static void add_emitters(batch *pending, const struct city *the_city) {
    float levels[PROFILE_COUNT];
    for (daily_profile profile = 0; profile < PROFILE_COUNT; profile++) {
        levels[profile] = profile_level(profile, context_hours(&the_city->context));
    }
    const emitter *sources = the_city->scene.emitters.items;
    const int32_t *cells = the_city->emitter_cells.cells.items;
    for (size_t i = 0, count = the_city->scene.emitters.count; i < count; i++) {
        if (cells[i] >= 0) {
            add(pending, (amb_cell_deposit){(uint32_t)cells[i], sources[i].channel,
                                            sources[i].amount * levels[sources[i].profile]});
        }
    }
}

static void add_traffic(batch *pending, const struct city *the_city) {
    for (size_t i = 0; i < the_city->traffic_cells.count; i++) {
        const road_cell *piece = &the_city->traffic_cells.items[i];
        const float load = traffic_load(&the_city->traffic, &the_city->roads, piece->stretch,
                                        piece->from, piece->to);
        add(pending,
            (amb_cell_deposit){piece->cell, the_city->traffic_channel, piece->amount * load});
    }
}

amb_status city_deposit(const struct city *the_city, amb_field *field) {
    batch pending = {.field = field};
    add_emitters(&pending, the_city);
    add_traffic(&pending, the_city);
    flush(&pending);
    return pending.status;
}
