#include <ambience/archive.h>

#include "base/error.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

amb_status amb_reader_init(amb_reader *reader, const void *bytes, uint64_t length,
                           uint32_t version) {
    AMBI_REQUIRE(reader);
    *reader = (amb_reader){.bytes = bytes, .length = length, .version = version};
    if (bytes == NULL && length > 0) {
        reader->status = AMBI_FAIL(AMB_INVALID_ARGUMENT, "amb_reader_init: `bytes` is NULL");
    } else if (version < AMB_RECORD_VERSION_FIRST) {
        reader->status = AMBI_FAIL(AMB_BAD_DATA, "there is no record version 0");
    } else if (version > AMB_RECORD_VERSION) {
        reader->status = AMBI_FAIL(AMB_NEWER_VERSION,
                                   "record version %u is newer than this release reads (up to %d)",
                                   version, AMB_RECORD_VERSION);
    }
    return reader->status;
}

amb_status amb_reader_expect(amb_reader *reader, uint64_t count, uint64_t item_bytes) {
    AMBI_REQUIRE(reader);
    const uint64_t left = reader->offset < reader->length ? reader->length - reader->offset : 0;
    if (reader->status == AMB_OK && item_bytes > 0 && count > left / item_bytes) {
        reader->status = AMBI_FAIL(AMB_BAD_DATA,
                                   "the data is cut short: %.0f bytes are needed at byte %" PRIu64
                                   ", and %" PRIu64 " are left",
                                   (double)count * (double)item_bytes, reader->offset, left);
    }
    return reader->status;
}

void amb_read_bytes(amb_reader *reader, void *bytes, uint64_t length) {
    if (bytes == NULL || length == 0) {
        return;
    }
    if (amb_reader_expect(reader, length, 1) != AMB_OK) {
        memset(bytes, 0, (size_t)length);
        return;
    }
    memcpy(bytes, reader->bytes + reader->offset, (size_t)length);
    reader->offset += length;
}

static uint64_t read_little_endian(amb_reader *reader, size_t width) {
    uint8_t bytes[sizeof(uint64_t)];
    assert(width <= sizeof bytes);
    amb_read_bytes(reader, bytes, width);
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
    return value;
}

uint8_t amb_read_u8(amb_reader *reader) {
    return (uint8_t)read_little_endian(reader, sizeof(uint8_t));
}

uint16_t amb_read_u16(amb_reader *reader) {
    return (uint16_t)read_little_endian(reader, sizeof(uint16_t));
}

uint32_t amb_read_u32(amb_reader *reader) {
    return (uint32_t)read_little_endian(reader, sizeof(uint32_t));
}

uint64_t amb_read_u64(amb_reader *reader) {
    return read_little_endian(reader, sizeof(uint64_t));
}

float amb_read_f32(amb_reader *reader) {
    const uint32_t bits = amb_read_u32(reader);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double amb_read_f64(amb_reader *reader) {
    const uint64_t bits = amb_read_u64(reader);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}
