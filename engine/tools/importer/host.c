#include "engine/tools/importer/host.h"

#include "engine/input/limits.h"
#include "engine/tools/importer/importer.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    char text[1024];
} Line;

static json_t *said, *left_out; /* objects, whose keys are the texts */

#define FORMAT_LINE(line, format)                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf((line).text, sizeof(line).text, format, arguments);                                  \
    va_end(arguments)

void host_send(MessageType type, Bytes body) {
    if (!message_send(&(Wire){STDIN_FILENO}, type, body))
        _exit(1);
}

MessageType host_receive(Buffer *body) {
    const MessageType type = message_receive(&(Wire){STDIN_FILENO}, body);
    need_memory(!body->failed);
    return type;
}

void fail_as(ErrorCode code, const char *format, ...) {
    Line line;
    FORMAT_LINE(line, format);
    host_send(code == ERROR_TOO_LARGE ? MESSAGE_TOO_LARGE : MESSAGE_INVALID, text_bytes(line.text));
    _exit(1);
}

static bool is_news(json_t **texts, const Line *line) {
    *texts = *texts ? *texts : json_object();
    return json_object_size(*texts) < LIMIT_WARNINGS && !json_object_get(*texts, line->text) &&
           json_object_set_nocheck(*texts, line->text, json_true()) == 0;
}

void warn(const char *format, ...) {
    Line line;
    FORMAT_LINE(line, format);
    if (is_news(&said, &line))
        host_send(MESSAGE_WARNING, text_bytes(line.text));
}

void leave_out(const char *format, ...) {
    Line line;
    FORMAT_LINE(line, format);
    is_news(&left_out, &line);
}

void host_finish_job(const char *library) {
    Buffer list = {0};
    for (void *at = json_object_iter(left_out); at; at = json_object_iter_next(left_out, at))
        buffer_printf(&list, "%s%s", list.size ? ", " : "not drawn: ", json_object_iter_key(at));
    if (list.size)
        host_send(MESSAGE_WARNING, buffer_bytes(&list));
    buffer_free(&list);
    host_send(MESSAGE_DONE, text_bytes(library));
}

Found ask_for(Sought sought, const char *from, const char *name) {
    Buffer message = {0}, content = {0};
    buffer_printf(&message, "%c%s%c%s", sought, from, 0, name);
    need_memory(!message.failed);
    host_send(MESSAGE_NEED, buffer_bytes(&message));
    const MessageType type = host_receive(&message);
    if (type == MESSAGE_NOT_FOUND)
        return (Found){.reason = (const char *)message.data};
    if (type != MESSAGE_FOUND ||
        (sought != SOUGHT_PICTURE && host_receive(&content) != MESSAGE_CONTENT))
        _exit(1);
    return (Found){(const char *)message.data, .content = buffer_bytes(&content)};
}
