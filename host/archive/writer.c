#include <ambience/archive.h>

#include "base/error.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

void amb_writer_init(amb_writer *writer, void *bytes, uint64_t capacity) {
    if (writer != NULL) {
        *writer = (amb_writer){.bytes = bytes, .capacity = bytes != NULL ? capacity : 0};
    }
}

amb_status amb_writer_check(const amb_writer *writer) {
    AMBI_REQUIRE(writer);
    if (writer->bytes != NULL && writer->length > writer->capacity) {
        return AMBI_FAIL(AMB_FULL, "the data needs %" PRIu64 " bytes, and the writer has %" PRIu64,
                         writer->length, writer->capacity);
    }
    return AMB_OK;
}

void amb_write_bytes(amb_writer *writer, const void *bytes, uint64_t length) {
    if (writer == NULL || bytes == NULL || length == 0) {
        return;
    }
    if (writer->length <= writer->capacity && length <= writer->capacity - writer->length) {
        memcpy(writer->bytes + writer->length, bytes, (size_t)length);
    }
    writer->length += length;
}

static void write_little_endian(amb_writer *writer, uint64_t value, size_t width) {
    uint8_t bytes[sizeof value];
    assert(width <= sizeof bytes);
    for (size_t i = 0; i < width; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
    amb_write_bytes(writer, bytes, width);
}

void amb_write_u8(amb_writer *writer, uint8_t value) {
    write_little_endian(writer, value, sizeof value);
}

void amb_write_u16(amb_writer *writer, uint16_t value) {
    write_little_endian(writer, value, sizeof value);
}

void amb_write_u32(amb_writer *writer, uint32_t value) {
    write_little_endian(writer, value, sizeof value);
}

void amb_write_u64(amb_writer *writer, uint64_t value) {
    write_little_endian(writer, value, sizeof value);
}

void amb_write_f32(amb_writer *writer, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    amb_write_u32(writer, bits);
}

void amb_write_f64(amb_writer *writer, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    amb_write_u64(writer, bits);
}
