#include <ambience/requests.h>

#include "base/error.h"
#include "base/minmax.h"

#include <stddef.h>

enum { MAX_BACKOFF_EXPONENT = 8, MIN_REVERSED_COOLDOWN = 4 };

amb_bool amb_request_record_tick(amb_request_record *record) {
    if (record == NULL) {
        return 0;
    }
    const amb_bool due = record->cooldown == 0 || (record->flags & AMB_REQUEST_FLAG_SKIP_COOLDOWN);
    if (record->cooldown > 0) {
        record->cooldown--;
    }
    record->flags &= (uint8_t)~AMB_REQUEST_FLAG_SKIP_COOLDOWN;
    return due;
}

amb_status amb_request_record_fail(amb_request_record *record) {
    AMBI_REQUIRE(record);
    if (record->fail_count < UINT8_MAX) {
        record->fail_count++;
    }
    const uint32_t exponent = (uint32_t)ambi_min(record->fail_count, MAX_BACKOFF_EXPONENT);
    record->cooldown = (uint8_t)((1u << exponent) - 1);
    if ((record->flags & AMB_REQUEST_FLAG_REVERSED) && record->cooldown < MIN_REVERSED_COOLDOWN) {
        record->cooldown = MIN_REVERSED_COOLDOWN;
    }
    return AMB_OK;
}

amb_status amb_request_record_write(const amb_request_record *record, amb_writer *writer) {
    AMBI_REQUIRE(record);
    amb_write_u8(writer, record->fail_count);
    amb_write_u8(writer, record->cooldown);
    amb_write_u8(writer, record->flags);
    return amb_writer_check(writer);
}

amb_status amb_request_record_read(amb_reader *reader, amb_request_record *record) {
    AMBI_REQUIRE(reader);
    AMBI_REQUIRE(record);
    amb_request_record stored = {0};
    stored.fail_count = amb_read_u8(reader);
    stored.cooldown = amb_read_u8(reader);
    if (reader->version >= AMB_RECORD_VERSION_REVERSE_SERVICE_REQUESTS) {
        stored.flags = amb_read_u8(reader);
    }
    AMBI_TRY(reader->status);
    *record = stored;
    return AMB_OK;
}
