/* The project's only C++: libosmium decodes PBF and o5m. */
#include "import/osm/osm_input.h"

#include <osmium/io/o5m_input.hpp>
#include <osmium/io/pbf_input.hpp>

#include <cstdio>

namespace {

void add_object(osm_data *data, const osmium::OSMObject &object) {
    const auto type = static_cast<osm_type>(osmium::item_type_to_nwr_index(object.type()));
    osm_add_element(data, type, object.id(), object.version(), object.deleted());
    for (const osmium::Tag &tag : object.tags()) {
        osm_add_tag(data, type, tag.key(), tag.value());
    }
    if (type == OSM_NODE) {
        const osmium::Location at = static_cast<const osmium::Node &>(object).location();
        if (at.valid()) {
            osm_set_location(data, type, at.lon(), at.lat());
        }
    } else if (type == OSM_WAY) {
        for (const osmium::NodeRef &node : static_cast<const osmium::Way &>(object).nodes()) {
            osm_add_way_node(data, node.ref());
            if (node.location().valid()) {
                osm_add_element(data, OSM_NODE, node.ref(), 0, false);
                osm_set_location(data, OSM_NODE, node.location().lon(), node.location().lat());
            }
        }
    } else {
        for (const auto &member : static_cast<const osmium::Relation &>(object).members()) {
            if (member.type() == osmium::item_type::way) {
                osm_add_member_way(data, member.ref(), member.role());
            }
        }
    }
}

} // namespace

bool osmium_read(const char *path, const char *format, osm_data *data, char *message,
                 size_t capacity) try {
    osmium::io::Reader reader{osmium::io::File{path, format}, osmium::osm_entity_bits::nwr};
    const osmium::io::Header header = reader.header();
    for (const osmium::Box &bounds : header.boxes()) {
        if (bounds.valid()) {
            osm_add_bounds(data, bounds.bottom_left().lon(), bounds.bottom_left().lat(),
                           bounds.top_right().lon(), bounds.top_right().lat());
        }
    }
    while (const osmium::memory::Buffer buffer = reader.read()) {
        for (const osmium::OSMObject &object : buffer.select<osmium::OSMObject>()) {
            add_object(data, object);
        }
    }
    /* libosmium takes a cut length, or zeros in its place, for the end of the file. */
    if (reader.offset() != reader.file_size()) {
        throw osmium::io_error{"it ends with bytes that are no block"};
    }
    reader.close();
    return true;
} catch (const std::exception &failure) {
    (void)std::snprintf(message, capacity, "%s", failure.what());
    return false;
}
