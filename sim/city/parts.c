#include "city/parts.h"

#include "city/state.h"

amb_status city_write_part(const city *the_city, city_part part, amb_writer *writer) {
    switch (part) {
    case PART_SIGNAL:
        return emitter_cells_write(&the_city->emitter_cells, writer);
    case PART_SURVEY:
        survey_write(&the_city->context.survey, writer);
        break;
    case PART_TRAFFIC:
        traffic_write(&the_city->traffic, &the_city->roads, writer);
        break;
    case PART_LIGHTS:
        junctions_write(the_city->controllers, &the_city->scene, writer);
        break;
    case PART_WEATHER:
        weather_write(&the_city->context.weather, writer);
        break;
    case PART_CLOCK:
        if (the_city->context.clock_offset != clock_set(0, 0, the_city->scene.start_hour)) {
            amb_write_u64(writer, (uint64_t)the_city->context.clock_offset);
        }
        break;
    default:
        return services_write(&the_city->services, writer);
    }
    return amb_writer_check(writer);
}

static bool read_clock(city_context *context, amb_reader *reader, problem *error) {
    const int64_t limit = INT64_C(1) << 60;
    context->clock_offset = (int64_t)amb_read_u64(reader);
    return (context->clock_offset > -limit && context->clock_offset < limit) ||
           FAIL(error, "the clock is out of range");
}

bool city_read_part(city *the_city, city_part part, amb_reader *reader, problem *error) {
    switch (part) {
    case PART_SIGNAL:
        return emitter_cells_read(&the_city->emitter_cells, reader, error);
    case PART_SURVEY:
        return survey_read(&the_city->context.survey, &the_city->scene.field, reader, error);
    case PART_TRAFFIC:
        traffic_set_demand(&the_city->traffic, &the_city->roads, &the_city->scene,
                           &the_city->context.survey);
        return traffic_read(&the_city->traffic, &the_city->roads, reader, error);
    case PART_LIGHTS:
        return junctions_read(the_city->controllers, &the_city->scene, reader, error);
    case PART_WEATHER:
        return weather_read(&the_city->context.weather, reader, error);
    case PART_CLOCK:
        return read_clock(&the_city->context, reader, error);
    default:
        return services_read(&the_city->services, reader, error);
    }
}
