#include "city/parts.h"

#include "city/state.h"

static bool transfer_clock(transfer *io, city_context *context, problem *error) {
    const int64_t limit = INT64_C(1) << 60;
    if (io->reader != NULL ||
        context->clock_offset != clock_set(0, 0, context->scene->start_hour)) {
        transfer_u64(io, (uint64_t *)&context->clock_offset);
    }
    return (context->clock_offset > -limit && context->clock_offset < limit) ||
           FAIL(error, "the clock is out of range");
}

bool city_transfer_part(transfer *io, city_state *city, city_part part, problem *error) {
    switch (part) {
    case PART_SIGNAL:
        return emitter_cells_transfer(io, &city->emitter_cells, error);
    case PART_SURVEY:
        return survey_transfer(io, &city->context.survey, &city->scene.field, error);
    case PART_TRAFFIC:
        if (io->reader != NULL) {
            traffic_set_demand(&city->traffic, &city->roads, &city->scene, &city->context.survey);
        }
        return traffic_transfer(io, &city->traffic, &city->roads, error);
    case PART_LIGHTS:
        return junctions_transfer(io, city->controllers, &city->scene, error);
    case PART_WEATHER:
        return weather_transfer(io, &city->context.weather, error);
    case PART_CLOCK:
        return transfer_clock(io, &city->context, error);
    default:
        return services_transfer(io, &city->services, error);
    }
}
