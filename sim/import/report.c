#include "import/report.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { LISTED_TAGS = 12 };

void report_coverage(import_report *report, double kept, double whole) {
    if (kept == 0 && whole > 0) {
        report->outside++;
    } else if (kept < whole * 0.999) {
        report->cut++;
    }
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static const char *unit_of(unsigned measures) {
    static const char *const units[MEASURE_COUNT] = {"ha of floor", "ha of land", "km", ""};
    for (unsigned i = 0; i < MEASURE_COUNT; i++) {
        if (measures == 1u << i) {
            return units[i];
        }
    }
    return (measures & 1u << MEASURE_LENGTH) != 0 ? "ha and km" : "ha";
}

static void print_channels(const import_report *report, const scene *plan, FILE *stream) {
    (void)fprintf(stream, "\n  %-24s %9s %12s\n", "channel", "features", "amount");
    for (uint32_t i = 0; i < plan->field.channel_count; i++) {
        const channel_report *channel = &report->channels[i];
        char name[4 * AMB_MAX_CHANNEL_NAME];
        text_escape(name, sizeof name, plan->field.channels[i]);
        (void)fprintf(stream, "  %-24s", name);
        if (channel->features > 0) {
            const char *unit = unit_of(channel->measures);
            (void)fprintf(stream, " %9zu %12.3f%s%s\n", channel->features, channel->total,
                          unit[0] != '\0' ? " " : "", unit);
        } else if (plan->roads.count > 0 && amb_channel_names_match(name, "traffic")) {
            (void)fprintf(stream, " %9s %12s from the roads, as the city runs\n", "-", "-");
        } else {
            (void)fprintf(stream, " %9s %12s\n", "-", "-");
        }
    }
}

static void print_network(const import_report *report, const scene *plan, FILE *stream) {
    size_t stations[SERVICE_COUNT] = {0};
    for (size_t i = 0; i < plan->stations.count; i++) {
        stations[plan->stations.items[i].service_id]++;
    }
    (void)fprintf(stream, "\n  %-10s %zu\n", "emitters", plan->emitters.count);
    (void)fprintf(stream, "  %-10s %zu, %.1f km in all\n", "roads", plan->roads.count,
                  report->road_metres / 1000);
    (void)fprintf(stream, "  %-10s %zu, from %zu signal%s", "junctions", plan->junctions.count,
                  report->signals, plural(report->signals));
    if (report->junctions_without_roads > 0) {
        (void)fprintf(stream, "; %zu more had no road", report->junctions_without_roads);
    }
    (void)fprintf(stream, "\n  %-10s %zu fire, %zu police, %zu medical\n", "stations",
                  stations[SERVICE_FIRE], stations[SERVICE_POLICE], stations[SERVICE_MEDICAL]);
    (void)fprintf(stream, "  %-10s %zu\n", "districts", plan->districts.count);
}

typedef struct tag_count {
    const char *text;
    long long count;
} tag_count;

static int commonest_first(const void *first, const void *second) {
    const tag_count *a = first;
    const tag_count *b = second;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : strcmp(a->text, b->text);
}

void report_unmatched(const catalog *map, FILE *stream) {
    json_t *tally = map->unmatched_tags;
    tag_count *tags = allocate(json_object_size(tally), sizeof *tags);
    size_t count = 0;
    for (void *at = json_object_iter(tally); at != NULL; at = json_object_iter_next(tally, at)) {
        tags[count++] =
            (tag_count){json_object_iter_key(at), json_integer_value(json_object_iter_value(at))};
    }
    qsort(tags, count, sizeof *tags, commonest_first);
    (void)fprintf(stream, "No rule matched %zu feature%s%s\n", map->unmatched_count,
                  plural(map->unmatched_count), count > 0 ? ". The commonest tags:" : ".");
    for (size_t i = 0; i < count && i < LISTED_TAGS; i++) {
        char text[400];
        text_escape(text, sizeof text, tags[i].text);
        (void)fprintf(stream, "  %9lld  %s\n", tags[i].count, text);
    }
    free(tags);
}

void report_print(const import_report *report, const catalog *map, const scene *plan,
                  FILE *stream) {
    const projection *middle = &plan->projection;
    (void)fprintf(stream,
                  "Read %zu feature%s. The map is %g m wide, in %u x %u cells of %g m, with its "
                  "origin at %.5f %c, %.5f %c.\n",
                  map->read_count, plural(map->read_count), plan->field.map_size, plan->field.grid,
                  plan->field.grid, plan->field.map_size / (float)plan->field.grid,
                  fabs(middle->latitude), middle->latitude < 0 ? 'S' : 'N', fabs(middle->longitude),
                  middle->longitude < 0 ? 'W' : 'E');
    print_channels(report, plan, stream);
    print_network(report, plan, stream);
    (void)fprintf(stream, "\nOutside the map: %zu feature%s, and part of %zu more.\n",
                  report->outside, plural(report->outside), report->cut);
    if (report->estimated_levels > 0) {
        (void)fprintf(stream, "Levels taken from the neighbours: %zu building%s.\n",
                      report->estimated_levels, plural(report->estimated_levels));
    }
    if (report->without_channel > 0) {
        (void)fprintf(stream, "For channels that --channels leaves out: %zu feature%s.\n",
                      report->without_channel, plural(report->without_channel));
    }
    report_unmatched(map, stream);
}
