#include "city/save/sections.h"

#include "scene/scene_check.h"

/* The fewest bytes that each takes. */
enum { ROAD_BYTES = 11, JUNCTION_BYTES = 22, STATION_BYTES = 14, DISTRICT_BYTES = 12 };

static void transfer_roads(transfer *io, scene *the_scene) {
    TRANSFER_COUNT(io, the_scene->road_points, SCENE_MAX_ROAD_POINTS, POINT_BYTES);
    for (size_t i = 0; i < the_scene->road_points.count; i++) {
        transfer_place(io, &the_scene->road_points.items[i].x, &the_scene->road_points.items[i].z);
    }
    TRANSFER_COUNT(io, the_scene->roads, SCENE_MAX_ROADS, ROAD_BYTES);
    for (size_t i = 0; i < the_scene->roads.count; i++) {
        road *way = &the_scene->roads.items[i];
        transfer_u32(io, &way->first_point);
        transfer_u32(io, &way->point_count);
        transfer_u8(io, &way->class_id);
        transfer_u8(io, &way->lanes);
        transfer_flags(io, &way->one_way, &way->tunnel);
    }
}

static void transfer_junctions(transfer *io, scene *the_scene) {
    TRANSFER_COUNT(io, the_scene->junctions, SCENE_MAX_JUNCTIONS, JUNCTION_BYTES);
    for (size_t i = 0; i < the_scene->junctions.count; i++) {
        junction *site = &the_scene->junctions.items[i];
        transfer_place(io, &site->x, &site->z);
        transfer_f32(io, &site->radius);
        transfer_u8(io, &site->group_count);
        transfer_u8(io, &site->light_count);
        io->malformed |= site->light_count > MAX_JUNCTION_LIGHTS;
        for (uint32_t light = 0; !io->malformed && light < site->light_count; light++) {
            transfer_f32(io, &site->lights[light].bearing);
            transfer_u16(io, &site->lights[light].vehicle_groups);
            transfer_u16(io, &site->lights[light].pedestrian_groups);
        }
    }
}

static void transfer_places(transfer *io, scene *the_scene) {
    TRANSFER_COUNT(io, the_scene->stations, SCENE_MAX_STATIONS, STATION_BYTES);
    for (size_t i = 0; i < the_scene->stations.count; i++) {
        station *base = &the_scene->stations.items[i];
        transfer_place(io, &base->x, &base->z);
        transfer_u8(io, &base->service_id);
        transfer_u8(io, &base->vehicles);
        transfer_name(io, base->name, sizeof base->name);
    }
    TRANSFER_COUNT(io, the_scene->districts, SCENE_MAX_DISTRICTS, DISTRICT_BYTES);
    for (size_t i = 0; i < the_scene->districts.count; i++) {
        district *area = &the_scene->districts.items[i];
        transfer_place(io, &area->x, &area->z);
        transfer_name(io, area->name, sizeof area->name);
    }
}

void transfer_scene_section(transfer *io, scene *the_scene) {
    transfer_text(io, &the_scene->name);
    transfer_text(io, &the_scene->credit);
    transfer_text(io, &the_scene->listener_settings);
    transfer_u64(io, &the_scene->seed);
    transfer_flags(io, &the_scene->fixed_grid, &the_scene->projection.present);
    if (the_scene->projection.present) {
        transfer_f64(io, &the_scene->projection.longitude);
        transfer_f64(io, &the_scene->projection.latitude);
    }
    TRANSFER_COUNT(io, the_scene->emitters, SCENE_MAX_EMITTERS, EMITTER_BYTES);
    for (size_t i = 0; i < the_scene->emitters.count; i++) {
        transfer_emitter(io, &the_scene->emitters.items[i]);
    }
    transfer_roads(io, the_scene);
    transfer_junctions(io, the_scene);
    transfer_places(io, the_scene);
}
