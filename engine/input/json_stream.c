#include "engine/input/json_stream.h"

#include "engine/input/compressed.h"
#include "engine/input/file_type.h"
#include "engine/input/json_table.h"
#include "engine/input/limits.h"
#include "engine/input/words.h"

/* It follows only strings and brackets. Jansson checks each piece that it cuts out. */
typedef struct {
    const char *key;
    ItemSink take; /* if NULL, it keeps the head and only counts the items */
    void *context;
    Error *error;
    bool failed;

    size_t size, depth, count;
    bool is_in_string, is_escaped, is_in_array, has_met_array;
    int line, column;
    Buffer head, item;
    JsonPlace head_place, item_place;
} Scanner;

static size_t before_spaces(const Buffer *text, size_t end) {
    while (end && text->data[end - 1] && strchr(" \t\r\n", text->data[end - 1]))
        end--;
    return end;
}

/* Whether the head so far ends with the key, its colon and a bracket. */
static bool is_at_key(const Scanner *s) {
    const size_t colon = before_spaces(&s->head, s->head.size - 1), length = strlen(s->key);
    const size_t end = colon ? before_spaces(&s->head, colon - 1) : 0;
    return end > length + 2 && s->head.data[colon - 1] == ':' &&
           s->head.data[end - length - 2] == '"' && s->head.data[end - length - 3] != '\\' &&
           memcmp(s->head.data + end - length - 1, s->key, length) == 0;
}

static void keep(Scanner *s, const uint8_t *from, const uint8_t *to) {
    Buffer *piece = s->is_in_array ? &s->item : &s->head;
    buffer_append(piece, from, (size_t)(to - from));
    if (piece->failed)
        s->failed = !error_no_memory(s->error);
    else if (piece->size > LIMIT_JSON_BYTES && s->is_in_array)
        s->failed =
            !FAIL(s->error, ERROR_TOO_LARGE,
                  "%s[%zu]: it is over the limit of %zu MiB, or a bracket in it is not closed",
                  s->key, s->count, LIMIT_JSON_BYTES / MIB);
    else if (piece->size > LIMIT_JSON_BYTES)
        s->failed = !FAIL(s->error, ERROR_TOO_LARGE, "the JSON is over the limit of %zu MiB",
                          LIMIT_JSON_BYTES / MIB);
}

static void end_item(Scanner *s, bool is_last) {
    const bool is_none = is_last && s->count == 0 && before_spaces(&s->item, s->item.size) == 0;
    if (s->take && !is_none && !s->failed) {
        json_t *item = json_parse_piece(buffer_bytes(&s->item), s->item_place, s->error);
        s->failed = !item || !s->take(s->context, s->count, item);
        json_decref(item);
    }
    s->count += !is_none;
    s->item.size = 0;
}

/* Acts on a bracket or a comma near the top, and returns where the text that is not yet kept
 * starts.
 */
static const uint8_t *cut(Scanner *s, const uint8_t *from, const uint8_t *at) {
    if (!s->is_in_array) {
        keep(s, from, at + 1);
        s->has_met_array = s->is_in_array = !s->failed && is_at_key(s);
        s->head_place.from_line = s->is_in_array ? s->line + 1 : 0;
    } else {
        keep(s, from, at);
        end_item(s, *at != ',');
    }
    s->item_place = (JsonPlace){1, s->line - 1, s->column};
    if (!s->is_in_array || s->depth > 1)
        return at + 1;
    s->is_in_array = false;
    s->head_place.lines = s->line - s->head_place.from_line;
    s->head_place.columns = s->column - 1;
    buffer_append(&s->head, "\n", 1);
    return at;
}

static bool is_cut_at(Scanner *s, uint8_t c) {
    if (s->is_in_string) {
        s->is_in_string = s->is_escaped || c != '"';
        s->is_escaped = !s->is_escaped && c == '\\';
        return false;
    }
    switch (c) {
    case '"':
        s->is_in_string = true;
        return false;
    case '[':
    case '{':
        return ++s->depth == 2 && c == '[' && !s->has_met_array;
    case ']':
    case '}':
        return s->depth && --s->depth == 1 && s->is_in_array;
    default:
        return c == ',' && s->depth == 2 && s->is_in_array;
    }
}

static bool scan_block(void *context, Bytes block) {
    Scanner *s = context;
    block = s->size ? block : without_bom(block);
    if ((s->size += block.size) > LIMIT_DUMP_BYTES)
        s->failed = !FAIL(s->error, ERROR_TOO_LARGE, "the JSON is over the limit of %zu MiB",
                          LIMIT_DUMP_BYTES / MIB);
    const uint8_t *from = block.data, *end = block.data + block.size;
    for (const uint8_t *at = from; at < end && !s->failed; at++) {
        /* As Jansson counts. Past its range, they stay where they are. */
        s->line += *at == '\n' && s->line < INT32_MAX / 2;
        s->column =
            *at == '\n' ? 0 : s->column + ((*at & 0xc0) != 0x80 && s->column < INT32_MAX / 2);
        if (is_cut_at(s, *at))
            from = cut(s, from, at);
    }
    if (!s->failed)
        keep(s, from, end);
    return !s->failed;
}

static bool is_compressed(const Spool *content) {
    SpoolReader reader = {content};
    const FileType type = file_type_of(spool_read(&reader, 0, 16));
    spool_reader_close(&reader, &(Error){0});
    return type == FILE_COMPRESSED;
}

static bool scan(Scanner *s, const Spool *content) {
    bool ok, is_cut_short = false;
    s->line = 1;
    if (is_compressed(content)) {
        ok = compressed_unpack(content, (BlockSink){scan_block, s}, &is_cut_short, s->error);
    } else {
        SpoolReader reader = {content};
        for (size_t at = 0; at < content->size && scan_block(s, spool_read(&reader, at, MIB));)
            at += MIB;
        ok = spool_reader_close(&reader, s->error);
    }
    if (ok && is_cut_short)
        ok = FAIL(s->error, ERROR_INVALID, "the compressed file is cut short");
    if (ok && s->is_in_array)
        end_item(s, true);
    buffer_free(&s->item);
    return ok && !s->failed;
}

bool json_stream_is_likely(Bytes start, const char *words) {
    Buffer unpacked = {0};
    if (file_type_of(start) == FILE_COMPRESSED) {
        compressed_peek(start, &unpacked);
        start = buffer_bytes(&unpacked);
    }
    bool has_one = !words;
    for (char word[32]; words && next_word(&words, word, sizeof word);)
        has_one |= bytes_contain(start, word);
    const bool is_likely = has_one && file_type_of(start) == FILE_JSON;
    buffer_free(&unpacked);
    return is_likely;
}

static bool is_long(const Spool *content) {
    return content->size > 4 * MIB || is_compressed(content);
}

static bool take_nothing(void *context, size_t index, json_t *item) {
    (void)context, (void)index, (void)item;
    return true;
}

bool json_stream_open(JsonStream *stream, const Spool *content, const char *key, Error *error) {
    *stream = (JsonStream){content, key};
    if (!is_long(content)) {
        SpoolReader reader = {content};
        const Bytes text = spool_read(&reader, 0, content->size);
        stream->head = reader.copy.failed ? NULL : json_parse_map(text, (JsonPlace){0}, error);
        return spool_reader_close(&reader, error) && stream->head;
    }
    Scanner s = {key, .error = error};
    const bool is_scanned = scan(&s, content);
    if (is_scanned)
        stream->head = json_parse_map(buffer_bytes(&s.head), s.head_place, error);
    buffer_free(&s.head);
    stream->count = s.count;
    /* Damage to an item's brackets shows in the head, but is better told where it is. */
    if (is_scanned && !stream->head && error->code == ERROR_INVALID)
        json_stream_each(stream, take_nothing, NULL, error);
    return stream->head != NULL;
}

bool json_stream_each(const JsonStream *stream, ItemSink take, void *context, Error *error) {
    Scanner s = {stream->key, take, context, error};
    const bool ok = stream->count == 0 || scan(&s, stream->content);
    buffer_free(&s.head);
    return ok && (s.count == stream->count ||
                  FAIL(error, ERROR_UNAVAILABLE, "the file changed while it was being read"));
}

bool is_long_draw_map(const Spool *content) {
    SpoolReader reader = {content};
    const bool is_likely =
        is_long(content) &&
        json_stream_is_likely(spool_read(&reader, 0, SPOOL_START_BYTES), "\"draw\" \"draws\"");
    spool_reader_close(&reader, &(Error){0});
    return is_likely;
}
