/* What the radio's tags mean. An event id holds the kind of story, its subject and its area, so the
 * same news from the same district is a repeat. The target holds the exact place. */
#ifndef AMBIENCE_SIM_CITY_STORIES_H
#define AMBIENCE_SIM_CITY_STORIES_H

#include "city/radio/broadcast.h"

#include <ambience/radio.h>

typedef enum story_kind {
    STORY_INCIDENT = 1,   /* the subject is a service */
    STORY_MAJOR_INCIDENT, /* a service */
    STORY_SHORTAGE,       /* a service */
    STORY_JAM,            /* none */
    STORY_LOUDEST,        /* a channel */
    STORY_LOUD,           /* a channel */
    STORY_ADVERT,         /* below ADVERT_COUNT */
    STORY_WEATHER,        /* a weather_kind; it has no place */
    STORY_SONG            /* below SONG_COUNT; it has no place */
} story_kind;

enum { ADVERT_COUNT = 6, SONG_COUNT = 144 };

/* The nearest district or, where the scene has none, one of nine parts of the map. */
uint32_t area_at(const scene_def *scene, map_point place);
const char *area_name(const scene_def *scene, uint32_t area);

amb_radio_tag story_tag(story_kind kind, uint32_t subject);
amb_radio_tag story_tag_at(story_kind kind, uint32_t subject, const scene_def *scene,
                           map_point place);

headline story_headline(const scene_def *scene, const amb_radio_tag *tag);

#endif
