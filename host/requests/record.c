#include <ambience/requests.h>

#include "base/error.h"

#include <stddef.h>

enum { LONGEST_BACK_OFF_BITS = 8, SHORTEST_REVERSED_COOLDOWN = 4 };

amb_bool amb_request_tick(amb_request *request) {
    if (request == NULL) {
        return 0;
    }
    const amb_bool due = request->cooldown == 0 || (request->flags & AMB_REQUEST_SKIP_COOLDOWN);
    if (request->cooldown > 0) {
        request->cooldown--;
    }
    request->flags &= (uint8_t)~AMB_REQUEST_SKIP_COOLDOWN;
    return due;
}

amb_status amb_request_fail(amb_request *request) {
    AMBI_REQUIRE(request);
    if (request->fail_count < UINT8_MAX) {
        request->fail_count++;
    }
    const uint32_t bits =
        request->fail_count < LONGEST_BACK_OFF_BITS ? request->fail_count : LONGEST_BACK_OFF_BITS;
    request->cooldown = (uint8_t)((1u << bits) - 1);
    if ((request->flags & AMB_REQUEST_REVERSED) && request->cooldown < SHORTEST_REVERSED_COOLDOWN) {
        request->cooldown = SHORTEST_REVERSED_COOLDOWN;
    }
    return AMB_OK;
}

amb_status amb_request_write(const amb_request *request, amb_writer *writer) {
    AMBI_REQUIRE(request);
    amb_write_u8(writer, request->fail_count);
    amb_write_u8(writer, request->cooldown);
    amb_write_u8(writer, request->flags);
    return amb_writer_check(writer);
}

amb_status amb_request_read(amb_reader *reader, amb_request *request) {
    AMBI_REQUIRE(reader);
    AMBI_REQUIRE(request);
    amb_request stored = {0};
    stored.fail_count = amb_read_u8(reader);
    stored.cooldown = amb_read_u8(reader);
    if (reader->version >= AMB_RECORD_VERSION_REVERSE_SERVICE_REQUESTS) {
        stored.flags = amb_read_u8(reader);
    }
    AMBI_TRY(reader->status);
    *request = stored;
    return AMB_OK;
}
