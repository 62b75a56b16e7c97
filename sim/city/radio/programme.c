#include "city/radio/station.h"
#include "city/radio/stories.h"

_Static_assert((int)BROADCAST_SEGMENTS == (int)AMB_SEGMENT_COUNT, "the library's segments");

/* Five and eight seconds at 60 frames a second: time to read a headline. */
enum { SLOT_FRAMES = 304, EMERGENCY_FRAMES = 480 };

/* A segment with nothing to say is passed over, except the playlist. */
static const amb_segment programme[] = {
    AMB_SEGMENT_NEWS, AMB_SEGMENT_WEATHER, AMB_SEGMENT_TALKSHOW,   AMB_SEGMENT_NEWS,
    AMB_SEGMENT_PSA,  AMB_SEGMENT_NEWS,    AMB_SEGMENT_COMMERCIAL, AMB_SEGMENT_PLAYLIST};

amb_status radio_init(radio_station *radio, service_state *services, uint64_t seed) {
    amb_radio_def def;
    amb_radio_def_init(&def, sizeof def);
    def.segment_capacity = BROADCAST_BUFFER;
    *radio = (radio_station){.context = services->context, .services = services, .random = {seed}};
    const amb_status status = amb_radio_create(&def, &radio->tags);
    return status == AMB_OK ? amb_radio_set_mode(radio->tags, AMB_RADIO_MODE_GAME, 0) : status;
}

void radio_free(radio_station *radio) {
    amb_radio_destroy(radio->tags);
}

void radio_report_tag(const radio_station *radio, city_event_type type, const amb_radio_tag *tag) {
    if (radio->context->sink != NULL) {
        const headline line = story_headline(radio->context->scene, tag);
        context_report(radio->context, (city_event){.type = type,
                                                    .story = tag->event,
                                                    .segment = (uint32_t)tag->segment,
                                                    .headline = line.text});
    }
}

static void begin_slot(radio_station *radio, amb_segment segment, headline line) {
    broadcast *now = &radio->now;
    now->segment = (uint32_t)segment;
    now->on_air = line;
    now->emergency = segment == AMB_SEGMENT_EMERGENCY;
    now->emergencies += now->emergency;
    now->began = radio->context->frame;
    now->ends = radio->context->frame + (now->emergency ? EMERGENCY_FRAMES : SLOT_FRAMES);
}

static void air(radio_station *radio, const amb_radio_tag *tag) {
    begin_slot(radio, tag->segment, story_headline(radio->context->scene, tag));
    radio->now.aired++;
    radio_report_tag(radio, EVENT_RADIO_AIRED, tag);
}

/* The radio turns down a song that was played lately, and then another is tried. */
static void keep_a_song_ready(radio_station *radio) {
    uint32_t ready = 0;
    context_check(radio->context,
                  amb_radio_peek(radio->tags, AMB_SEGMENT_PLAYLIST, NULL, 0, &ready));
    if (ready == 0) {
        const amb_radio_tag song = story_tag(STORY_SONG, random_below(&radio->random, SONG_COUNT));
        context_check(radio->context,
                      amb_radio_push(radio->tags, AMB_RADIO_INPUT_NORMAL, &song, 1));
    }
}

static void air_next_segment(radio_station *radio) {
    for (;;) {
        const amb_segment segment = programme[radio->next_slot];
        radio->next_slot = (radio->next_slot + 1) % COUNT_OF(programme);
        /* Talk show topics do not age, so the oldest is next. Otherwise the newest is. */
        amb_radio_tag tag;
        if (segment == AMB_SEGMENT_TALKSHOW ? amb_radio_pop_oldest(radio->tags, segment, &tag)
                                            : amb_radio_pop_newest(radio->tags, segment, &tag)) {
            air(radio, &tag);
            return;
        }
        if (segment == AMB_SEGMENT_PLAYLIST) {
            begin_slot(radio, segment, (headline){.text = "Music, without a break"});
            return;
        }
    }
}

void radio_broadcast(radio_station *radio) {
    const broadcast *now = &radio->now;
    const bool slot_is_over = radio->context->frame >= now->ends;
    amb_radio_tag tag;
    if ((slot_is_over || !now->emergency) && amb_radio_pop_emergency(radio->tags, &tag)) {
        air(radio, &tag);
    } else if (slot_is_over) {
        air_next_segment(radio);
        keep_a_song_ready(radio);
    }
}

broadcast radio_status(const radio_station *radio) {
    broadcast now = radio->now;
    amb_radio_info info;
    if (amb_radio_get_info(radio->tags, &info, sizeof info) == AMB_OK) {
        now.accepted = info.accepted;
        now.suppressed = info.suppressed;
        now.dropped = info.dropped + info.displaced;
    }
    return now;
}

size_t radio_headlines(const radio_station *radio, uint32_t segment,
                       headline headlines[BROADCAST_BUFFER]) {
    amb_radio_tag tags[BROADCAST_BUFFER];
    uint32_t count = 0;
    if (segment == AMB_SEGMENT_EMERGENCY) {
        amb_radio_peek_emergencies(radio->tags, tags, BROADCAST_BUFFER, &count);
    } else {
        amb_radio_peek(radio->tags, (amb_segment)segment, tags, BROADCAST_BUFFER, &count);
    }
    count = count < BROADCAST_BUFFER ? count : BROADCAST_BUFFER;
    for (uint32_t i = 0; i < count; i++) {
        headlines[i] = story_headline(radio->context->scene, &tags[count - 1 - i]);
    }
    return count;
}

const char *broadcast_segment_name(uint32_t segment) {
    return amb_segment_name((amb_segment)segment);
}
