#include "city/parts.h"

#include "city/state.h"

amb_status city_write_part(const city_state *city, city_part part, amb_writer *writer) {
    switch (part) {
    case PART_SIGNAL:
        return emitter_cells_write(&city->emitter_cells, writer);
    case PART_SURVEY:
        survey_write(&city->context.survey, writer);
        break;
    case PART_TRAFFIC:
        traffic_write(&city->traffic, &city->roads, writer);
        break;
    case PART_LIGHTS:
        junctions_write(city->controllers, &city->scene, writer);
        break;
    case PART_WEATHER:
        weather_write(&city->context.weather, writer);
        break;
    case PART_CLOCK:
        if (city->context.clock_offset != clock_set(0, 0, city->scene.start_hour)) {
            amb_write_u64(writer, (uint64_t)city->context.clock_offset);
        }
        break;
    default:
        return services_write(&city->services, writer);
    }
    return amb_writer_check(writer);
}

static bool read_clock(city_context *context, amb_reader *reader, problem *error) {
    const int64_t limit = INT64_C(1) << 60;
    context->clock_offset = (int64_t)amb_read_u64(reader);
    return (context->clock_offset > -limit && context->clock_offset < limit) ||
           FAIL(error, "the clock is out of range");
}

bool city_read_part(city_state *city, city_part part, amb_reader *reader, problem *error) {
    switch (part) {
    case PART_SIGNAL:
        return emitter_cells_read(&city->emitter_cells, reader, error);
    case PART_SURVEY:
        return survey_read(&city->context.survey, &city->scene.field, reader, error);
    case PART_TRAFFIC:
        traffic_set_demand(&city->traffic, &city->roads, &city->scene, &city->context.survey);
        return traffic_read(&city->traffic, &city->roads, reader, error);
    case PART_LIGHTS:
        return junctions_read(city->controllers, &city->scene, reader, error);
    case PART_WEATHER:
        return weather_read(&city->context.weather, reader, error);
    case PART_CLOCK:
        return read_clock(&city->context, reader, error);
    default:
        return services_read(&city->services, reader, error);
    }
}
