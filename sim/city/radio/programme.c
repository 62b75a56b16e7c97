#include "city/radio/stories.h"
#include "city/state.h"

_Static_assert((int)BROADCAST_SEGMENTS == (int)AMB_SEGMENT_COUNT, "the library's segments");

/* Five and eight seconds at 60 frames a second: time to read a headline. */
enum { SLOT_FRAMES = 304, EMERGENCY_FRAMES = 480 };

/* A segment with nothing to say is passed over, except the playlist. */
static const amb_segment programme[] = {
    AMB_SEGMENT_NEWS, AMB_SEGMENT_WEATHER, AMB_SEGMENT_TALKSHOW,   AMB_SEGMENT_NEWS,
    AMB_SEGMENT_PSA,  AMB_SEGMENT_NEWS,    AMB_SEGMENT_COMMERCIAL, AMB_SEGMENT_PLAYLIST};

amb_status newsroom_init(newsroom *news, uint64_t seed) {
    amb_radio_def def;
    amb_radio_def_init(&def, sizeof def);
    def.segment_capacity = BROADCAST_BUFFER;
    news->chance.state = seed;
    const amb_status status = amb_radio_create(&def, &news->radio);
    return status == AMB_OK ? amb_radio_set_mode(news->radio, AMB_RADIO_MODE_GAME, 0) : status;
}

void newsroom_free(newsroom *news) {
    amb_radio_destroy(news->radio);
}

void newsroom_report_tag(const city *town, city_event_type type, const amb_radio_tag *tag) {
    if (town->sink != NULL) {
        const headline line = story_headline(&town->plan, tag);
        city_report(town, (city_event){.type = type,
                                       .story = tag->event,
                                       .segment = (uint32_t)tag->segment,
                                       .headline = line.text});
    }
}

static void begin_slot(city *town, amb_segment segment, headline line) {
    broadcast *now = &town->news.now;
    now->segment = (uint32_t)segment;
    now->on_air = line;
    now->emergency = segment == AMB_SEGMENT_EMERGENCY;
    now->emergencies += now->emergency;
    now->began = town->frame;
    now->ends = town->frame + (now->emergency ? EMERGENCY_FRAMES : SLOT_FRAMES);
}

static void air(city *town, const amb_radio_tag *tag) {
    begin_slot(town, tag->segment, story_headline(&town->plan, tag));
    town->news.now.aired++;
    newsroom_report_tag(town, EVENT_RADIO_AIRED, tag);
}

/* The radio turns down a song that was played lately, and then another is tried. */
static void keep_a_song_ready(city *town) {
    newsroom *news = &town->news;
    uint32_t ready = 0;
    city_expect(town, amb_radio_peek(news->radio, AMB_SEGMENT_PLAYLIST, NULL, 0, &ready));
    if (ready == 0) {
        const amb_radio_tag song = story_tag(STORY_SONG, random_below(&news->chance, SONG_COUNT));
        city_expect(town, amb_radio_push(news->radio, AMB_RADIO_INPUT_NORMAL, &song, 1));
    }
}

static void air_next_segment(city *town) {
    newsroom *news = &town->news;
    for (;;) {
        const amb_segment segment = programme[news->next_slot];
        news->next_slot = (news->next_slot + 1) % COUNT_OF(programme);
        /* Topics keep, and so take turns; everything else goes stale. */
        amb_radio_tag tag;
        if (segment == AMB_SEGMENT_TALKSHOW ? amb_radio_pop_oldest(news->radio, segment, &tag)
                                            : amb_radio_pop_newest(news->radio, segment, &tag)) {
            air(town, &tag);
            return;
        }
        if (segment == AMB_SEGMENT_PLAYLIST) {
            begin_slot(town, segment, (headline){.text = "Music, without a break"});
            return;
        }
    }
}

void newsroom_broadcast(city *town) {
    const broadcast *now = &town->news.now;
    const bool slot_is_over = town->frame >= now->ends;
    amb_radio_tag tag;
    if ((slot_is_over || !now->emergency) && amb_radio_pop_emergency(town->news.radio, &tag)) {
        air(town, &tag);
    } else if (slot_is_over) {
        air_next_segment(town);
        keep_a_song_ready(town);
    }
}

broadcast city_broadcast(const city *town) {
    broadcast now = town->news.now;
    amb_radio_info info;
    if (amb_radio_get_info(town->news.radio, &info, sizeof info) == AMB_OK) {
        now.accepted = info.accepted;
        now.suppressed = info.suppressed;
        now.dropped = info.dropped + info.displaced;
    }
    return now;
}

size_t city_buffered_headlines(const city *town, uint32_t segment,
                               headline headlines[BROADCAST_BUFFER]) {
    const amb_radio *radio = town->news.radio;
    amb_radio_tag tags[BROADCAST_BUFFER];
    uint32_t count = 0;
    if (segment == AMB_SEGMENT_EMERGENCY) {
        amb_radio_peek_emergencies(radio, tags, BROADCAST_BUFFER, &count);
    } else {
        amb_radio_peek(radio, (amb_segment)segment, tags, BROADCAST_BUFFER, &count);
    }
    count = count < BROADCAST_BUFFER ? count : BROADCAST_BUFFER;
    for (uint32_t i = 0; i < count; i++) {
        headlines[i] = story_headline(&town->plan, &tags[count - 1 - i]);
    }
    return count;
}

const char *broadcast_segment_name(uint32_t segment) {
    return amb_segment_name((amb_segment)segment);
}
