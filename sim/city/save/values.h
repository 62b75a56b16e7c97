/* The values that a save's sections are made of. docs/saves.md has their layouts. */
#ifndef AMBIENCE_SIM_SAVE_VALUES_H
#define AMBIENCE_SIM_SAVE_VALUES_H

#include "scene/scene.h"

enum { POINT_BYTES = 8, EMITTER_BYTES = 14 };

void write_text(const char *text, amb_writer *writer); /* NULL is stored as empty */
void write_place(float x, float z, amb_writer *writer);
void write_emitter(const emitter *source, amb_writer *writer);

/* Each fails if the text has a zero byte. Empty text leaves `*text` NULL, and a name is refused
 * unless it fits in `capacity` with its terminator. `name` must be all zero. */
bool read_text(char **text, amb_reader *reader);
bool read_name(char *name, size_t capacity, amb_reader *reader);

void read_place(float *x, float *z, amb_reader *reader);
void read_emitter(emitter *source, amb_reader *reader);

/* Gives 0 once the reader has failed, as it does if so many items cannot follow. */
uint32_t read_count(amb_reader *reader, uint64_t item_bytes);

/* Reads a count, and gives an empty array that many zeroed items. */
#define READ_ARRAY_COUNT(array, reader, item_bytes)                                                \
    ((array).capacity = (array).count = read_count(reader, item_bytes),                            \
     (array).items = allocate((array).count, sizeof *(array).items))

#endif
