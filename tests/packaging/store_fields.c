/* Builds fields from seeded inputs, and stores each in turn in one file. Usage: store_fields FILE
 * The file must be the same bytes on every platform. */
#include "support/basics.h"

#include <ambience/ambience.h>

#include <stdio.h>

enum { SIDE = 37, CHANNELS = 3, DEPOSITS = 5000 };

static void check(amb_status status) {
    if (status != AMB_OK) {
        puts(amb_last_error());
        exit(1);
    }
}

/* Appends the field to `file`, destroys it, and returns the field that those bytes are read as. */
static amb_field *store_and_reload(amb_field *field, FILE *file) {
    amb_writer writer;
    amb_writer_init(&writer, NULL, 0);
    check(amb_field_write(field, &writer));
    amb_writer_init(&writer, allocate(writer.length, 1), writer.length);
    check(amb_field_write(field, &writer));
    (void)fwrite(writer.bytes, 1, writer.length, file);
    amb_field_destroy(field);

    amb_reader reader;
    check(amb_reader_init(&reader, writer.bytes, writer.length, AMB_RECORD_VERSION));
    check(amb_field_read(&reader, NULL, NULL, &field));
    free(writer.bytes);
    return field;
}

/* Amounts are of both signs, from millionths to the limit. Some positions are outside the map. */
static void make_deposits(const amb_field_def *def, random_stream *random, amb_deposit *deposits) {
    static const float sizes[] = {1e-6f, 1e-2f, 1, 1, 1e4f, AMB_MAX_AMOUNT};
    for (int i = 0; i < DEPOSITS; i++) {
        deposits[i].x = def->center_x + def->map_size * random_between(random, -0.52f, 0.52f);
        deposits[i].z = def->center_z + def->map_size * random_between(random, -0.52f, 0.52f);
        deposits[i].channel = random_below(random, CHANNELS);
        deposits[i].amount = random_between(random, -0.2f, 1);
        deposits[i].amount *= sizes[random_below(random, 2 * (deposits[i].channel + 1))];
    }
}

static void add_terrain(amb_field *field, random_stream *random) {
    enum { COLUMNS = 23, ROWS = 17 };
    float heights[COLUMNS * ROWS];
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = random_between(random, -30, 400);
    }
    /* With no extent given, the library computes the one that it stores. */
    check(amb_field_set_terrain(field, heights, COLUMNS, ROWS, NULL));
}

/* Stores a field before and after each of two sweeps. The second has standing totals and terrain.
 */
static void store_history(const amb_field_def *def, random_stream *random, FILE *file) {
    static amb_deposit deposits[DEPOSITS];
    amb_field *field = NULL;
    check(amb_field_create(NULL, def, &field));
    for (int round = 0; round < 2; round++) {
        if (round == 1) {
            make_deposits(def, random, deposits);
            check(amb_field_deposit_standing(field, deposits, DEPOSITS));
            add_terrain(field, random);
        }
        make_deposits(def, random, deposits);
        check(amb_field_deposit(field, deposits, DEPOSITS));
        field = store_and_reload(field, file);
        check(amb_field_tick(field, 2500, NULL));
        field = store_and_reload(field, file);
    }
    amb_field_destroy(field);
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (file == NULL) {
        return 2;
    }
    random_stream random = {1};
    amb_field_def def;
    amb_field_def_init(&def, sizeof def);
    def.cells_per_side = SIDE;
    def.channel_count = CHANNELS;
    def.channel_names = (const char *const[]){"river", "forêt", "森"};
    /* The edges of these cells are not whole numbers, so every rounding matters. */
    def.map_size = 1234.567f;
    def.center_x = 210000.3f;
    def.center_z = -77.7f;
    store_history(&def, &random, file);
    def.spread = 1;
    store_history(&def, &random, file);
    return ferror(file) || fclose(file) != 0;
}
