/* Stands in for socket.c under -DAMBIENCE_LINK=OFF. No link can be made, so only the first function
 * is ever called. */
#include "link/socket.h"

#include "base/error.h"

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

amb_status ambi_socket_listen(uint32_t *port, ambi_socket *server) {
    return AMBI_FAIL(AMB_UNAVAILABLE, "this build has no live link (-DAMBIENCE_LINK=OFF)");
}

void ambi_socket_stop_listening(ambi_socket server) {
}

bool ambi_socket_accept(ambi_socket server, ambi_socket *connection) {
    return false;
}

void ambi_socket_close(ambi_socket connection) {
}

int ambi_socket_receive(ambi_socket connection, uint8_t *bytes, size_t capacity) {
    return -1;
}

int ambi_socket_send(ambi_socket connection, const uint8_t *bytes, size_t length) {
    return -1;
}
// NOLINTEND(misc-unused-parameters)
