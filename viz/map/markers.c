#include "map/map.h"

#include "base/text.h"
#include "city/watch.h"

#include <stdio.h>

/* Points for each metre from which stations have names, and markers their full size. */
#define DETAIL_SCALE 0.22f

enum { MOST_CLAIMS = 256, MOST_REQUESTS = 1000 };

/* Labels give way to what was placed before them. */
typedef struct sheet {
    const painter *pen;
    const map_subject *map;
    box shown;
    int claim_count;
    box claims[MOST_CLAIMS];
} sheet;

static void claim(sheet *page, box place) {
    if (page->claim_count < MOST_CLAIMS) {
        page->claims[page->claim_count++] = place;
    }
}

static bool claim_if_free(sheet *page, box place) {
    for (int i = 0; i < page->claim_count; i++) {
        if (boxes_overlap(page->claims[i], place)) {
            return false;
        }
    }
    claim(page, place);
    return page->claim_count < MOST_CLAIMS;
}

static bool locate(const sheet *page, map_point place, point *at) {
    *at = camera_to_screen(page->map->view, place);
    return box_holds(page->shown, *at);
}

icon service_icon(service kind) {
    return kind == SERVICE_FIRE ? ICON_FIRE : kind == SERVICE_POLICE ? ICON_SHIELD : ICON_CROSS;
}

static void draw_route(const sheet *page, const vehicle_view *vehicle) {
    point from = camera_to_screen(page->map->view, vehicle->place);
    for (size_t k = 0; k < vehicle->route_count; k++) {
        point to = camera_to_screen(page->map->view, vehicle->route[k]);
        if (k + 1 == vehicle->route_count || fabsf(to.x - from.x) + fabsf(to.y - from.y) > 3) {
            draw_line(&page->pen->target, from, to, 1.6f, palette_service(vehicle->kind));
            from = to;
        }
    }
}

static void draw_arrowhead(const canvas *target, point at, float heading, float size, color paint) {
    point ahead = {size * sinf(glm_rad(heading)), -size * cosf(glm_rad(heading))};
    point tail = {at.x - ahead.x * 0.7f, at.y - ahead.y * 0.7f};
    point corners[] = {{at.x + ahead.x, at.y + ahead.y},
                       {tail.x - ahead.y * 0.7f, tail.y + ahead.x * 0.7f},
                       {tail.x + ahead.y * 0.7f, tail.y - ahead.x * 0.7f}};
    draw_polygon(target, corners, 3, paint);
}

static void draw_vehicles(const sheet *page) {
    const city *town = page->map->town;
    float size = page->map->view->scale < DETAIL_SCALE ? 4 : 6;
    for (size_t i = 0; i < city_vehicle_count(town); i++) {
        vehicle_view vehicle = city_vehicle(town, i);
        point at;
        if (vehicle.task == VEHICLE_RESPONDING) {
            draw_route(page, &vehicle);
        }
        if (vehicle.task != VEHICLE_IDLE && locate(page, vehicle.place, &at)) {
            draw_arrowhead(&page->pen->target, at, vehicle.heading, size + 2.5f, COLOR_VOID);
            draw_arrowhead(&page->pen->target, at, vehicle.heading, size,
                           color_mix(palette_service(vehicle.kind), COLOR_WHITE, 70));
        }
    }
}

static void draw_stations(sheet *page) {
    const scene *plan = city_scene(page->map->town);
    float size = clamped(9 + page->map->view->scale * 50, 11, 19);
    for (size_t i = 0; i < plan->stations.count; i++) {
        const station *base = &plan->stations.items[i];
        point at;
        if (locate(page, (map_point){base->x, base->z}, &at)) {
            box badge = box_around(at, size, size);
            color paint = palette_service(base->service_id);
            draw_rounded(&page->pen->target, badge, size / 4, 0xF010131A);
            draw_border(&page->pen->target, badge, size / 4, color_faded(paint, 0.6f));
            draw_icon(&page->pen->target, service_icon(base->service_id), at, size * 0.62f, paint);
            claim(page, badge);
        }
    }
}

static void draw_name(sheet *page, point at, text_style style, const char *name) {
    char text[4 * PLACE_NAME_BYTES];
    text_escape(text, sizeof text, name);
    box place = box_around(at, text_width(page->pen, style.role, text) + 6, 14);
    box edges = camera_box(page->map->view, region_of_map(&city_scene(page->map->town)->field));
    if (box_holds(edges, at)) {
        place.x = clamped(place.x, edges.x, box_right(edges) - place.width);
    }
    if (claim_if_free(page, place)) {
        draw_text(page->pen, place, haloed(aligned(style, ALIGN_CENTER)), text);
    }
}

static void draw_names(sheet *page) {
    static const float shifts[] = {0, 12, -12, 24, -24};
    const scene *plan = city_scene(page->map->town);
    point at;
    for (size_t i = 0; i < plan->districts.count; i++) {
        const district *quarter = &plan->districts.items[i];
        int placed = page->claim_count;
        for (size_t k = 0; k < COUNT_OF(shifts) && page->claim_count == placed; k++) {
            if (locate(page, (map_point){quarter->x, quarter->z}, &at)) {
                at.y += shifts[k];
                draw_name(page, at, painted(TEXT_STRONG, COLOR_WHITE), quarter->name);
            }
        }
    }
    bool detailed =
        page->map->view->scale >= DETAIL_SCALE && look_shows(page->map->look, LAYER_SERVICES);
    for (size_t i = 0; i < plan->stations.count && detailed; i++) {
        const station *base = &plan->stations.items[i];
        if (locate(page, (map_point){base->x, base->z}, &at)) {
            draw_name(page, (point){at.x, at.y + 19}, painted(TEXT_SMALL, COLOR_TEXT), base->name);
        }
    }
}

static void draw_request_tag(sheet *page, point at, const request_view *request) {
    char text[64];
    if (request->dispatched) {
        snprintf(text, sizeof text, "answered · fails %u", request->fail_count);
    } else {
        snprintf(text, sizeof text, "%sfails %u · cooldown %u", request->reversed ? "idle · " : "",
                 request->fail_count, request->cooldown);
    }
    /* Measured with zeros, so that the tag keeps its size while it counts down. */
    char zeroed[sizeof text];
    for (size_t i = 0; i == 0 || text[i - 1] != '\0'; i++) {
        zeroed[i] = text[i] >= '0' && text[i] <= '9' ? '0' : text[i];
    }
    box tag = {at.x + 14, at.y - 9, text_width(page->pen, FONT_SMALL, zeroed) + 16, 18};
    if (box_right(tag) > page->map->view->width) {
        tag.x = at.x - 14 - tag.width;
    }
    if (claim_if_free(page, tag)) {
        draw_rounded(&page->pen->target, tag, 9, 0xD810131A);
        draw_text(page->pen, box_inset(tag, 2, 0),
                  aligned(painted(TEXT_SMALL, request->reversed ? COLOR_MUTED : COLOR_TEXT),
                          ALIGN_CENTER),
                  text);
    }
}

/* The ring around an incident is what is left of its cooldown. */
static void draw_incident(sheet *page, point at, const request_view *request) {
    const canvas *target = &page->pen->target;
    color paint = palette_service(request->kind);
    float radius =
        (page->map->view->scale < DETAIL_SCALE ? 5.5f : 7.5f) + (request->major ? 2.0f : 0);
    draw_disc(target, at, radius + (request->major ? 8.0f : 4.0f), color_faded(paint, 0.3f));
    draw_disc(target, at, radius + 1.2f, COLOR_VOID);
    draw_disc(target, at, radius, paint);
    draw_icon(target, service_icon(request->kind), at, radius * 1.3f, COLOR_VOID);
    if (!request->dispatched && request->cooldown > 0) {
        float longest = exp2f(lesser(request->fail_count, 8));
        draw_arc(target, at, radius + 3, (float)request->cooldown / longest, 1.6f, COLOR_WHITE);
    }
    claim(page, box_around(at, 2 * radius + 4, 2 * radius + 4));
}

static void draw_requests(sheet *page, bool tags) {
    float scale = page->map->view->scale;
    request_view request;
    int drawn = 0;
    for (size_t cursor = 0;
         drawn < MOST_REQUESTS && city_next_request(page->map->town, &cursor, &request);) {
        point at;
        if (!locate(page, request.place, &at)) {
            continue;
        }
        drawn++;
        bool struggling = request.fail_count > 0 && !request.dispatched && !request.reversed;
        if (!tags && !request.reversed) {
            draw_incident(page, at, &request);
        } else if (tags && (struggling || scale >= 3 * DETAIL_SCALE)) {
            draw_request_tag(page, at, &request);
        }
    }
}

void map_draw_markers(const painter *pen, const map_subject *map) {
    sheet page = {
        .pen = pen, .map = map, .shown = box_inset(canvas_bounds(&pen->target), -60, -30)};
    if (look_shows(map->look, LAYER_SERVICES)) {
        draw_vehicles(&page);
        draw_stations(&page);
    }
    if (look_shows(map->look, LAYER_REQUESTS)) {
        draw_requests(&page, false);
        draw_requests(&page, true);
    }
    if (look_shows(map->look, LAYER_LABELS)) {
        draw_names(&page);
    }
}
