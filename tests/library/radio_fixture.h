/* Short forms of the radio's calls, for its tests. */
#ifndef AMBIENCE_TESTS_RADIO_FIXTURE_H
#define AMBIENCE_TESTS_RADIO_FIXTURE_H

#include "support/check.h"

#include <ambience/radio.h>

#define NORMAL AMB_RADIO_INPUT_NORMAL
#define EMERGENCY AMB_RADIO_INPUT_EMERGENCY

static inline amb_radio_def radio_defaults(void) {
    amb_radio_def def;
    amb_radio_def_init(&def, sizeof def);
    return def;
}

static inline amb_radio *radio_on_air(const amb_radio_def *def) {
    amb_radio *radio = NULL;
    assert_ok(amb_radio_create(def, &radio));
    assert_ok(amb_radio_set_mode(radio, AMB_RADIO_MODE_GAME, 0));
    return radio;
}

static inline amb_radio_tag news(uint64_t event) {
    return (amb_radio_tag){.event = event, .segment = AMB_SEGMENT_NEWS};
}

static inline void push_news(amb_radio *radio, uint64_t event) {
    const amb_radio_tag tag = news(event);
    assert_ok(amb_radio_push(radio, NORMAL, &tag, 1));
}

/* An open writer that holds one tag, and has room for one more. */
static inline amb_radio_writer *writer_with_news(amb_radio *radio, uint64_t key, uint64_t event) {
    amb_radio_writer *writer = NULL;
    const amb_radio_tag tag = news(event);
    assert_ok(amb_radio_writer_open(radio, NORMAL, key, 2, &writer));
    assert_ok(amb_radio_writer_push(writer, &tag, 1));
    return writer;
}

static inline amb_radio_info radio_info(const amb_radio *radio) {
    amb_radio_info info;
    assert_ok(amb_radio_get_info(radio, &info, sizeof info));
    return info;
}

/* The news buffer has these events, each a digit, oldest first. */
static inline void assert_news(const amb_radio *radio, const char *events) {
    amb_radio_tag tags[16];
    char found[17] = {0};
    uint32_t count = 0;
    assert_ok(amb_radio_peek(radio, AMB_SEGMENT_NEWS, tags, 16, &count));
    for (uint32_t i = 0; i < count && i < 16; i++) {
        found[i] = "0123456789abcdef"[tags[i].event % 16];
    }
    assert_string_equal(found, events);
}

#endif
