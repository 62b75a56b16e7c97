/* The listener turns a field into what an audio engine needs: for each channel, a gain for its far
 * layer, a gain for its near layer, and a direction. With s for the cell size and y for the height:
 *
 *     k      = scale * (224 / s)^2
 *     level  = clamp(k * sample(max_per_cell = 1 / k), 0, 1)
 *     target = level * clamp((silent - y) / (silent - full), 0, 1)
 *     gain  += (target - gain) * (1 - exp(-seconds / fade_seconds))
 *
 * Threads: a field takes any number of listeners. One listener's amb_listener_update calls must not
 * overlap each other. Every call that gets, sets, reads, writes or calibrates settings may overlap
 * an update, and neither waits for the other: an update sees all of such a call's changes or none.
 * Those calls may also overlap each other, and then take turns. All of these may overlap any call
 * on the field. amb_listener_set_field must not overlap any other call on its listener. */
#ifndef AMBIENCE_LISTENER_H
#define AMBIENCE_LISTENER_H

#include <ambience/field.h>

/* The version of the settings text that amb_listener_write_settings writes. */
#define AMB_LISTENER_TEXT_VERSION 1

/* A scale that nobody has given. It acts as 1 until calibration replaces it. */
#define AMB_SCALE_AUTO (-1.0f)
#define AMB_MAX_SCALE 1e30f
#define AMB_SCALE_CELL_SIZE 224.0f /* metres; a scale is stated for a cell of this size */

typedef struct amb_listener amb_listener;

typedef struct amb_listener_def {
    uint32_t size;
    uint32_t reserved; /* 0 */
    const amb_allocator *allocator;
} amb_listener_def;

/* The settings that all channels share. */
typedef struct amb_listener_settings {
    uint32_t size;
    float fade_seconds; /* 0.5; 0.001 to 3600 */
    amb_bool smooth;    /* on; see amb_sample_options */
} amb_listener_settings;

/* A layer is heard fully up to its `full` height, and not at all from its `silent` height, which
 * must be greater. Heights are metres, within 1e9 either way. */
typedef struct amb_channel_settings {
    uint32_t size;
    float scale;       /* AMB_SCALE_AUTO; or 0 to AMB_MAX_SCALE, stated for a 224 m cell */
    float near_weight; /* 0.5; -1 to 16 */
    float near_full;   /* a quarter of the cell size */
    float near_silent; /* twice the cell size */
    float far_full;    /* four times the cell size, or the map size if that is less */
    float far_silent;  /* twice the map size */
} amb_channel_settings;

/* What is heard of one channel. (east, north) points to where the sound comes from; its length, 0
 * to 1, says how one-sided the sound is. */
typedef struct amb_gains {
    float far_gain; /* 0 to 1 */
    float near_gain;
    float east;
    float north;
} amb_gains;

/* Which channels amb_listener_calibrate changes. */
typedef int32_t amb_calibration;
enum {
    AMB_CALIBRATE_ALL = 0,
    AMB_CALIBRATE_AUTO = 1 /* only those whose scale is AMB_SCALE_AUTO */
};

/* What amb_listener_read_settings does with a channel that the field does not have. */
typedef int32_t amb_unknown_channels;
enum { AMB_UNKNOWN_CHANNELS_FAIL = 0, AMB_UNKNOWN_CHANNELS_SKIP = 1 };

/* Fills a definition with the defaults. `size` is sizeof *def. */
AMB_API void amb_listener_def_init(amb_listener_def *def, uint32_t size);

/* Makes a listener with the default settings and every gain at 0. It keeps `field`, which must
 * outlive it. A NULL `def` means the defaults. */
AMB_API amb_status amb_listener_create(const amb_field *field, const amb_listener_def *def,
                                       amb_listener **listener);
AMB_API void amb_listener_destroy(amb_listener *listener);

/* Moves to another field with the same channels and cell size, such as one that was just loaded.
 * The settings stay, and the gains fade to the new values. Destroy the former field afterwards. */
AMB_API amb_status amb_listener_set_field(amb_listener *listener, const amb_field *field);

/* Fades for `seconds` towards what is heard at `position` (three floats: x, y, z), and fills
 * `gains`. `count` must be the field's number of channels. Infinite `seconds` arrive at once, as a
 * first frame or a camera cut may want. A position that is not finite hears silence. It allocates
 * nothing, takes no lock, and waits for neither a device nor a sweep, so an audio thread may call
 * it. */
AMB_API amb_status amb_listener_update(amb_listener *listener, const float *position, float seconds,
                                       amb_gains *gains, uint32_t count);

/* To change a setting, get the struct, change it and set it. `size` is sizeof *settings. */
AMB_API amb_status amb_listener_get_settings(const amb_listener *listener,
                                             amb_listener_settings *settings, uint32_t size);
AMB_API amb_status amb_listener_set_settings(amb_listener *listener,
                                             const amb_listener_settings *settings);
AMB_API amb_status amb_listener_get_channel(const amb_listener *listener, uint32_t channel,
                                            amb_channel_settings *settings, uint32_t size);
AMB_API amb_status amb_listener_set_channel(amb_listener *listener, uint32_t channel,
                                            const amb_channel_settings *settings);

/* Sets scales so that k is 1 over the 95th percentile (by nearest rank) of each channel's positive
 * values. A channel with none keeps its scale. It allocates one plane of floats while it runs. */
AMB_API amb_status amb_listener_calibrate(amb_listener *listener, amb_calibration which);

/* Lays `length` bytes of settings text over the present settings: what the text leaves out stays as
 * it is. It needs no terminator and does not depend on the locale. The error text for AMB_BAD_DATA
 * and AMB_NEWER_VERSION begins "LINE:COLUMN: ", to follow a file's name and a colon.
 *
 *     ambience-listener 1
 *     fade_seconds = 0.5
 *     [all]                     # every channel
 *     near_silent = 2 cells     # heights are in m, cells or maps
 *     [channel forest]
 *     scale = 0.25              # or auto
 */
AMB_API amb_status amb_listener_read_settings(amb_listener *listener, const char *text,
                                              uint64_t length, amb_unknown_channels unknown);

/* Writes every setting as UTF-8 text that reads back to the same bits, and a terminator. `length`
 * takes the text's length without the terminator, also on AMB_FULL. A NULL `text` only measures. */
AMB_API amb_status amb_listener_write_settings(const amb_listener *listener, char *text,
                                               uint64_t capacity, uint64_t *length);

#endif
