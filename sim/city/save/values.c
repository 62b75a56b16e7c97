#include "city/save/values.h"

#include <string.h>

void write_text(const char *text, amb_writer *writer) {
    const size_t length = text != NULL ? strlen(text) : 0;
    amb_write_u32(writer, (uint32_t)length);
    amb_write_bytes(writer, text, length);
}

void write_place(float x, float z, amb_writer *writer) {
    amb_write_f32(writer, x);
    amb_write_f32(writer, z);
}

void write_emitter(const emitter *source, amb_writer *writer) {
    write_place(source->x, source->z, writer);
    amb_write_f32(writer, source->amount);
    amb_write_u8(writer, source->channel);
    amb_write_u8(writer, source->profile);
}

uint32_t read_count(amb_reader *reader, uint64_t item_bytes) {
    const uint32_t count = amb_read_u32(reader);
    return amb_reader_expect(reader, count, item_bytes) == AMB_OK ? count : 0;
}

/* `text` has room for `length` bytes, and is zeroed beyond them. */
static bool read_characters(char *text, uint32_t length, amb_reader *reader) {
    amb_read_bytes(reader, text, length);
    return strlen(text) == length;
}

bool read_text(char **text, amb_reader *reader) {
    const uint32_t length = read_count(reader, 1);
    if (length == 0) {
        return true;
    }
    *text = allocate((size_t)length + 1, 1);
    return read_characters(*text, length, reader);
}

bool read_name(char *name, size_t capacity, amb_reader *reader) {
    const uint32_t length = amb_read_u32(reader);
    return length < capacity && read_characters(name, length, reader);
}

void read_place(float *x, float *z, amb_reader *reader) {
    *x = amb_read_f32(reader);
    *z = amb_read_f32(reader);
}

void read_emitter(emitter *source, amb_reader *reader) {
    read_place(&source->x, &source->z, reader);
    source->amount = amb_read_f32(reader);
    source->channel = amb_read_u8(reader);
    source->profile = amb_read_u8(reader);
}
