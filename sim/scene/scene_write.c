/* Written directly, an item a line: Jansson's tree of a large city would take longer to build than
 * the city took to import, and would print every float with a double's digits. */
#include "scene/scene_file.h"

#include "formats/json/json_file.h"
#include "formats/table/number_format.h"
#include "scene/names.h"
#include "scene/scene_check.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

typedef ARRAY(char) text_buffer;

static void put_bytes(text_buffer *out, const char *bytes, size_t count) {
    ARRAY_RESERVE(*out, out->count + count);
    memcpy(out->items + out->count, bytes, count);
    out->count += count;
}

static void put(text_buffer *out, const char *text) {
    put_bytes(out, text, strlen(text));
}

/* For short pieces only. */
__attribute__((format(printf, 2, 3))) static void put_format(text_buffer *out, const char *format,
                                                             ...) {
    char piece[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    put(out, piece);
}

/* Jansson reads a double, which is then rounded to a float. The shortest digits give the same float
 * back for every value but 7.038531e-26, so tiny values get nine digits, which always do. */
static void put_float(text_buffer *out, const char *before, float value) {
    put(out, before);
    if (value != 0.0f && fabsf(value) < 1e-20f) {
        put_format(out, "%.9g", value);
        return;
    }
    char digits[FLOAT_TEXT_BYTES];
    put_bytes(out, digits, (size_t)(format_float(digits, value) - digits));
}

static void put_double(text_buffer *out, const char *before, double value) {
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.15g", value);
    put_format(out, "%s%.*g", before, strtod(digits, NULL) == value ? 15 : 17, value);
}

static void put_text(text_buffer *out, const char *before, const char *text) {
    put(out, before);
    put(out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (*at == '"' || *at == '\\' || *at == '\n') {
            put_format(out, "\\%c", *at == '\n' ? 'n' : *at);
        } else if (*at < 0x20 || *at == 0x7F) {
            put_format(out, "\\u%04X", *at);
        } else if (at[0] == 0xC2 && at[1] < 0xA0) {
            put_format(out, "\\u%04X", *++at);
        } else {
            ARRAY_PUSH(*out, (char)*at);
        }
    }
    put(out, "\"");
}

static void put_position(text_buffer *out, float x, float z) {
    put_float(out, "{\"x\": ", x);
    put_float(out, ", \"z\": ", z);
}

static void put_emitter(text_buffer *out, const scene *the_scene, size_t index) {
    const emitter *source = &the_scene->emitters.items[index];
    put_float(out, "[", source->x);
    put_float(out, ", ", source->z);
    put_text(out, ", ", the_scene->field.channels[source->channel]);
    put_float(out, ", ", source->amount);
    if (source->profile != PROFILE_CONSTANT) {
        put_text(out, ", ", profile_names[source->profile]);
    }
    put(out, "]");
}

static void put_road(text_buffer *out, const scene *the_scene, size_t index) {
    const road *way = &the_scene->roads.items[index];
    put_format(out, "{\"class\": \"%s\", \"lanes\": %u, %s\"points\": [",
               road_class_names[way->class_id], way->lanes,
               way->one_way ? "\"one_way\": true, " : "");
    for (uint32_t i = 0; i < way->point_count; i++) {
        const map_point point = the_scene->road_points.items[way->first_point + i];
        put_float(out, i == 0 ? "[" : ", [", point.x);
        put_float(out, ", ", point.z);
        put(out, "]");
    }
    put(out, "]}");
}

static void put_groups(text_buffer *out, const char *key, uint16_t mask) {
    put_format(out, ", \"%s\": [", key);
    const char *joint = "";
    for (unsigned group = 1; group <= MAX_SIGNAL_GROUPS; group++) {
        if (mask >> (group - 1) & 1) {
            put_format(out, "%s%u", joint, group);
            joint = ", ";
        }
    }
    put(out, "]");
}

static void put_junction(text_buffer *out, const scene *the_scene, size_t index) {
    const junction *crossing = &the_scene->junctions.items[index];
    put_position(out, crossing->x, crossing->z);
    put_float(out, ", \"radius\": ", crossing->radius);
    put_format(out, ", \"groups\": %u, \"lights\": [", crossing->group_count);
    for (uint8_t i = 0; i < crossing->light_count; i++) {
        put_float(out, "\n      {\"bearing\": ", crossing->lights[i].bearing);
        put_groups(out, "vehicles", crossing->lights[i].vehicle_groups);
        put_groups(out, "pedestrians", crossing->lights[i].pedestrian_groups);
        put(out, i + 1 < crossing->light_count ? "}," : "}]}");
    }
}

static void put_station(text_buffer *out, const scene *the_scene, size_t index) {
    const station *base = &the_scene->stations.items[index];
    put_position(out, base->x, base->z);
    put_format(out, ", \"service\": \"%s\", \"vehicles\": %u", service_names[base->service_id],
               base->vehicles);
    put_text(out, ", \"name\": ", base->name);
    put(out, "}");
}

static void put_district(text_buffer *out, const scene *the_scene, size_t index) {
    const district *area = &the_scene->districts.items[index];
    put_position(out, area->x, area->z);
    put_text(out, ", \"name\": ", area->name);
    put(out, "}");
}

static void put_list(text_buffer *out, const scene *the_scene, const char *key, size_t count,
                     void (*put_item)(text_buffer *, const scene *, size_t)) {
    put_format(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count && out->count <= JSON_MAX_BYTES; i++) {
        put(out, i == 0 ? "\n    " : ",\n    ");
        put_item(out, the_scene, i);
    }
    put(out, count > 0 ? "\n  ]" : "]");
}

static void put_field(text_buffer *out, const scene *the_scene) {
    const field_settings *settings = &the_scene->field;
    put_format(out, ",\n  \"field\": {\n    \"grid\": %u", settings->grid);
    put_float(out, ",\n    \"map_size\": ", settings->map_size);
    put_float(out, ",\n    \"center\": [", settings->center_x);
    put_float(out, ", ", settings->center_z);
    put_format(out, "],\n    \"sweeps_per_day\": %u,\n    \"fixed\": %s,\n    \"channels\": [",
               settings->sweeps_per_day, the_scene->fixed_grid ? "true" : "false");
    for (uint32_t i = 0; i < settings->channel_count; i++) {
        put(out, i > 0 ? "," : "");
        put_text(out, i % 4 == 0 ? "\n      " : " ", settings->channels[i]);
    }
    put(out, "\n    ]\n  }");
}

static void put_scene(text_buffer *out, const scene *the_scene) {
    put_format(out, "{\n  \"version\": %d", SCENE_FORMAT_VERSION);
    if (the_scene->name != NULL) {
        put_text(out, ",\n  \"name\": ", the_scene->name);
    }
    if (the_scene->credit != NULL) {
        put_text(out, ",\n  \"credit\": ", the_scene->credit);
    }
    const char *quote = the_scene->seed >> 53 != 0 ? "\"" : "";
    put_format(out, ",\n  \"seed\": %s%" PRIu64 "%s", quote, the_scene->seed, quote);
    put_field(out, the_scene);
    if (the_scene->projection.present) {
        put(out, ",\n  \"projection\": {\"method\": \"stereographic\"");
        put_double(out, ", \"longitude\": ", the_scene->projection.longitude);
        put_double(out, ", \"latitude\": ", the_scene->projection.latitude);
        put(out, "}");
    }
    if (the_scene->listener_settings != NULL) {
        put_text(out, ",\n  \"listener_text\": ", the_scene->listener_settings);
    }
    put_list(out, the_scene, "districts", the_scene->districts.count, put_district);
    put_list(out, the_scene, "stations", the_scene->stations.count, put_station);
    put_list(out, the_scene, "junctions", the_scene->junctions.count, put_junction);
    put_list(out, the_scene, "roads", the_scene->roads.count, put_road);
    put_list(out, the_scene, "emitters", the_scene->emitters.count, put_emitter);
    put(out, "\n}\n");
}

bool scene_write(const scene *the_scene, FILE *stream, problem *error) {
    if (!scene_check(the_scene, error)) {
        return false;
    }
    text_buffer out = {0};
    put_scene(&out, the_scene);
    size_t offset = 0;
    const char *excess = json_limit_passed(out.items, out.count, &offset);
    if (excess == NULL) {
        (void)fwrite(out.items, 1, out.count, stream);
    }
    ARRAY_FREE(out);
    return excess == NULL ||
           FAIL(error,
                "%zu emitters and %zu roads are too many for one scene: %s; use a coarser "
                "grid or a smaller map",
                the_scene->emitters.count, the_scene->roads.count, excess);
}
