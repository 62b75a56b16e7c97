/* Each reporter looks at one part of the city, and posts its stories through a writer. */
#include "city/radio/station.h"
#include "city/radio/stories.h"

enum {
    ROUND_FRAMES = 1024,
    MAX_STORIES = 64,
    LOUD_AREAS = 5,
    SHORTAGE_FAILURES = 5,
    EMERGENCY_REPEAT_FRAMES = 16384
};

#define JAM_METRES 100.0f

typedef struct story_list {
    uint64_t random_bits;
    uint32_t count;
    amb_radio_tag tags[MAX_STORIES];
} story_list;

typedef struct reporter {
    void (*look)(const radio_station *radio, story_list *stories);
    amb_radio_input input;
    bool follows_incidents; /* also runs for each new incident, between rounds */
} reporter;

static void add_story(story_list *stories, amb_radio_tag tag) {
    if (stories->count < MAX_STORIES) {
        stories->tags[stories->count++] = tag;
    }
}

static amb_radio_tag incident_tag(const radio_station *radio, story_kind kind,
                                  const incident *call) {
    return story_tag_at(kind, call->report.kind, radio->context->scene, call->report.place);
}

static void report_incidents(const radio_station *radio, story_list *stories) {
    for (size_t index = 0; index < radio->services->incidents.count; index++) {
        const incident *call = &radio->services->incidents.items[index];
        if (!call->announced && !call->report.major) {
            add_story(stories, incident_tag(radio, STORY_INCIDENT, call));
        }
        if (call->vehicle == NO_INDEX &&
            request_entry(radio->services, call->request).record.fail_count >= SHORTAGE_FAILURES) {
            add_story(stories, incident_tag(radio, STORY_SHORTAGE, call));
        }
    }
}

static void report_emergencies(const radio_station *radio, story_list *stories) {
    for (size_t index = 0; index < radio->services->incidents.count; index++) {
        const incident *call = &radio->services->incidents.items[index];
        if (!call->announced && call->report.major) {
            amb_radio_tag tag = incident_tag(radio, STORY_MAJOR_INCIDENT, call);
            /* One that the user started is always announced. */
            tag.emergency_frame_delay = call->by_edit ? 0 : EMERGENCY_REPEAT_FRAMES;
            add_story(stories, tag);
        }
    }
}

static void report_weather(const radio_station *radio, story_list *stories) {
    add_story(stories, story_tag(STORY_WEATHER, radio->context->weather.now));
}

static void report_queues(const radio_station *radio, story_list *stories) {
    float longest = JAM_METRES;
    const junction *worst = NULL;
    for (size_t i = 0; i < radio->services->roads->approaches.count; i++) {
        const approach *entry = &radio->services->roads->approaches.items[i];
        const float metres = traffic_queue_metres(radio->services->traffic, entry->link);
        if (metres > longest) {
            longest = metres;
            worst = &radio->context->scene->junctions.items[entry->junction];
        }
    }
    if (worst != NULL) {
        add_story(stories, story_tag_at(STORY_JAM, 0, radio->context->scene,
                                        (map_point){worst->x, worst->z}));
    }
}

/* The busiest zone that is in none of the areas `taken`, or NO_INDEX. */
static uint32_t busiest_zone(const radio_station *radio, const uint32_t *taken,
                             uint32_t taken_count) {
    const zone_survey *survey = &radio->context->survey;
    uint32_t busiest = NO_INDEX;
    float most = 0;
    for (uint32_t index = 0; index < survey->side * survey->side; index++) {
        if (survey->zones[index].activity > most) {
            const uint32_t area = area_at(radio->context->scene, survey_zone_center(survey, index));
            uint32_t i = 0;
            while (i < taken_count && taken[i] != area) {
                i++;
            }
            if (i == taken_count) {
                most = survey->zones[index].activity;
                busiest = index;
            }
        }
    }
    return busiest;
}

static void report_districts(const radio_station *radio, story_list *stories) {
    uint32_t areas[LOUD_AREAS];
    for (uint32_t rank = 0; rank < LOUD_AREAS; rank++) {
        const uint32_t index = busiest_zone(radio, areas, rank);
        if (index == NO_INDEX) {
            return;
        }
        const map_point place = survey_zone_center(&radio->context->survey, index);
        areas[rank] = area_at(radio->context->scene, place);
        add_story(stories, story_tag_at(rank == 0 ? STORY_LOUDEST : STORY_LOUD,
                                        radio->context->survey.zones[index].channel,
                                        radio->context->scene, place));
        if (stories->random_bits % LOUD_AREAS == rank) {
            const uint32_t advert = (uint32_t)(stories->random_bits / LOUD_AREAS % ADVERT_COUNT);
            add_story(stories, story_tag_at(STORY_ADVERT, advert, radio->context->scene, place));
        }
    }
}

static const reporter reporters[] = {
    {report_incidents, AMB_RADIO_INPUT_NORMAL, true},
    {report_emergencies, AMB_RADIO_INPUT_EMERGENCY, true},
    {report_weather, AMB_RADIO_INPUT_NORMAL, false},
    {report_queues, AMB_RADIO_INPUT_NORMAL, false},
    {report_districts, AMB_RADIO_INPUT_NORMAL, false},
};

static void run_reporter(radio_station *radio, uint32_t index) {
    story_list stories = {.random_bits = random_next(&radio->random)};
    reporters[index].look(radio, &stories);
    amb_radio_writer *writer = NULL;
    if (context_check(radio->context, amb_radio_writer_open(radio->tags, reporters[index].input,
                                                            index + 1, MAX_STORIES, &writer))) {
        context_check(radio->context, amb_radio_writer_push(writer, stories.tags, stories.count));
        amb_radio_writer_close(writer);
    }
}

static void report_accepted(radio_station *radio, amb_radio_input input, city_event_type type) {
    const amb_radio_tag *tags = NULL;
    uint32_t count = 0;
    context_check(radio->context, amb_radio_get_accepted(radio->tags, input, &tags, &count));
    for (uint32_t i = 0; i < count; i++) {
        radio_report_tag(radio, type, &tags[i]);
    }
}

void radio_gather(radio_station *radio) {
    const bool weather_changed = radio->reported_weather != radio->context->weather.now;
    if (weather_changed) {
        radio->reported_weather = radio->context->weather.now;
        context_check(radio->context, amb_radio_flush(radio->tags, AMB_SEGMENT_WEATHER));
    }
    const bool whole_round = weather_changed || radio->context->frame >= radio->next_round;
    if (whole_round) {
        radio->next_round = radio->context->frame + ROUND_FRAMES;
    }
    bool new_incident = false;
    for (size_t index = 0; index < radio->services->incidents.count; index++) {
        new_incident = new_incident || !radio->services->incidents.items[index].announced;
    }
    for (uint32_t index = 0; index < COUNT_OF(reporters); index++) {
        if (whole_round || (new_incident && reporters[index].follows_incidents)) {
            run_reporter(radio, index);
        }
    }
    context_check(radio->context, amb_radio_update(radio->tags, radio->context->frame, 0));
    for (size_t index = 0; index < radio->services->incidents.count; index++) {
        radio->services->incidents.items[index].announced = true;
    }
    report_accepted(radio, AMB_RADIO_INPUT_NORMAL, EVENT_RADIO_ACCEPTED);
    report_accepted(radio, AMB_RADIO_INPUT_EMERGENCY, EVENT_EMERGENCY_ACCEPTED);
}
