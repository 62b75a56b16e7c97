/* Channel names: the default ones, what makes one valid, and matching. */
#include "field/settings.h"

#include "base/error.h"

#include <string.h>

static const char *const default_names[AMB_DEFAULT_CHANNEL_COUNT] = {"residential_low",
                                                                     "commercial_low",
                                                                     "industrial",
                                                                     "agriculture",
                                                                     "forestry",
                                                                     "oil",
                                                                     "ore",
                                                                     "office_low",
                                                                     "office_high",
                                                                     "residential_medium",
                                                                     "residential_high",
                                                                     "residential_mixed",
                                                                     "commercial_high",
                                                                     "residential_low_rent",
                                                                     "forest",
                                                                     "waterfront_low",
                                                                     "aquaculture_land",
                                                                     "seagull",
                                                                     "traffic"};

/* One longer than any name, so that a longer text never matches by being cut. */
enum { KEY_LENGTH = AMB_MAX_CHANNEL_NAME + 1 };

const char *amb_default_channel_name(uint32_t channel) {
    return channel < AMB_DEFAULT_CHANNEL_COUNT ? default_names[channel] : NULL;
}

/* Takes the next byte that counts in matching, in lower case whatever the locale; 0 at the end. */
static char next_letter(const char **text) {
    while (**text == ' ' || **text == '-' || **text == '_') {
        (*text)++;
    }
    const char letter = **text;
    *text += letter != '\0';
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

static size_t make_key(const char *name, char key[KEY_LENGTH]) {
    size_t length = 0;
    while (length < KEY_LENGTH && (key[length] = next_letter(&name)) != '\0') {
        length++;
    }
    return length;
}

amb_bool amb_channel_names_match(const char *first, const char *second) {
    if (first == NULL || second == NULL) {
        return false;
    }
    for (char letter = next_letter(&first); letter == next_letter(&second);
         letter = next_letter(&first)) {
        if (letter == '\0') {
            return true;
        }
    }
    return false;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Levenshtein's distance, except that letters after the end of `typed` only break ties: people
 * shorten.
 */
static size_t distance(const char *typed, const char *name) {
    const size_t edit = KEY_LENGTH;
    char from[KEY_LENGTH];
    char to[KEY_LENGTH];
    const size_t from_length = make_key(typed, from);
    const size_t to_length = make_key(name, to);
    size_t costs[KEY_LENGTH + 1];
    for (size_t j = 0; j <= to_length; j++) {
        costs[j] = edit * j;
    }
    for (size_t i = 1; i <= from_length; i++) {
        size_t diagonal = costs[0];
        costs[0] = edit * i;
        for (size_t j = 1; j <= to_length; j++) {
            const size_t replaced = diagonal + (from[i - 1] == to[j - 1] ? 0 : edit);
            diagonal = costs[j];
            costs[j] = least(replaced,
                             least(costs[j] + edit, costs[j - 1] + (i < from_length ? edit : 1)));
        }
    }
    return costs[to_length];
}

amb_status amb_find_channel(const char *const *names, uint32_t count, const char *name,
                            uint32_t *channel) {
    AMBI_REQUIRE(names);
    AMBI_REQUIRE(name);
    AMBI_REQUIRE(channel);
    for (uint32_t i = 0; i < count; i++) {
        if (amb_channel_names_match(names[i], name)) {
            *channel = i;
            return AMB_OK;
        }
    }
    const char *closest = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (names[i] != NULL &&
            (closest == NULL || distance(name, names[i]) < distance(name, closest))) {
            closest = names[i];
        }
    }
    return closest != NULL ? AMBI_FAIL(AMB_INVALID_ARGUMENT,
                                       "unknown channel '%.80s'; did you mean '%s'?", name, closest)
                           : AMBI_FAIL(AMB_INVALID_ARGUMENT, "unknown channel '%.80s'", name);
}

/* Well-formed UTF-8 with no control character. */
static bool is_printable(const unsigned char *text) {
    static const uint32_t shortest[] = {0x20, 0xA0, 0x800, 0x10000};
    while (*text != '\0') {
        const unsigned lead = *text++;
        const unsigned extra = lead < 0xC0 ? 0 : lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
        uint32_t code = extra > 0 ? lead & (0x7Fu >> extra) : lead;
        for (unsigned i = 0; i < extra; i++, text++) {
            if ((*text & 0xC0) != 0x80) {
                return false;
            }
            code = code << 6 | (*text & 0x3Fu);
        }
        if ((extra == 0 && code >= 0x7F) || code < shortest[extra] || code > 0x10FFFF ||
            (code >= 0xD800 && code <= 0xDFFF)) {
            return false;
        }
    }
    return true;
}

static amb_status check_name(const char *const *names, uint32_t channel) {
    const char *name = names[channel];
    if (name == NULL || amb_channel_names_match(name, "")) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "channel %u has no name", channel);
    }
    if (!is_printable((const unsigned char *)name)) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                         "the name of channel %u must be UTF-8 with no control characters",
                         channel);
    }
    if (strlen(name) > AMB_MAX_CHANNEL_NAME) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "the name of channel %u is longer than %d bytes",
                         channel, AMB_MAX_CHANNEL_NAME);
    }
    for (uint32_t earlier = 0; earlier < channel; earlier++) {
        if (amb_channel_names_match(names[earlier], name)) {
            return AMBI_FAIL(AMB_INVALID_ARGUMENT,
                             "channels '%s' and '%s' have the same name; case, spaces, '-' and '_' "
                             "do not count",
                             names[earlier], name);
        }
    }
    return AMB_OK;
}

amb_status ambi_channel_names_take(const char *const *given, uint32_t count,
                                   char (*names)[AMB_MAX_CHANNEL_NAME + 1]) {
    if (given == NULL && count > AMB_DEFAULT_CHANNEL_COUNT) {
        return AMBI_FAIL(AMB_INVALID_ARGUMENT, "%u channels need names; there are %d default ones",
                         count, AMB_DEFAULT_CHANNEL_COUNT);
    }
    const char *const *chosen = given != NULL ? given : default_names;
    for (uint32_t channel = 0; channel < count; channel++) {
        AMBI_TRY(check_name(chosen, channel));
        memcpy(names[channel], chosen[channel], strlen(chosen[channel]) + 1);
    }
    return AMB_OK;
}
