#include "scene/scene_check.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* Each of these gives what is wrong with one part, or NULL. */
typedef const char *part_check(const scene *plan, size_t index);

static bool is_text(const char *text, size_t most_bytes) {
    const size_t length = text != NULL ? strnlen(text, most_bytes + 1) : 0;
    return length <= most_bytes && utf8_is_text(text, length);
}

static const char *position_fault(float x, float z) {
    const bool good = fabsf(x) <= SCENE_MAX_COORDINATE && fabsf(z) <= SCENE_MAX_COORDINATE;
    return good ? NULL : "its position is not a number, or is beyond 1e9 m";
}

static const char *place_fault(float x, float z, const char *name) {
    return is_text(name, PLACE_NAME_BYTES - 1) ? position_fault(x, z)
                                               : "its name is too long, or is not UTF-8";
}

static const char *emitter_fault(const scene *plan, size_t index) {
    const emitter *source = &plan->emitters.items[index];
    return !isfinite(source->x) || !isfinite(source->z)   ? "its position is not finite"
           : !(fabsf(source->amount) <= AMB_MAX_AMOUNT)   ? "its amount is not within 1e9"
           : source->channel >= plan->field.channel_count ? "its channel does not exist"
           : source->profile >= PROFILE_COUNT             ? "its profile does not exist"
                                                          : NULL;
}

static const char *road_point_fault(const scene *plan, size_t index) {
    return position_fault(plan->road_points.items[index].x, plan->road_points.items[index].z);
}

static const char *road_fault(const scene *plan, size_t index) {
    const road *way = &plan->roads.items[index];
    const uint64_t end = (uint64_t)way->first_point + way->point_count;
    return way->point_count < 2                             ? "it has fewer than two points"
           : end > plan->road_points.count                  ? "its points do not exist"
           : way->class_id >= ROAD_CLASS_COUNT              ? "its class does not exist"
           : way->lanes < 1 || way->lanes > SCENE_MAX_LANES ? "its lanes are out of range"
                                                            : NULL;
}

static const char *junction_fault(const scene *plan, size_t index) {
    const junction *crossing = &plan->junctions.items[index];
    if (!(crossing->radius >= JUNCTION_MIN_RADIUS && crossing->radius <= JUNCTION_MAX_RADIUS)) {
        return "its radius is out of range";
    }
    if (crossing->group_count < 1 || crossing->group_count > MAX_SIGNAL_GROUPS ||
        crossing->light_count < 1 || crossing->light_count > MAX_JUNCTION_LIGHTS) {
        return "it must have 1 to 16 signal groups, and 1 to 16 lights";
    }
    for (uint8_t i = 0; i < crossing->light_count; i++) {
        const junction_light *light = &crossing->lights[i];
        if (!(fabsf(light->bearing) <= 360.0f)) {
            return "a light's bearing is not within 360 degrees";
        }
        if ((light->vehicle_groups | light->pedestrian_groups) >> crossing->group_count != 0) {
            return "a light is in a signal group that does not exist";
        }
    }
    return position_fault(crossing->x, crossing->z);
}

static const char *station_fault(const scene *plan, size_t index) {
    const station *base = &plan->stations.items[index];
    return base->service_id >= SERVICE_COUNT ? "its service does not exist"
                                             : place_fault(base->x, base->z, base->name);
}

static const char *district_fault(const scene *plan, size_t index) {
    const district *area = &plan->districts.items[index];
    return place_fault(area->x, area->z, area->name);
}

static inline bool check_parts(const scene *plan, const char *name, size_t count, size_t most,
                               part_check *fault_of, problem *error) {
    if (count > most) {
        return FAIL(error, "there are %zu %s, and a scene may have at most %zu", count, name, most);
    }
    for (size_t i = 0; i < count; i++) {
        const char *fault = fault_of(plan, i);
        if (fault != NULL) {
            return FAIL(error, "%s[%zu]: %s", name, i, fault);
        }
    }
    return true;
}

static bool check_field(const field_settings *settings, problem *error) {
    for (uint32_t i = 0; i < settings->channel_count && i < AMB_MAX_CHANNELS; i++) {
        if (!is_text(settings->channels[i], AMB_MAX_CHANNEL_NAME)) {
            return FAIL(error, "channels[%u]: its name is too long, or is not UTF-8", i);
        }
    }
    const char *names[AMB_MAX_CHANNELS];
    const amb_field_def def = field_settings_def(settings, names);
    return library_ok(amb_field_def_check(&def), error);
}

static bool check_whole(const scene *plan, problem *error) {
    if (!is_text(plan->name, SCENE_MAX_TEXT_BYTES) ||
        !is_text(plan->credit, SCENE_MAX_TEXT_BYTES) ||
        !is_text(plan->listener_settings, SCENE_MAX_LISTENER_BYTES)) {
        return FAIL(error, "the name, credit or listener settings are too long, or are not UTF-8");
    }
    const projection *middle = &plan->projection;
    if (middle->present && !(fabs(middle->longitude) <= 360.0 && fabs(middle->latitude) <= 90.0)) {
        return FAIL(error, "the projection's middle is not on the Earth");
    }
    uint64_t points = 0;
    for (size_t i = 0; i < plan->roads.count; i++) {
        points += plan->roads.items[i].point_count;
    }
    return points <= SCENE_MAX_ROAD_POINTS ||
           FAIL(error, "the roads have more than %d points together", SCENE_MAX_ROAD_POINTS);
}

bool scene_check(const scene *plan, problem *error) {
    return check_field(&plan->field, error) &&
           check_parts(plan, "emitters", plan->emitters.count, SCENE_MAX_EMITTERS, emitter_fault,
                       error) &&
           check_parts(plan, "road points", plan->road_points.count, SCENE_MAX_ROAD_POINTS,
                       road_point_fault, error) &&
           check_parts(plan, "roads", plan->roads.count, SCENE_MAX_ROADS, road_fault, error) &&
           check_parts(plan, "junctions", plan->junctions.count, SCENE_MAX_JUNCTIONS,
                       junction_fault, error) &&
           check_parts(plan, "stations", plan->stations.count, SCENE_MAX_STATIONS, station_fault,
                       error) &&
           check_parts(plan, "districts", plan->districts.count, SCENE_MAX_DISTRICTS,
                       district_fault, error) &&
           check_whole(plan, error);
}
