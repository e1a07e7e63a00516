#include "engine/model/protocol.h"

#include "engine/input/json.h"
#include "engine/limits.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

/* This tells a vertex from prose such as a change log's "v 1.2 fixes the roof". */
static bool starts_with_three_numbers(Bytes text) {
    char line[256] = "", *at = line, *end;
    memcpy(line, text.data, text.size < sizeof line ? text.size : sizeof line - 1);
    line[strcspn(line, "\r\n")] = 0;
    for (int i = 0; i < 3; i++, at = end + strcspn(end, " \t")) {
        (void)strtod(at, &end);
        if (end == at)
            return false;
    }
    return true;
}

static bool has_vertex_line(Bytes text) {
    for (size_t i = 0; i + 2 < text.size && text.data[i]; i++) {
        if (text.data[i] != 'v' || (text.data[i + 1] != ' ' && text.data[i + 1] != '\t'))
            continue;
        size_t start = i;
        while (start > 0 && (text.data[start - 1] == ' ' || text.data[start - 1] == '\t'))
            start--;
        if ((start == 0 || text.data[start - 1] == '\n' || text.data[start - 1] == '\r') &&
            starts_with_three_numbers((Bytes){text.data + i + 1, text.size - i - 1}))
            return true;
    }
    return false;
}

ModelFormat model_format_of(Bytes content) {
    if (bytes_start_with(content, "glTF"))
        return MODEL_GLB;
    if (json_looks_like_object(content))
        return MODEL_GLTF;
    return has_vertex_line(without_bom(content)) ? MODEL_OBJ : MODEL_UNKNOWN;
}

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
