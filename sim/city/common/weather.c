#include "city/common/weather.h"

enum { SHORTEST_SPELL = 8192, LONGEST_SPELL = 24576, SUCCESSORS = 4 };

static const struct {
    const char *name;
    float danger;
    sky next[SUCCESSORS]; /* equally likely */
} skies[SKY_COUNT] = {
    [SKY_CLEAR] = {"clear", 1, {SKY_CLOUDS, SKY_CLOUDS, SKY_WIND, SKY_FOG}},
    [SKY_CLOUDS] = {"clouds", 1, {SKY_CLEAR, SKY_CLEAR, SKY_RAIN, SKY_WIND}},
    [SKY_FOG] = {"fog", 1.5f, {SKY_CLEAR, SKY_CLEAR, SKY_CLOUDS, SKY_RAIN}},
    [SKY_WIND] = {"wind", 1.3f, {SKY_CLEAR, SKY_RAIN, SKY_STORM, SKY_STORM}},
    [SKY_RAIN] = {"rain", 1.5f, {SKY_CLOUDS, SKY_CLEAR, SKY_STORM, SKY_STORM}},
    [SKY_STORM] = {"storm", 4, {SKY_RAIN, SKY_CLOUDS, SKY_CLOUDS, SKY_CLEAR}},
};

static uint64_t spell_length(weather *spell) {
    return SHORTEST_SPELL + random_below(&spell->chance, LONGEST_SPELL - SHORTEST_SPELL);
}

weather weather_start(uint64_t seed) {
    weather spell = {.chance = {seed}, .now = SKY_CLEAR};
    spell.until = spell_length(&spell);
    return spell;
}

void weather_update(weather *spell, uint64_t frame) {
    if (frame >= spell->until) {
        spell->now = skies[spell->now].next[random_below(&spell->chance, SUCCESSORS)];
        spell->until = frame + spell_length(spell);
    }
}

const char *sky_name(sky kind) {
    return skies[kind].name;
}

float sky_danger(sky kind) {
    return skies[kind].danger;
}

void weather_write(const weather *spell, amb_writer *writer) {
    amb_write_u64(writer, spell->chance.state);
    amb_write_u64(writer, spell->until);
    amb_write_u8(writer, (uint8_t)spell->now);
}

bool weather_read(weather *spell, amb_reader *reader, problem *error) {
    spell->chance.state = amb_read_u64(reader);
    spell->until = amb_read_u64(reader);
    spell->now = amb_read_u8(reader);
    return spell->now < SKY_COUNT || FAIL(error, "there is no weather number %u", spell->now);
}
