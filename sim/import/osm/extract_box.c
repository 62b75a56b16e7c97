#include "import/osm/extract_box.h"

#include <math.h>

/* Neighbouring extracts make one larger box, if they leave little of it uncovered. */
static box join_declared_boxes(const osm_data *data) {
    box all = box_empty();
    double covered = 0;
    for (size_t i = 0; i < data->declared_boxes.count; i++) {
        const box *one = &data->declared_boxes.items[i];
        box_include(&all, one->low);
        box_include(&all, one->high);
        covered += box_area(one);
    }
    return covered >= 0.9 * box_area(&all) ? all : box_empty();
}

/* A way is in an extract because it has a node in the box, so the box reaches every way. If the way
 * lacks nodes, it was cut at the border, and the box holds all that it has. */
static box box_that_reaches_every_way(const osm_data *data) {
    const element_list *ways = &data->elements[OSM_WAY];
    box found = box_empty();
    for (size_t w = 0; w < ways->count; w++) {
        const osm_details *nodes = osm_details_of(data, &ways->items[w]);
        box way = box_empty();
        bool is_whole = true;
        for (uint32_t i = 0; i < nodes->reference_count; i++) {
            vertex at;
            if (osm_locate_node(data, nodes, i, &at)) {
                box_include(&way, at);
            } else {
                is_whole = false;
            }
        }
        if (way.low.x <= way.high.x) {
            const vertex low = is_whole ? way.high : way.low;
            const vertex high = is_whole ? way.low : way.high;
            found = (box){{fmin(found.low.x, low.x), fmin(found.low.z, low.z)},
                          {fmax(found.high.x, high.x), fmax(found.high.z, high.z)}};
        }
    }
    return found;
}

box find_extract_box(const osm_data *data) {
    enum { FEWEST_WAYS = 10 }; /* fewer say too little about the box */
    return data->declared_boxes.count > 0                 ? join_declared_boxes(data)
           : data->elements[OSM_WAY].count >= FEWEST_WAYS ? box_that_reaches_every_way(data)
                                                          : box_empty();
}
