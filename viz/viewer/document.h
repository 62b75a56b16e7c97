/* A level in the viewer: its city and its mix, where they came from, and what has been changed. */
#ifndef AMBIENCE_VIZ_DOCUMENT_H
#define AMBIENCE_VIZ_DOCUMENT_H

#include "audio/sound_bank.h"
#include "audio/sound_options.h"
#include "cli/live/game_state.h"
#include "cli/source/source.h"
#include "map/labels.h"
#include "viewer/file_watch.h"
#include "viewer/history.h"

typedef struct retired_field {
    amb_field *field;
} retired_field;

/* All zero is closed. */
typedef struct document {
    city_state *city;
    amb_field *preview;
    ARRAY(retired_field) retired_fields; /* replaced, but the sound may still be reading them */
    sound_bank *sounds;                  /* loaded, until the sound takes them over */

    char *source;
    bool piped;
    bool can_save;       /* `source` is a file that saving may replace unasked */
    char *tuning_path;   /* the settings file that is loaded last, or NULL */
    char *sounds_folder; /* from --loops or a drop, until it is saved in the level; or NULL */
    bool tuning_given;   /* by --listener */
    bool reach_given;    /* by --reach, which every load lays over the files */
    file_watch watch;
    file_watch sounds_watch;
    bool reload_failed; /* so the files on disk are newer than the city */

    history edits;
    tuning mix;        /* as it is heard now */
    tuning saved_mix;  /* the same, unless there are changes to ask about */
    tuning loaded_mix; /* what loading again would give, if no file has changed */

    /* As they were when the level was last loaded or saved. */
    uint64_t source_fingerprint;
    uint64_t content_fingerprint; /* of the emitters and channels */
    field_settings tuning_names;  /* the channels, as the settings text names them */
} document;

/* Loads the city and its sounds, on any thread. The city runs on the host path, whatever device the
 * options name. On failure the document holds only the watches on the files that were tried. */
bool document_load(document *doc, const source_options *options, const sound_options *sound,
                   problem *error);

/* A document whose preview holds a running game's field, and whose city is empty. `listener` gives
 * the first mix. It and `sounds`, a folder, may be NULL. Close the document on failure too. */
bool document_of_game(document *doc, const char *name, const game_field *field,
                      const game_listener *listener, const char *sounds, problem *error);

/* Links the level to a folder of sounds, and watches that. */
void document_use_sounds(document *doc, const char *folder);

/* Renames a channel. One past the last adds a channel, and an empty name removes the last. The
 * city's field and the preview are replaced, and the old ones retired. */
bool document_name_channel(document *doc, uint32_t channel, const char *name, problem *error);
void document_free_retired_fields(document *doc);

/* Whether `reloaded`, which came from the same source, can take the unsaved edits of `doc`. It can
 * unless its emitters or channels were changed on disk. */
bool document_can_keep_edits(const document *doc, const document *reloaded);

/* Gives `reloaded` the emitters and channels that `doc` has now. */
bool document_copy_edits(const document *doc, document *reloaded, problem *error);

/* Gives `reloaded` the settings that the user changed in `doc`, matching channels by name. */
void document_copy_mix(const document *doc, document *reloaded);

uint64_t document_content_fingerprint(const document *doc);

/* The name of its file. */
label document_title(const document *doc);

void document_close(document *doc);

static inline bool document_mix_is_unsaved(const document *doc) {
    return !tunings_match(&doc->mix, &doc->saved_mix, city_scene(doc->city)->field.channel_count);
}

static inline bool document_is_unsaved(const document *doc) {
    return history_is_unsaved(&doc->edits) || document_mix_is_unsaved(doc);
}

#endif
