#include "scene/names.h"

#include "support/suggest.h"
#include "support/text.h"

#include <string.h>

const char *const profile_names[PROFILE_COUNT + 1] = {"constant", "home",      "office", "shop",
                                                      "industry", "nightlife", "nature", NULL};
const char *const road_class_names[ROAD_CLASS_COUNT + 1] = {"street", "avenue", "highway", NULL};
const char *const service_names[SERVICE_COUNT + 1] = {"fire", "police", "medical", NULL};

bool name_find(const char *const *names, const char *word, uint32_t *index, problem *error) {
    uint32_t count = 0;
    for (; names[count] != NULL; count++) {
        if (amb_channel_names_match(names[count], word)) {
            *index = count;
            return true;
        }
    }
    const char *closest = closest_name(word, names, count);
    if (closest != NULL) {
        return FAIL(error, "\"%.64s\" is not known here; did you mean \"%s\"?", word, closest);
    }
    char list[1024];
    list_names(list, sizeof list, names, count);
    return FAIL(error, "\"%.64s\" is not known here; use %s", word, list);
}

void place_name_set(char name[PLACE_NAME_BYTES], const char *text) {
    memset(name, 0, PLACE_NAME_BYTES);
    size_t used = 0;
    for (const char *end = text + strlen(text); text < end;) {
        const size_t length = utf8_character_length(text, (size_t)(end - text));
        if (used + length >= PLACE_NAME_BYTES) {
            break;
        }
        memcpy(name + used, text, length);
        used += length;
        text += length > 0 ? length : 1;
    }
}
