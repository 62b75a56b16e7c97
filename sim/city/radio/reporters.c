/* Each reporter runs on a worker thread with a writer of its own, and only reads the city, which
 * stands still meanwhile. */
#include "city/radio/stories.h"
#include "city/state.h"

enum {
    ROUND_FRAMES = 1024,
    STORIES_A_REPORT = 64,
    LOUD_AREAS = 5,
    SHORTAGE_FAILURES = 5,
    EMERGENCY_REPEAT_FRAMES = 16384
};

#define JAM_METRES 100.0f

typedef struct notebook {
    uint64_t dice; /* a random number of the radio's */
    uint32_t count;
    amb_radio_tag tags[STORIES_A_REPORT];
} notebook;

typedef struct reporter {
    void (*look)(const city *town, notebook *notes);
    amb_radio_input input;
    bool follows_incidents; /* goes out for each new one, besides the rounds */
} reporter;

typedef struct assignment {
    const reporter *who;
    amb_radio_writer *writer;
    uint64_t dice;
    amb_status status;
} assignment;

typedef struct outing {
    const city *town;
    assignment assignments[REPORTER_COUNT];
} outing;

static void jot(notebook *notes, amb_radio_tag tag) {
    if (notes->count < STORIES_A_REPORT) {
        notes->tags[notes->count++] = tag;
    }
}

static amb_radio_tag incident_tag(const city *town, story_kind kind, const incident *event) {
    return story_tag_at(kind, event->report.kind, &town->plan, event->report.place);
}

static void look_at_incidents(const city *town, notebook *notes) {
    for (size_t index = 0; index < town->help.incidents.count; index++) {
        const incident *event = &town->help.incidents.items[index];
        if (!event->announced && !event->report.major) {
            jot(notes, incident_tag(town, STORY_INCIDENT, event));
        }
        if (event->vehicle == NO_INDEX &&
            ticket_entry(&town->help, event->call).record.fail_count >= SHORTAGE_FAILURES) {
            jot(notes, incident_tag(town, STORY_SHORTAGE, event));
        }
    }
}

static void look_at_emergencies(const city *town, notebook *notes) {
    for (size_t index = 0; index < town->help.incidents.count; index++) {
        const incident *event = &town->help.incidents.items[index];
        if (!event->announced && event->report.major) {
            amb_radio_tag tag = incident_tag(town, STORY_MAJOR_INCIDENT, event);
            /* Whoever starts one expects to hear of it. */
            tag.emergency_frame_delay = event->by_edit ? 0 : EMERGENCY_REPEAT_FRAMES;
            jot(notes, tag);
        }
    }
}

static void look_at_sky(const city *town, notebook *notes) {
    jot(notes, story_tag(STORY_WEATHER, town->climate.now));
}

static void look_at_queues(const city *town, notebook *notes) {
    float longest = JAM_METRES;
    const junction *worst = NULL;
    for (size_t i = 0; i < town->roads.approaches.count; i++) {
        const approach *entry = &town->roads.approaches.items[i];
        const float metres = traffic_queue_metres(&town->flow, entry->link);
        if (metres > longest) {
            longest = metres;
            worst = &town->plan.junctions.items[entry->junction];
        }
    }
    if (worst != NULL) {
        jot(notes, story_tag_at(STORY_JAM, 0, &town->plan, (map_point){worst->x, worst->z}));
    }
}

/* The busiest zone that is in none of the areas `taken`, or NO_INDEX. */
static uint32_t busiest_zone(const city *town, const uint32_t *taken, uint32_t taken_count) {
    const survey *map = &town->map;
    uint32_t busiest = NO_INDEX;
    float most = 0;
    for (uint32_t index = 0; index < map->side * map->side; index++) {
        if (map->zones[index].bustle > most) {
            const uint32_t area = area_at(&town->plan, survey_zone_center(map, index));
            uint32_t i = 0;
            while (i < taken_count && taken[i] != area) {
                i++;
            }
            if (i == taken_count) {
                most = map->zones[index].bustle;
                busiest = index;
            }
        }
    }
    return busiest;
}

static void look_at_districts(const city *town, notebook *notes) {
    uint32_t areas[LOUD_AREAS];
    for (uint32_t rank = 0; rank < LOUD_AREAS; rank++) {
        const uint32_t index = busiest_zone(town, areas, rank);
        if (index == NO_INDEX) {
            return;
        }
        const map_point place = survey_zone_center(&town->map, index);
        areas[rank] = area_at(&town->plan, place);
        jot(notes, story_tag_at(rank == 0 ? STORY_LOUDEST : STORY_LOUD,
                                town->map.zones[index].channel, &town->plan, place));
        if (notes->dice % LOUD_AREAS == rank) {
            const uint32_t advert = (uint32_t)(notes->dice / LOUD_AREAS % ADVERT_COUNT);
            jot(notes, story_tag_at(STORY_ADVERT, advert, &town->plan, place));
        }
    }
}

static const reporter reporters[REPORTER_COUNT] = {
    {look_at_incidents, AMB_RADIO_INPUT_NORMAL, true},
    {look_at_emergencies, AMB_RADIO_INPUT_EMERGENCY, true},
    {look_at_sky, AMB_RADIO_INPUT_NORMAL, false},
    {look_at_queues, AMB_RADIO_INPUT_NORMAL, false},
    {look_at_districts, AMB_RADIO_INPUT_NORMAL, false},
};

static void report(void *context, uint32_t index) {
    outing *trip = context;
    assignment *task = &trip->assignments[index];
    notebook notes = {.dice = task->dice};
    task->who->look(trip->town, &notes);
    task->status = amb_radio_writer_push(task->writer, notes.tags, notes.count);
    amb_radio_writer_close(task->writer);
}

static uint32_t assign(city *town, bool whole_round, outing *trip) {
    bool fresh_incident = false;
    for (size_t index = 0; index < town->help.incidents.count; index++) {
        fresh_incident = fresh_incident || !town->help.incidents.items[index].announced;
    }
    uint32_t count = 0;
    for (uint32_t key = 1; key <= REPORTER_COUNT; key++) {
        const reporter *who = &reporters[key - 1];
        if (whole_round || (fresh_incident && who->follows_incidents)) {
            assignment *task = &trip->assignments[count];
            *task = (assignment){.who = who, .dice = random_next(&town->news.chance)};
            count += city_expect(town, amb_radio_writer_open(town->news.radio, who->input, key,
                                                             STORIES_A_REPORT, &task->writer));
        }
    }
    return count;
}

static void report_accepted(city *town, amb_radio_input input, city_event_type type) {
    const amb_radio_tag *tags = NULL;
    uint32_t count = 0;
    city_expect(town, amb_radio_get_accepted(town->news.radio, input, &tags, &count));
    for (uint32_t i = 0; i < count; i++) {
        newsroom_report_tag(town, type, &tags[i]);
    }
}

void newsroom_gather(city *town) {
    newsroom *news = &town->news;
    const bool sky_changed = news->reported_sky != town->climate.now;
    if (sky_changed) {
        news->reported_sky = town->climate.now;
        city_expect(town, amb_radio_flush(news->radio, AMB_SEGMENT_WEATHER));
    }
    const bool whole_round = sky_changed || town->frame >= news->next_round;
    if (whole_round) {
        news->next_round = town->frame + ROUND_FRAMES;
    }
    outing trip = {.town = town};
    const uint32_t count = assign(town, whole_round, &trip);
    workers_start(town->crew, report, &trip, count);
    const amb_status updated = amb_radio_update(news->radio, town->frame, AMB_WAIT_FOREVER);
    workers_finish(town->crew);

    city_expect(town, updated);
    for (uint32_t i = 0; i < count; i++) {
        city_expect(town, trip.assignments[i].status);
    }
    for (size_t index = 0; index < town->help.incidents.count; index++) {
        town->help.incidents.items[index].announced = true;
    }
    report_accepted(town, AMB_RADIO_INPUT_NORMAL, EVENT_RADIO_ACCEPTED);
    report_accepted(town, AMB_RADIO_INPUT_EMERGENCY, EVENT_EMERGENCY_ACCEPTED);
}
