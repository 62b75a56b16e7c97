/* The numbers of docs/link-protocol.md. */
#ifndef AMBIENCE_LINK_PROTOCOL_H
#define AMBIENCE_LINK_PROTOCOL_H

/* Each side begins with these eight bytes, the terminator included, and its version. */
#define LINK_MAGIC "AMBLINK"

enum {
    LINK_VERSION = 1,
    GREETING_BYTES = sizeof LINK_MAGIC + 4,
    HEADER_BYTES = 8, /* a message's type and the length of its body */
    MAX_BODY_TO_PEER = 32768,
    MAX_UNANSWERED_BATCHES = 8
};

typedef enum message_to_peer {
    MESSAGE_FIELD = 1,
    MESSAGE_TERRAIN = 2,
    MESSAGE_TERRAIN_ROW = 3,
    MESSAGE_VALUE_ROW = 4,
    MESSAGE_FIELD_END = 5,
    MESSAGE_LISTENERS = 6,
    MESSAGE_SETTINGS = 7,
    MESSAGE_HEARD = 8,
    MESSAGE_BATCH_END = 9,
    MESSAGE_GOODBYE = 10
} message_to_peer;

typedef enum message_to_game {
    MESSAGE_BATCH_READ = 101,
    MESSAGE_SET_SHARED = 102,
    MESSAGE_SET_CHANNEL = 103,
    MESSAGE_MUTE = 104
} message_to_game;

#endif
