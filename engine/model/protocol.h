/* What the daemon and the importer say to each other, over the importer's standard input.
 *
 * The daemon sends the model's file. The importer, which can open nothing itself, asks for any
 * others by name, and ends with the model's tables or the reason why there are none. */
#pragma once

#include "render/support/memory.h"

typedef enum { MODEL_UNKNOWN, MODEL_GLTF, MODEL_GLB, MODEL_OBJ } ModelFormat;

/* From the content alone. Any JSON object passes for glTF. */
ModelFormat model_format_of(Bytes content);

typedef enum {
    MESSAGE_FILE,    /* to the importer: a file's content */
    MESSAGE_NO_FILE, /* to the importer: why it cannot have the file */
    MESSAGE_WANT,    /* a file's name */
    MESSAGE_WARNING,
    MESSAGE_MODEL,
    MESSAGE_FAILURE,
    MESSAGE_BROKEN, /* never sent: the other side has gone, or is too slow */
} MessageType;

bool message_send(int socket, MessageType type, Bytes body);
/* Replaces what `body` holds. */
MessageType message_receive(int socket, Buffer *body);
