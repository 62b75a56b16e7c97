#include "city/radio/stories.h"

#include "base/random.h"
#include "city/common/weather.h"
#include "city/roads/network.h"

#include <stdio.h>
#include <string.h>

/* An event id reads in decimal as K SSS AAAAA: kind, subject and area. */
enum { AREA_LIMIT = 100000, SUBJECT_LIMIT = 1000, WORDINGS = 3, SONG_WORDS = 12 };

static const amb_segment segments[] = {
    [STORY_INCIDENT] = AMB_SEGMENT_NEWS,     [STORY_MAJOR_INCIDENT] = AMB_SEGMENT_EMERGENCY,
    [STORY_SHORTAGE] = AMB_SEGMENT_PSA,      [STORY_JAM] = AMB_SEGMENT_NEWS,
    [STORY_LOUDEST] = AMB_SEGMENT_TALKSHOW,  [STORY_LOUD] = AMB_SEGMENT_TALKSHOW,
    [STORY_ADVERT] = AMB_SEGMENT_COMMERCIAL, [STORY_WEATHER] = AMB_SEGMENT_WEATHER,
    [STORY_SONG] = AMB_SEGMENT_PLAYLIST,
};

/* Each of these is followed by "in" and an area's name. */
static const char *const incidents[SERVICE_COUNT][WORDINGS] = {
    [SERVICE_FIRE] = {"Fire breaks out", "Smoke rises from a roof", "Kitchen fire reported"},
    [SERVICE_POLICE] = {"Break-in reported", "Police seek a car thief", "Shop robbed"},
    [SERVICE_MEDICAL] = {"Ambulance called to a fall", "Cyclist hurt", "Passer-by taken ill"},
};
static const char *const major_incidents[SERVICE_COUNT] = {
    [SERVICE_FIRE] = "Keep windows shut: large fire",
    [SERVICE_POLICE] = "Stay indoors: armed robbery",
    [SERVICE_MEDICAL] = "Keep the roads clear: serious accident",
};
static const char *const shortages[SERVICE_COUNT] = {
    [SERVICE_FIRE] = "Take care with flames: no fire engine is free for a call",
    [SERVICE_POLICE] = "Lock your doors: no patrol is free for a call",
    [SERVICE_MEDICAL] = "Call only if urgent: no ambulance is free for a patient",
};
static const char *const adverts[ADVERT_COUNT] = {
    "Bread still warm from the bakery",    "Half-price tyres this week",
    "A table is waiting for you",          "New flats with quiet windows",
    "Everything must go at the shoe shop", "Two tickets for one at the cinema",
};

static const char *const forecasts[WEATHER_COUNT] = {
    [WEATHER_CLEAR] = "Clear skies over the whole city",
    [WEATHER_CLOUDS] = "Clouds are moving in, but it stays dry",
    [WEATHER_FOG] = "Thick fog: drive slowly, with your lights on",
    [WEATHER_WIND] = "A stiff wind is getting up",
    [WEATHER_RAIN] = "Steady rain, and slippery roads",
    [WEATHER_STORM] = "A storm is overhead: expect many call-outs",
};

static const char *const song_beginnings[SONG_WORDS] = {
    "Midnight", "Harbour", "Neon",     "Sunday", "Concrete", "Slow",
    "Rooftop",  "Amber",   "Suburban", "Paper",  "Electric", "Northbound"};
static const char *const song_endings[SONG_WORDS] = {"Tram",   "Lights",   "Waltz",  "Shift",
                                                     "Garden", "Ferry",    "Rain",   "Avenue",
                                                     "Blues",  "Crossing", "Echoes", "Lullaby"};

static uint32_t third_of_map(const field_settings *field, float offset) {
    return offset < -field->map_size / 6 ? 0 : offset > field->map_size / 6 ? 2 : 1;
}

uint32_t area_at(const scene_def *scene, map_point place) {
    if (scene->districts.count == 0) {
        return third_of_map(&scene->field, place.x - scene->field.center_x) +
               third_of_map(&scene->field, place.z - scene->field.center_z) * 3;
    }
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t index = 0; index < scene->districts.count; index++) {
        const district *area = &scene->districts.items[index];
        const float distance = point_distance((map_point){area->x, area->z}, place);
        if (distance < least) {
            least = distance;
            nearest = index;
        }
    }
    return nearest;
}

const char *area_name(const scene_def *scene, uint32_t area) {
    static const char *const ninths[] = {"the south-west", "the south",  "the south-east",
                                         "the west",       "the centre", "the east",
                                         "the north-west", "the north",  "the north-east"};
    return scene->districts.count > 0 ? scene->districts.items[area].name : ninths[area];
}

amb_radio_tag story_tag(story_kind kind, uint32_t subject) {
    return (amb_radio_tag){.event = ((uint64_t)kind * SUBJECT_LIMIT + subject) * AREA_LIMIT,
                           .segment = segments[kind]};
}

amb_radio_tag story_tag_at(story_kind kind, uint32_t subject, const scene_def *scene,
                           map_point place) {
    amb_radio_tag tag = story_tag(kind, subject);
    tag.event += area_at(scene, place);
    memcpy(&tag.target, &place, sizeof tag.target);
    return tag;
}

/* What people would blame for a channel's sound. */
static const char *noise_maker(const char *channel) {
    static const char *const makers[AMB_DEFAULT_CHANNEL_COUNT] = {
        [AMB_CHANNEL_RESIDENTIAL_LOW] = "lawnmowers",
        [AMB_CHANNEL_RESIDENTIAL_MEDIUM] = "neighbours",
        [AMB_CHANNEL_RESIDENTIAL_HIGH] = "tower blocks",
        [AMB_CHANNEL_RESIDENTIAL_MIXED] = "corner bars",
        [AMB_CHANNEL_RESIDENTIAL_LOW_RENT] = "thin walls",
        [AMB_CHANNEL_COMMERCIAL_LOW] = "shops",
        [AMB_CHANNEL_COMMERCIAL_HIGH] = "shopping crowds",
        [AMB_CHANNEL_OFFICE_LOW] = "offices",
        [AMB_CHANNEL_OFFICE_HIGH] = "office towers",
        [AMB_CHANNEL_INDUSTRIAL] = "factories",
        [AMB_CHANNEL_OIL] = "oil pumps",
        [AMB_CHANNEL_ORE] = "mine",
        [AMB_CHANNEL_AGRICULTURE] = "tractors",
        [AMB_CHANNEL_FORESTRY] = "chainsaws"};
    for (uint32_t known = 0; known < AMB_DEFAULT_CHANNEL_COUNT; known++) {
        if (makers[known] != NULL &&
            amb_channel_names_match(channel, amb_default_channel_name(known))) {
            return makers[known];
        }
    }
    return channel;
}

#define SAY(line, ...) (void)snprintf((line).text, sizeof(line).text, __VA_ARGS__)

headline story_headline(const scene_def *scene, const amb_radio_tag *tag) {
    const story_kind kind = (story_kind)(tag->event / AREA_LIMIT / SUBJECT_LIMIT);
    const uint64_t subject = tag->event / AREA_LIMIT % SUBJECT_LIMIT;
    const char *area = area_name(scene, (uint32_t)(tag->event % AREA_LIMIT));
    headline line = {.has_place = kind != STORY_WEATHER && kind != STORY_SONG};
    memcpy(&line.place, &tag->target, sizeof line.place);
    switch (kind) {
    case STORY_INCIDENT:
        SAY(line, "%s in %s", incidents[subject][random_mix(tag->target) % WORDINGS], area);
        break;
    case STORY_MAJOR_INCIDENT:
        SAY(line, "%s in %s", major_incidents[subject], area);
        break;
    case STORY_SHORTAGE:
        SAY(line, "%s in %s", shortages[subject], area);
        break;
    case STORY_JAM:
        SAY(line, "Long queues at the lights in %s", area);
        break;
    case STORY_LOUDEST:
        SAY(line, "Nowhere is louder than %s: is it the %s?", area,
            noise_maker(scene->field.channels[subject]));
        break;
    case STORY_LOUD:
        SAY(line, "Callers from %s on living with the %s", area,
            noise_maker(scene->field.channels[subject]));
        break;
    case STORY_ADVERT:
        SAY(line, "%s in %s", adverts[subject], area);
        break;
    case STORY_WEATHER:
        SAY(line, "%s", forecasts[subject]);
        break;
    case STORY_SONG:
        SAY(line, "Now playing: \"%s %s\"", song_beginnings[subject / SONG_WORDS],
            song_endings[subject % SONG_WORDS]);
        break;
    }
    return line;
}
