#include "import/build.h"

#include "base/progress.h"
#include "import/fit.h"
#include "import/network.h"
#include "import/geometry/cell_cutter.h"

#include <math.h>

/* As many as leave room for the roads in a scene file that can be read back. */
enum { MAX_IMPORTED_EMITTERS = 3000000 };

typedef struct emitter_maker {
    scene *plan;
    emitter like;    /* the channel and the profile */
    double per_size; /* the amount for each square metre, metre or point */
    double kept;     /* the size on the map so far */
} emitter_maker;

static void take_piece(void *context, map_point centre, double size) {
    emitter_maker *maker = context;
    emitter made = maker->like;
    made.x = centre.x;
    made.z = centre.z;
    made.amount = (float)(size * maker->per_size);
    maker->kept += size;
    if (made.amount != 0 && maker->plan->emitters.count <= MAX_IMPORTED_EMITTERS) {
        ARRAY_PUSH(maker->plan->emitters, made);
    }
}

static double amount_per_size(const emitter_rule *rule, const feature *item) {
    static const double units[MEASURE_COUNT] = {1e-4, 1e-4, 1e-3, 1};
    const double levels = item->levels > 0 ? item->levels : rule->default_levels;
    return rule->scale * units[rule->measured] * (rule->measured == MEASURE_FLOOR ? levels : 1);
}

/* Returns the feature's whole size. */
static double share_feature(cell_cutter *cutter, const catalog *map, const feature *item,
                            measure measured) {
    const shape figure = feature_shape(map, item);
    if (item->far_side) {
        return 1;
    }
    if (measured == MEASURE_EACH) {
        share_point(cutter, item->anchor);
        return 1;
    }
    if (measured == MEASURE_LENGTH) {
        share_length(cutter, &figure);
        return shape_length(&figure);
    }
    share_area(cutter, &figure);
    return item->area;
}

/* For each channel that the rules know, the field's, or -1. */
static int *map_channels(const import_rules *rules, const field_settings *field) {
    int *channels = allocate(rules->known.count, sizeof *channels);
    for (size_t known = 0; known < rules->known.count; known++) {
        int channel = (int)field->channel_count - 1;
        while (channel >= 0 &&
               !amb_channel_names_match(rules->known.items[known], field->channels[channel])) {
            channel--;
        }
        channels[known] = channel;
    }
    return channels;
}

static bool add_emitters(const catalog *map, const verdict_list *verdicts, scene *plan,
                         import_report *report, problem *error) {
    emitter_maker maker = {.plan = plan};
    cell_cutter cutter = cutter_make(&plan->field, take_piece, &maker);
    int *channels = map_channels(map->rules, &plan->field);
    progress meter = progress_begin("sharing among cells", "features");
    const feature *counted = NULL;
    for (size_t i = 0; i < verdicts->count && plan->emitters.count <= MAX_IMPORTED_EMITTERS; i++) {
        const feature *item = &map->features.items[verdicts->items[i].feature_index];
        const emitter_rule *rule = &map->rules->emitters.items[verdicts->items[i].rule_index];
        if (channels[rule->channel] < 0) {
            report->without_channel++;
            continue;
        }
        maker.like =
            (emitter){.channel = (uint8_t)channels[rule->channel], .profile = rule->profile};
        maker.per_size = amount_per_size(rule, item);
        maker.kept = 0;
        const double whole = share_feature(&cutter, map, item, rule->measured);
        if (item != counted) {
            report_coverage(report, maker.kept, whole);
            counted = item;
        }
        if (maker.kept > 0 && maker.per_size != 0) {
            channel_report *channel = &report->channels[maker.like.channel];
            channel->features++;
            channel->total += maker.kept * maker.per_size;
            channel->measures |= 1u << rule->measured;
        }
        progress_update(&meter, i, (double)i / (double)verdicts->count);
    }
    progress_clear();
    free(channels);
    ARRAY_FREE(cutter.scratch);
    return plan->emitters.count <= MAX_IMPORTED_EMITTERS ||
           FAIL(error, "the scene would have over %d emitters; give a smaller --grid or --map-size",
                MAX_IMPORTED_EMITTERS);
}

/* A little more than the bulk, in steps that give the default grid cells of whole metres. */
static double fitted_size(double bulk) {
    enum { STEP = 64, SMALLEST = 256 };
    return fmax(SMALLEST, STEP * ceil(bulk * 1.02 / STEP));
}

static bool set_field(double bulk, const scene_overrides *flags, scene *made, problem *error) {
    const double widest = 1e6;
    if (bulk == 0) {
        return FAIL(error, "the rules make no emitter, road or station of these features; see "
                           "--rules in 'ambience import --help'");
    }
    /* Away from the middle, a map must be wider to hold the same. */
    const double shift =
        flags->has_center ? fmaxf(fabsf(flags->center_x), fabsf(flags->center_z)) : 0;
    const double size = fitted_size(bulk + 2 * shift);
    if (size > widest && !flags->has_map_size) {
        return FAIL(error,
                    "the data needs a map %.0f km wide, and the limit is %.0f km; import one place "
                    "at a time, and check the coordinate system (--crs)",
                    size / 1000, widest / 1000);
    }
    made->field.map_size = (float)size;
    return scene_apply_overrides(flags, made, error);
}

bool scene_from_catalog(catalog *map, const scene_overrides *flags, scene *plan,
                        import_report *report, problem *error) {
    *report = (import_report){0};
    verdict_list verdicts = {0};
    double bulk = 0;
    if (map->features.count > 0) {
        catalog_project(map, rough_middle(map));
        report->estimated_levels = classify(map, &verdicts);
        bulk = center_on_bulk(map, &verdicts);
    }
    report->made_nothing = bulk == 0;
    plan->projection = map->middle;
    plan->field = map->rules->field;
    plan->fixed_grid = true;
    const bool ok =
        set_field(bulk, flags, plan, error) && add_emitters(map, &verdicts, plan, report, error);
    ARRAY_FREE(verdicts);
    if (ok) {
        add_roads(map, plan, report);
        add_junctions(map, plan, report);
        add_stations(map, plan, report);
        add_districts(map, plan);
    }
    return ok;
}
