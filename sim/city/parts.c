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
    default:
        return services_write(&the_city->services, writer);
    }
    return amb_writer_check(writer);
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
    default:
        return services_read(&the_city->services, reader, error);
    }
}
