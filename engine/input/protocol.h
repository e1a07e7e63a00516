/* What refshot-import and its host say to each other, over the importer's standard input.
 *
 * The host names a job and sends its file. The importer, which can open nothing itself, asks for
 * any others, and ends with the job's results or the reason why there are none. */
#pragma once

#include "render/support/memory.h"

typedef enum {
    /* To the importer. Each of the three jobs has the file's content. */
    MESSAGE_READ_MODEL,   /* gives the model's tables, a result each */
    MESSAGE_LIST_NEEDS,   /* only asks for every file that the model may need */
    MESSAGE_READ_PICTURE, /* gives a width and a height, and then the pixels; another may follow */
    MESSAGE_FOUND,        /* a file's path; but for a picture, its content follows */
    MESSAGE_CONTENT,
    MESSAGE_NOT_FOUND, /* why not */

    /* From it. */
    MESSAGE_NEED, /* a Sought in one byte; the path that has the name, or nothing; a zero; the name
                   */
    MESSAGE_WARNING,
    MESSAGE_DONE, /* the library that read the file, if that matters; the results follow */
    MESSAGE_RESULT,
    MESSAGE_INVALID,
    MESSAGE_TOO_LARGE,

    MESSAGE_BROKEN, /* never sent: the other side has gone, or is too slow */
} MessageType;

typedef struct Wire {
    int socket;
    /* Asked whenever bytes have moved, or the socket has timed out. False gives up. May be NULL. */
    bool (*goes_on)(struct Wire *wire, bool has_moved);
} Wire;

bool message_send(Wire *wire, MessageType type, Bytes body);
/* Replaces what `body` holds. */
MessageType message_receive(Wire *wire, Buffer *body);
