/* What the OpenStreetMap parsers call to store what they read, and the call into libosmium.
 * Both C and C++ include this. */
#ifndef AMBIENCE_SIM_IMPORT_OSM_INPUT_H
#define AMBIENCE_SIM_IMPORT_OSM_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct osm_data osm_data;

typedef enum osm_type { OSM_NODE, OSM_WAY, OSM_RELATION, OSM_TYPE_COUNT } osm_type;

void osm_add_bounds(osm_data *data, double west, double south, double east, double north);

/* `version` is 0 if it is not known. The calls below add to the last element of a type. */
void osm_add_element(osm_data *data, osm_type type, int64_t id, uint32_t version, bool deleted);
void osm_set_location(osm_data *data, osm_type type, double longitude, double latitude);
void osm_add_tag(osm_data *data, osm_type type, const char *key, const char *value);
void osm_add_way_node(osm_data *data, int64_t node_id);
void osm_add_member_way(osm_data *data, int64_t way_id, const char *role);

/* `format` is "pbf" or "o5m". Returns false with the cause in `message`. */
bool osmium_read(const char *path, const char *format, osm_data *data, char *message,
                 size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
