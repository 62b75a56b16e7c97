/* TCP sockets on the loopback address. No call blocks. */
#ifndef AMBIENCE_LINK_SOCKET_H
#define AMBIENCE_LINK_SOCKET_H

#include <ambience/base.h>

#include <stdbool.h>
#include <stddef.h>

typedef intptr_t ambi_socket;

/* A `port` of 0 becomes the one that the system chose. End with ambi_socket_stop_listening. */
amb_status ambi_socket_listen(uint32_t *port, ambi_socket *server);
void ambi_socket_stop_listening(ambi_socket server);

/* False if nobody is waiting. */
bool ambi_socket_accept(ambi_socket server, ambi_socket *connection);
void ambi_socket_close(ambi_socket connection);

/* Each returns how many bytes it moved, which may be 0, or -1 if the connection has ended. */
int ambi_socket_receive(ambi_socket connection, uint8_t *bytes, size_t capacity);
int ambi_socket_send(ambi_socket connection, const uint8_t *bytes, size_t length);

#endif
