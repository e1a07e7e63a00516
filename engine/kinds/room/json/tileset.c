#include "engine/kinds/room/json/tileset.h"

#include "engine/bundled/bundled.h"
#include "engine/input/archive.h"
#include "engine/kinds/room/catalog.h"
#include "engine/kinds/room/json/room_json.h"
#include "engine/kinds/room/json/tile_picture.h"

#include <pthread.h>

enum { TILESET_VERSION = 1, MOST_POOL_BYTES = 1 << 16 };

/* The key of an object's member, read as its value would be. Release its `json`. */
static Field key_of(const Field *member) {
    Field key = *member;
    key.json = json_string(member->key);
    field_allocated(member, key.json != NULL);
    return key;
}

static int get_hex_key(const Field *member, int high) {
    Field key = key_of(member);
    int value = get_hex(&key, NULL, 0, high, 0);
    json_decref(key.json);
    return value;
}

/* Runs of words by their offsets, in a pool of the stock size that is otherwise 0. */
static void read_sparse_pool(const Field *field, Whereabouts where, Buffer *pool) {
    static const uint8_t zeros[STOCK_POOL_BYTES];
    buffer_append(pool, zeros, sizeof zeros);
    field_allocated(field, !pool->failed);
    for (Field run = {0}; field_next_member(field, &run);) {
        size_t offset = (size_t)get_hex_key(&run, STOCK_POOL_BYTES - 2);
        Buffer words = {0};
        get_hex_run(&run, 2, where, &words);
        if (offset % 2 || offset + words.size > STOCK_POOL_BYTES)
            field_fail(&run, NULL, "expected an even offset, and words that end by 0x%04X",
                       STOCK_POOL_BYTES);
        else if (words.size)
            memcpy(pool->data + offset, words.data, words.size);
        buffer_free(&words);
    }
}

static Bytes read_pool(const Field *field, Whereabouts where, Arena *arena) {
    Buffer words = {0};
    if (json_is_object(field->json))
        read_sparse_pool(field, where, &words);
    else
        get_hex_run(field, 2, where, &words);
    if (words.size == 0 || words.size > MOST_POOL_BYTES)
        field_fail(field, NULL, "expected 1 to %d words, not %zu", MOST_POOL_BYTES / 2,
                   words.size / 2);
    uint8_t *kept = field_ok(field) && words.data ? arena_alloc(arena, words.size, 1) : NULL;
    Bytes pool = {0};
    if (field_allocated(field, kept != NULL) && kept)
        pool = (Bytes){memcpy(kept, words.data, words.size), words.size};
    buffer_free(&words);
    return pool;
}

static void read_offsets(const Field *field, WordTables *tables) {
    for (Field member = {0}; field_next_member(field, &member);) {
        Field key = key_of(&member);
        int id = get_object_id(&key, NULL);
        json_decref(key.json);
        tables->data[id] = (uint16_t)get_hex(&member, NULL, 0, UINT16_MAX, 0);
    }
}

static void read_doors(const Field *field, WordTables *tables) {
    for (Field door = {0}; field_next_member(field, &door);) {
        int type = get_hex_key(&door, UINT8_MAX);
        field_is_object(&door, "", "north south west east open");
        for (Direction d = NORTH; d <= EAST; d++)
            tables->doors[d][type] =
                (uint16_t)get_hex(&door, direction_names[d], 0, UINT16_MAX, tables->doors[d][type]);
        tables->open_doors[type] =
            (uint8_t)get_hex(&door, "open", 0, UINT8_MAX, tables->open_doors[type]);
    }
}

static void read_layouts(const Field *field, Whereabouts where, Arena *arena, Entries *layouts) {
    size_t count = field_length(field, 0, ROOM_LAYOUTS);
    for (size_t i = 0; i < ROOM_LAYOUTS; i++) {
        Field item = field_item(field, i);
        layouts[i] = i < count ? entries_from_json(&item, where, arena) : (Entries){0};
    }
}

/* Replaces the parts of the set that the field gives. */
static void read_parts(const Field *field, Whereabouts where, Arena *arena, TileSet *set) {
    if (get_int(field, "version", 1, INT32_MAX, 1) > TILESET_VERSION)
        field_fail(field, "version", "made for a newer refshot; this one reads version %d",
                   TILESET_VERSION);
    field_is_object(field, "", "version image palette pool offsets doors layouts flood");
    Field pool = field_at(field, "pool"), offsets = field_at(field, "offsets"),
          doors = field_at(field, "doors"), layouts = field_at(field, "layouts"),
          flood = field_at(field, "flood");
    if (field_has(field, "image"))
        tiles_from_json(field, where, arena, &set->tiles);
    else if (field_has(field, "palette"))
        field_fail(field, "palette", "a palette needs an \"image\" that is painted in its colours");
    if (pool.json) {
        set->tables.pool = read_pool(&pool, where, arena);
        for (int id = 0; id < OBJECT_ID_END; id++)
            set->tables.data[id] = (uint16_t)(object_type(id) ? object_type(id)->data : 0);
    }
    read_offsets(&offsets, &set->tables);
    read_doors(&doors, &set->tables);
    if (layouts.json)
        read_layouts(&layouts, where, arena, set->layouts);
    if (flood.json)
        set->flood = entries_from_json(&flood, where, arena);
}

static bool read_file(const File *file, Files *files, Arena *arena, TileSet *set, Error *error) {
    Bytes text = buffer_bytes(&file->content);
    json_t *document = json_looks_like_object(text) ? json_parse(text, error) : NULL;
    if (!json_looks_like_object(text))
        error_set(error, ERROR_INVALID,
                  "expected a JSON object in UTF-8, such as {\"image\": \"tiles.png\", \"pool\": "
                  "\"pool.bin\"}");
    Field root = field_root(document, &(Reader){error, !document});
    read_parts(&root, (Whereabouts){files, file->path}, arena, set);
    json_decref(document);
    if (!field_ok(&root))
        error_prefix(error, "%.300s", file->path);
    return field_ok(&root);
}

static bool read_bundled(Arena *arena, TileSet *set, Error *error) {
    const BundledMap *map = bundled_find("rooms");
    if (!map)
        return FAIL(error, ERROR_INTERNAL, "no tile set is bundled");
    Files files = {0};
    const File *file = archive_unpack(&files, map->archive(), error)
                           ? files_get(&files, "tileset.json", error)
                           : NULL;
    bool ok = file && read_file(file, &files, arena, set, error);
    files_close(&files);
    return ok;
}

/* Read when it is first needed, and then kept. */
static const TileSet *bundled_set(Error *error) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static Arena arena;
    static TileSet set;
    static bool is_read;
    pthread_mutex_lock(&mutex);
    bool ok = is_read = is_read || read_bundled(&arena, &set, error);
    pthread_mutex_unlock(&mutex);
    return ok ? &set : NULL;
}

const TileSet *tileset_from_json(const Field *field, Whereabouts where, Arena *arena) {
    Error error;
    const TileSet *bundled = bundled_set(&error);
    if (!bundled)
        field_fail_with(field, NULL, &error);
    if (!bundled || !field->json)
        return bundled;
    TileSet *set = arena_alloc(arena, 1, sizeof *set);
    if (!field_allocated(field, set != NULL))
        return NULL;
    *set = *bundled;
    if (json_is_string(field->json)) {
        const File *file = get_file(field, where);
        if (file && !read_file(file, where.files, arena, set, &error))
            field_fail_with(field, NULL, &error);
    } else {
        read_parts(field, where, arena, set);
    }
    return field_ok(field) ? set : NULL;
}
