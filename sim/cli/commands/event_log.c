#include "cli/commands/event_log.h"

#include "city/radio/broadcast.h"
#include "scene/names.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

/* Each of these gives the members that follow "type", to be freed. */

static char *radio_members(const city_event *event, bool as_ascii) {
    json_t *text = json_string(event->headline);
    char *quoted = json_dumps(text, JSON_ENCODE_ANY | (as_ascii ? JSON_ENSURE_ASCII : 0));
    char *members =
        format_text(",\"event\":%" PRIu64 ",\"segment\":\"%s\",\"headline\":%s", event->story,
                    broadcast_segment_name(event->segment), quoted != NULL ? quoted : "null");
    free(quoted);
    json_decref(text);
    return members;
}

static char *request_members(const city_event *event) {
    char more[64] = "";
    if (event->type == EVENT_REQUEST_FAILED) {
        (void)snprintf(more, sizeof more, ",\"fail_count\":%u,\"cooldown\":%u", event->fail_count,
                       event->cooldown);
    } else if (event->type == EVENT_REQUEST_CLOSED) {
        (void)snprintf(more, sizeof more, ",\"outcome\":\"%s\"",
                       request_outcome_name(event->outcome));
    }
    return format_text(",\"request\":%" PRIu64 ",\"reversed\":%s,\"service\":\"%s\"%s",
                       event->request, event->reversed ? "true" : "false",
                       service_names[event->kind], more);
}

void event_log_add(void *context, const city_event *event) {
    event_log *log = context;
    log->counts[event->type]++;
    if (log->file.stream == NULL || log->failed) {
        return;
    }
    char *members = event->type == EVENT_SWEEP ? copy_text("")
                    : event->headline != NULL  ? radio_members(event, log->is_terminal)
                                               : request_members(event);
    char *line = format_text("{\"frame\":%" PRIu64 ",\"type\":\"%s\"%s}\n", event->frame,
                             city_event_name(event->type), members);
    log->failed = !output_file_write(&log->file, line, strlen(line), &log->failure);
    free(line);
    free(members);
}
