#include "engine/input/protocol.h"

#include "engine/input/limits.h"

#include <errno.h>
#include <sys/socket.h>

typedef struct {
    uint64_t type, size;
} Header;

static bool goes_on(Wire *wire, ssize_t count) {
    return (count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN))) &&
           (!wire->goes_on || wire->goes_on(wire, count > 0));
}

static bool send_all(Wire *wire, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = send(wire->socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (!goes_on(wire, count))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool receive_all(Wire *wire, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(wire->socket, (char *)data + done, size - done, 0);
        if (!goes_on(wire, count))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool message_send(Wire *wire, MessageType type, Bytes body) {
    Header header = {type, body.size};
    return send_all(wire, &header, sizeof header) && send_all(wire, body.data, body.size);
}

MessageType message_receive(Wire *wire, Buffer *body) {
    Header header;
    buffer_free(body);
    if (!receive_all(wire, &header, sizeof header) || header.type >= MESSAGE_BROKEN ||
        header.size > LIMIT_UNPACKED_BYTES || !buffer_extend(body, header.size) ||
        !receive_all(wire, body->data, body->size))
        return MESSAGE_BROKEN;
    return (MessageType)header.type;
}
