/* A game in the test's own thread, with a live link on a loopback port. Its 1600 m map has a forest
 * at 150, 150 and a river with no water, and its listener is called "player". */
#ifndef AMBIENCE_TESTS_SMALL_GAME_H
#define AMBIENCE_TESTS_SMALL_GAME_H

#include "support/check.h"

#include <ambience/link.h>

enum { SMALL_GAME_CHANNELS = 2 };

typedef struct small_game {
    amb_field *field;
    amb_listener *listener;
    amb_link *link;
    uint16_t port;
    amb_gains gains[SMALL_GAME_CHANNELS];
} small_game;

static inline amb_field *small_game_field(uint32_t grid) {
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    def.cells_per_side = grid;
    def.map_size = 1600;
    def.channel_count = SMALL_GAME_CHANNELS;
    def.channel_names = (const char *[]){"forest", "river"};
    amb_field *field = NULL;
    assert_ok(amb_field_create(NULL, &def, &field));
    assert_ok(amb_field_deposit_standing(field, &(amb_deposit){150, 150, 0, 4}, 1));
    assert_ok(amb_field_sweep(field));
    return field;
}

/* A `port` of 0 takes a free one. */
static inline small_game small_game_start(uint16_t port, uint32_t grid) {
    small_game game = {.field = small_game_field(grid)};
    amb_link_def def;
    amb_link_def_init(&def, sizeof def);
    def.port = port;
    def.timeout_seconds = 300;
    amb_link_info info;
    assert_ok(amb_listener_create(game.field, NULL, &game.listener));
    assert_ok(amb_link_create(game.field, &def, &game.link));
    assert_ok(amb_link_add_listener(game.link, "player", game.listener));
    assert_ok(amb_link_get_info(game.link, &info, sizeof info));
    game.port = (uint16_t)info.port;
    return game;
}

static inline void small_game_move(small_game *game, float x, float z, float seconds) {
    assert_ok(amb_listener_update(game->listener, (float[]){x, 2, z}, seconds, game->gains,
                                  SMALL_GAME_CHANNELS));
}

static inline void small_game_stop(small_game *game) {
    amb_link_destroy(game->link);
    amb_listener_destroy(game->listener);
    amb_field_destroy(game->field);
    game->link = NULL;
}

#endif
