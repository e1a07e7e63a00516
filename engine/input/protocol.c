#include "engine/input/protocol.h"

#include "engine/input/limits.h"

#include <errno.h>
#include <sys/socket.h>

typedef struct {
    uint64_t type, size;
} Header;

static bool send_all(int socket, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool receive_all(int socket, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(socket, (char *)data + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool message_send(int socket, MessageType type, Bytes body) {
    Header header = {type, body.size};
    return send_all(socket, &header, sizeof header) && send_all(socket, body.data, body.size);
}

MessageType message_receive(int socket, Buffer *body) {
    Header header;
    buffer_free(body);
    if (!receive_all(socket, &header, sizeof header) || header.type >= MESSAGE_BROKEN ||
        header.size > LIMIT_UNPACKED_BYTES || !buffer_extend(body, header.size) ||
        !receive_all(socket, body->data, body->size))
        return MESSAGE_BROKEN;
    return (MessageType)header.type;
}
