#include "viewer/notices.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

void notices_dismiss(notices *list, int index) {
    list->count--;
    memmove(&list->items[index], &list->items[index + 1],
            (size_t)(list->count - index) * sizeof list->items[0]);
}

void notices_add(void *list, note_level level, const char *text) {
    static const double lifetimes[] = {
        [NOTE_INFO] = 4, [NOTE_WARNING] = 10, [NOTE_ERROR] = INFINITY};
    notices *shown = list;
    notice added = {.level = level, .seconds_left = lifetimes[level]};
    text_escape(added.text, sizeof added.text, text);
    int least = 0;
    for (int i = 0; i < shown->count; i++) {
        if (strcmp(shown->items[i].text, added.text) == 0) {
            shown->items[i] = added;
            return;
        }
        least = shown->items[i].level < shown->items[least].level ? i : least;
    }
    if (shown->count == MAX_NOTICES) {
        notices_dismiss(shown, least);
    }
    shown->items[shown->count++] = added;
}

void notices_dismiss_errors(notices *list) {
    for (int i = list->count - 1; i >= 0; i--) {
        if (list->items[i].level == NOTE_ERROR) {
            notices_dismiss(list, i);
        }
    }
}

bool notices_age(notices *list, double seconds) {
    int before = list->count;
    for (int i = list->count - 1; i >= 0; i--) {
        list->items[i].seconds_left -= seconds;
        if (list->items[i].seconds_left <= 0) {
            notices_dismiss(list, i);
        }
    }
    return list->count != before;
}
