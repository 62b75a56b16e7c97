/* The nodes, ways and relations of one or more OpenStreetMap files, in memory. */
#ifndef AMBIENCE_SIM_IMPORT_OSM_DATA_H
#define AMBIENCE_SIM_IMPORT_OSM_DATA_H

#include "base/problem.h"
#include "import/geometry/shape.h"
#include "import/osm/osm_input.h"
#include "import/rules/tags.h"

/* All that most nodes need, and so all that most elements cost. */
typedef struct osm_element {
    int64_t id;
    int32_t longitude; /* in units of 1e-7 degrees; a way or relation may have its centre here */
    int32_t latitude;
    uint32_t details; /* an index into osm_data.details; 0 has no tags and no references */
    unsigned version : 30;
    unsigned deleted : 1;
    unsigned located : 1;
} osm_element;

typedef struct osm_details {
    int64_t id_in_file;
    size_t first_tag; /* in osm_data.tag_text */
    size_t first_reference;
    uint32_t tag_count;
    uint32_t reference_count;
    uint32_t file;
} osm_details;

typedef ARRAY(osm_element) element_list;

/* All zero is empty. */
struct osm_data {
    element_list elements[OSM_TYPE_COUNT]; /* by id, each once */
    element_list incoming[OSM_TYPE_COUNT]; /* those of the file that is being read */
    ARRAY(osm_details) details;
    ARRAY(char) tag_text; /* key, zero, value, zero, and so on */
    /* The nodes of ways and the member ways of relations. [OSM_NODE] is empty. */
    ARRAY(int64_t) references[OSM_TYPE_COUNT];
    ARRAY(bool) member_is_hole; /* beside references[OSM_RELATION] */
    ARRAY(const char *) file_names;
    ARRAY(box) declared_boxes; /* the files' bounds, in degrees */
    int64_t unnamed_nodes;
};

void osm_data_free(osm_data *data);

/* Call these around each file's parser. The first keeps `name`. Of an element that occurs twice,
 * the newest and fullest copy is kept. */
void osm_begin_file(osm_data *data, const char *name);
void osm_end_file(osm_data *data);

/* The error gives the line and the cause, but not the file's name. */
bool osm_read_xml(const char *path, osm_data *data, problem *error);

/* An id for a node that the file gives only by its location. */
int64_t osm_unnamed_node_id(osm_data *data);

/* NULL if the element is missing or deleted. */
const osm_element *osm_find(const osm_data *data, osm_type type, int64_t id);

/* False for NULL, and for an element with no location. */
bool osm_location(const osm_element *element, vertex *degrees);

static inline const osm_details *osm_details_of(const osm_data *data, const osm_element *element) {
    return &data->details.items[element->details];
}

static inline int64_t *osm_references(const osm_data *data, osm_type type,
                                      const osm_details *details) {
    return data->references[type].items + details->first_reference;
}

/* The place of one of a way's nodes. False if the files lack it. */
static inline bool osm_locate_node(const osm_data *data, const osm_details *way, uint32_t index,
                                   vertex *degrees) {
    return osm_location(osm_find(data, OSM_NODE, osm_references(data, OSM_WAY, way)[index]),
                        degrees);
}

/* Appends an element's tags, which point into `data`. */
void osm_get_tags(const osm_data *data, const osm_element *element, tag_list *tags);

#endif
