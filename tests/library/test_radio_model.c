/* Seeded random operations on a radio and on a plain model of the rules, which must agree. */
#include "radio_fixture.h"
#include "support/basics.h"

#include <stdbool.h>

enum { EVENTS = 400, MOST_TAGS = 512, MOST_OPEN = 4, WRITER_TAGS = 8, MOST_EXTRA_SEGMENTS = 5 };

typedef struct list {
    amb_radio_tag tags[MOST_TAGS];
    uint64_t accepted_at[MOST_TAGS];
    uint32_t count;
} list;

typedef struct pushed {
    amb_radio_tag tag;
    amb_radio_input input;
    uint64_t key;
    uint64_t opening;
} pushed;

typedef struct model {
    amb_radio_def def;
    pushed inputs[MOST_TAGS];
    uint32_t input_count;
    bool was_accepted[EVENTS];
    uint64_t accepted_at[EVENTS];
    list segments[AMB_SEGMENT_COUNT + MOST_EXTRA_SEGMENTS];
    list emergencies;
    amb_radio_info counters;
} model;

typedef struct trial {
    random_stream random;
    amb_radio *radio;
    model rules;
    uint64_t frame;
    uint64_t openings;
    amb_radio_writer *writers[MOST_OPEN];
    pushed heads[MOST_OPEN]; /* all but the tag */
    uint32_t filled[MOST_OPEN];
} trial;

static uint32_t segment_count(const model *rules) {
    return AMB_SEGMENT_COUNT + rules->def.extra_segments;
}

static amb_radio_tag take(list *from, uint32_t index) {
    const amb_radio_tag tag = from->tags[index];
    for (from->count--; index < from->count; index++) {
        from->tags[index] = from->tags[index + 1];
        from->accepted_at[index] = from->accepted_at[index + 1];
    }
    return tag;
}

static void model_accept(model *rules, const pushed *item, uint64_t frame) {
    const amb_radio_tag tag = item->tag;
    const uint64_t event = tag.event % EVENTS;
    const uint64_t delay =
        item->input == NORMAL ? rules->def.repeat_delay : tag.emergency_frame_delay;
    if (rules->was_accepted[event] && frame < rules->accepted_at[event] + delay) {
        rules->counters.suppressed++;
        return;
    }
    list *into = item->input == NORMAL ? &rules->segments[tag.segment] : &rules->emergencies;
    if (item->input == EMERGENCY && into->count == rules->def.emergency_capacity) {
        rules->counters.dropped++;
        return;
    }
    for (uint32_t i = 0; item->input == NORMAL && i < into->count; i++) {
        if (into->tags[i].event == tag.event && into->tags[i].target == tag.target) {
            (void)take(into, i);
        }
    }
    into->accepted_at[into->count] = frame;
    into->tags[into->count++] = tag;
    if (item->input == NORMAL && into->count > rules->def.segment_capacity) {
        (void)take(into, 0);
        rules->counters.displaced++;
    }
    rules->was_accepted[event] = true;
    rules->accepted_at[event] = frame;
    rules->counters.accepted++;
}

static bool comes_before(const pushed *first, const pushed *second) {
    if (first->input != second->input) {
        return first->input == NORMAL;
    }
    return first->key != second->key ? first->key < second->key : first->opening < second->opening;
}

static void model_expire(model *rules, uint64_t frame) {
    for (uint32_t segment = 0; segment < segment_count(rules); segment++) {
        list *buffer = &rules->segments[segment];
        for (uint32_t i = buffer->count; i-- > 0;) {
            if (rules->def.max_age != 0 && frame > buffer->accepted_at[i] + rules->def.max_age) {
                (void)take(buffer, i);
                rules->counters.expired++;
            }
        }
    }
}

static void model_update(model *rules, uint64_t frame) {
    model_expire(rules, frame);
    for (uint32_t i = 1; i < rules->input_count; i++) {
        for (pushed *at = &rules->inputs[i]; at > rules->inputs && comes_before(at, at - 1); at--) {
            const pushed moved = *at;
            at[0] = at[-1];
            at[-1] = moved;
        }
    }
    for (uint32_t i = 0; i < rules->input_count; i++) {
        model_accept(rules, &rules->inputs[i], frame);
    }
    rules->input_count = 0;
}

static uint32_t roll(trial *run, uint32_t limit) {
    return random_below(&run->random, limit);
}

/* Events differ in both halves, and `event % EVENTS` tells them apart. */
static amb_radio_tag random_tag(trial *run) {
    const uint64_t index = roll(run, 1 + roll(run, EVENTS));
    amb_radio_tag tag = {.event = (random_mix(index) >> 10) * EVENTS + index};
    tag.target = roll(run, 2);
    tag.segment = (amb_segment)roll(run, segment_count(&run->rules));
    tag.emergency_frame_delay = roll(run, run->rules.def.max_emergency_delay + 1);
    return tag;
}

static void produce(trial *run) {
    const uint32_t slot = roll(run, MOST_OPEN + 1);
    pushed item = {.tag = random_tag(run), .opening = run->openings++};
    item.input = roll(run, 4) == 0 ? EMERGENCY : NORMAL;
    if (slot == MOST_OPEN) {
        assert_ok(amb_radio_push(run->radio, item.input, &item.tag, 1));
        run->rules.inputs[run->rules.input_count++] = item;
    } else if (run->writers[slot] == NULL) {
        item.key = roll(run, 3);
        assert_ok(amb_radio_writer_open(run->radio, item.input, item.key, WRITER_TAGS,
                                        &run->writers[slot]));
        run->heads[slot] = item;
        run->filled[slot] = 0;
    } else if (roll(run, 8) == 0) {
        assert_ok(amb_radio_writer_close(run->writers[slot]));
        run->writers[slot] = NULL;
    } else if (run->filled[slot]++ < WRITER_TAGS) {
        assert_ok(amb_radio_writer_push(run->writers[slot], &item.tag, 1));
        run->heads[slot].tag = item.tag;
        run->rules.inputs[run->rules.input_count++] = run->heads[slot];
    } else {
        assert_int_equal(amb_radio_writer_push(run->writers[slot], &item.tag, 1), AMB_FULL);
    }
}

static void consume(trial *run) {
    const amb_segment segment = (amb_segment)roll(run, segment_count(&run->rules));
    const uint32_t way = roll(run, 16);
    list *from = way < 6 ? &run->rules.emergencies : &run->rules.segments[segment];
    const bool newest = way > 10;
    if (way == 15) {
        assert_ok(amb_radio_flush(run->radio, segment));
        from->count = 0;
        return;
    }
    amb_radio_tag tag;
    const amb_bool found = way < 6  ? amb_radio_pop_emergency(run->radio, &tag)
                           : newest ? amb_radio_pop_newest(run->radio, segment, &tag)
                                    : amb_radio_pop_oldest(run->radio, segment, &tag);
    assert_int_equal(found, from->count > 0);
    const amb_radio_tag expected =
        found ? take(from, newest ? from->count - 1 : 0) : (amb_radio_tag){0};
    assert_memory_equal(&tag, &expected, sizeof tag);
}

static void compare(const trial *run) {
    static list seen;
    const amb_segment end = (amb_segment)segment_count(&run->rules);
    for (amb_segment segment = 0; segment <= end; segment++) {
        const bool is_queue = segment == end;
        const list *expected = is_queue ? &run->rules.emergencies : &run->rules.segments[segment];
        assert_ok(is_queue
                      ? amb_radio_peek_emergencies(run->radio, seen.tags, MOST_TAGS, &seen.count)
                      : amb_radio_peek(run->radio, segment, seen.tags, MOST_TAGS, &seen.count));
        assert_int_equal(seen.count, expected->count);
        assert_memory_equal(seen.tags, expected->tags, seen.count * sizeof seen.tags[0]);
    }
    const amb_radio_info info = radio_info(run->radio);
    assert_int_equal(info.accepted, run->rules.counters.accepted);
    assert_int_equal(info.suppressed, run->rules.counters.suppressed);
    assert_int_equal(info.dropped, run->rules.counters.dropped);
    assert_int_equal(info.displaced, run->rules.counters.displaced);
    assert_int_equal(info.expired, run->rules.counters.expired);
}

static void end_frame(trial *run) {
    for (int slot = 0; slot < MOST_OPEN; slot++) {
        if (run->writers[slot] != NULL) {
            assert_int_equal(amb_radio_update(run->radio, run->frame + 9999, 0), AMB_BUSY);
            assert_ok(amb_radio_writer_close(run->writers[slot]));
            run->writers[slot] = NULL;
        }
    }
    if (roll(run, 200) == 0) {
        assert_ok(amb_radio_clear(run->radio, 0));
        run->rules = (model){.def = run->rules.def};
        run->frame = roll(run, 100);
    } else {
        run->frame += roll(run, roll(run, 20) == 0 ? 150 : 4);
        assert_ok(amb_radio_update(run->radio, run->frame, 0));
        model_update(&run->rules, run->frame);
    }
    compare(run);
}

static void run_trial(uint64_t seed) {
    static trial run;
    run = (trial){.random = {seed}, .rules.def = radio_defaults()};
    run.rules.def.repeat_delay = roll(&run, 4) * roll(&run, 20);
    run.rules.def.max_emergency_delay = roll(&run, 4) * roll(&run, 20);
    run.rules.def.segment_capacity = 1 + roll(&run, 12);
    run.rules.def.emergency_capacity = 1 + roll(&run, 12);
    run.rules.def.extra_segments = roll(&run, 2) * roll(&run, MOST_EXTRA_SEGMENTS + 1);
    run.rules.def.max_age = roll(&run, 3) * roll(&run, 20);
    run.radio = radio_on_air(&run.rules.def);
    for (int frame = 0; frame < 300; frame++) {
        for (uint32_t left = roll(&run, roll(&run, 20) == 0 ? MOST_TAGS : 30); left > 0; left--) {
            (roll(&run, 5) == 0 ? consume : produce)(&run);
        }
        end_frame(&run);
    }
    amb_radio_destroy(run.radio);
}

TEST(the_radio_agrees_with_a_model_of_its_rules) {
    const uint64_t trials = getenv("AMBIENCE_TEST_FULL") != NULL ? 5000 : 100;
    for (uint64_t seed = 1; seed <= trials; seed++) {
        run_trial(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_radio_agrees_with_a_model_of_its_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
