/* A JSON object that has one long array, such as a draw map's frames. However long that is, only
 * one of its items is held at a time. The text may be compressed.
 *
 * It is read twice: first for everything else, which may come after the array, and then for the
 * items. */
#pragma once

#include "engine/input/json.h"
#include "engine/input/spool.h"

typedef struct {
    const Spool *content;
    const char *key;
    json_t *head; /* the document, without the items that are counted here */
    size_t count; /* 0 for a short document, whose head is all of it */
} JsonStream;

/* Whether a file that starts so is JSON, once it is unpacked if it is compressed. `words` is parted
 * by spaces; unless it is NULL, the start must have one of them too. */
bool json_stream_is_likely(Bytes start, const char *words);

/* The caller releases the head, which is NULL on failure. */
bool json_stream_open(JsonStream *stream, const Spool *content, const char *key, Error *error);

/* Borrows each item in turn. False, with the error set, stops the reading. */
typedef bool (*ItemSink)(void *context, size_t index, json_t *item);
bool json_stream_each(const JsonStream *stream, ItemSink take, void *context, Error *error);

/* The long array of a map, which only a draw map has. */
#define MAP_FRAMES_KEY "frames"

/* Whether it is worth streaming a file as a draw map, going by its size and its start. */
bool is_long_draw_map(const Spool *content);
