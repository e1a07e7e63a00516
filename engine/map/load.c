/* From bytes to a map. */
#include "engine/kinds/scene/load.h"
#include "engine/input/archive.h"
#include "engine/input/compressed.h"
#include "engine/input/limits.h"
#include "engine/map/formats.h"
#include "engine/map/members.h"
#include "render/support/task.h"

static void read_common_keys(MapInfo *info, const Field *root) {
    if (get_int(root, "version", 1, INT32_MAX, 1) > MAP_FORMAT_VERSION)
        field_fail(root, "version", "made for a newer refshot; this one reads version %d",
                   MAP_FORMAT_VERSION);
    info->width = get_int(root, "width", 1, TARGET_MAX_SIDE, 512);
    info->height = get_int(root, "height", 1, TARGET_MAX_SIDE, 448);
    info->aspect = get_number(root, "aspect", 1.0 / TARGET_MAX_SIDE, TARGET_MAX_SIDE, 0);
    info->rate = get_int(root, "rate", 1, 1000, 30);
}

static Map *load_as(const MapFormat *format, Source source, const Field *root) {
    Map *map = source.map = map_create(format->kind, root);
    if (map)
        read_common_keys(&map->info, root);
    Importer pictures = {0};
    source.pictures = &pictures;
    if (map && field_ok(root))
        format->load(&source, root);
    importer_stop(&pictures);
    if (!map || !field_ok(root)) {
        map_release(map);
        return NULL;
    }
    map->info.bytes += map->arena.size + map->texture_bytes + 128 * map->info.objects.count;
    return map;
}

static Map *load_document(Source source, json_t *document, Error *error) {
    Field root = field_root(document, &(Reader){error});
    return load_as(map_format_named(&root), source, &root);
}

static Map *load_text(Files *files, const File *file, const Spool *text, Error *error) {
    JsonStream stream;
    if (!json_stream_open(&stream, text, MAP_FRAMES_KEY, error))
        return NULL;
    Map *map = load_document((Source){.files = files, file, .frames = &stream}, stream.head, error);
    json_decref(stream.head);
    return map;
}

/* `path` is the file's among the others, which it may name. */
static Map *stream_text(Files *files, const char *path, const Spool *text, Error *error) {
    const File *file = files_add_streamed(files, path, text, error);
    return file ? load_text(files, file, text, error) : NULL;
}

static Map *load_stream(const MapFormat *format, const Spool *content, Error *error) {
    return load_as(format, (Source){.stream = content}, &(Field){.reader = &(Reader){error}});
}

/* The format of the content, if that is streamed. */
static const MapFormat *streamed_format(const Spool *content) {
    SpoolReader reader = {content};
    const MapFormat *format = map_recognise(spool_read(&reader, 0, SPOOL_START_BYTES)).format;
    spool_reader_close(&reader, &(Error){0});
    return format && format->is_streamed ? format : NULL;
}

static bool is_archive(Bytes content) {
    return file_type_is_archive(map_recognise(content).type);
}

static bool is_gltf(const json_t *document) {
    return json_is_object(json_object_get(document, "asset")) && !json_object_get(document, "kind");
}

static bool fail_not_a_map(Error *error, FileType type) {
    return fail_file_type(error, type, "a map",
                          "scene, draw or room JSON, a model, a GS dump or a ROM, or a zip or tar "
                          "that holds one");
}

static Map *load_model(Files *files, const File *file, Error *error) {
    json_t *scene = bare_model_scene();
    if (!scene)
        error_no_memory(error);
    Map *map = scene ? load_document((Source){.files = files, file}, scene, error) : NULL;
    json_decref(scene);
    return map;
}

static Map *load_member(Files *files, const File *file, Error *error) {
    const Bytes content = buffer_bytes(&file->content);
    const Recognised it = map_recognise(content);
    Spool stream;
    spool_borrow(&stream, content);
    if (it.format)
        return load_as(it.format, (Source){.files = files, file, &stream},
                       &(Field){.reader = &(Reader){error}});
    if (it.type == FILE_JSON)
        return load_text(files, file, &stream, error);
    if (file_type_is_model(it.type))
        return load_model(files, file, error);
    fail_not_a_map(error, it.type);
    return NULL;
}

/* Blender compresses its files, for one. */
static void explain_compressed(Bytes content, Error *error) {
    Buffer start = {0};
    if (error->code == ERROR_INVALID && file_type_of(content) == FILE_COMPRESSED)
        compressed_peek(content, &start);
    const FileType type = file_type_of(buffer_bytes(&start));
    if (start.size && !file_type_is_guess(type) && !file_type_is_archive(type))
        error_set(error, ERROR_INVALID, "not a map: it is compressed, and holds %s",
                  file_type_phrase(type));
    buffer_free(&start);
}

static Map *load_archive(Bytes content, Error *error) {
    Files files = {0};
    const bool is_unpacked = archive_unpack(&files, content, error);
    const MapFormat *whole = is_unpacked ? map_format_of_archive(&files) : NULL;
    const File *member = is_unpacked && !whole ? map_among(&files, error) : NULL;
    Map *map = member ? load_member(&files, member, error) : NULL;
    if (whole)
        map = load_as(whole, (Source){.files = &files, files_get(&files, whole->member, error)},
                      &(Field){.reader = &(Reader){error}});
    if (!is_unpacked)
        explain_compressed(content, error);
    if (member && !map)
        error_prefix(error, "%.300s", member->path);
    files_close(&files);
    return map;
}

/* What is wrong with a map is told apart from what is wrong with a request. */
static Map *or_bad_map(Map *map, Error *error) {
    if (!map && error->code == ERROR_INVALID)
        error->code = ERROR_BAD_MAP;
    return map;
}

static Map *load_whole(const Spool *spool, Error *error) {
    if (spool->size > LIMIT_FILE_BYTES) {
        error_set(error, ERROR_TOO_LARGE,
                  "over the limit of %zu MiB, which only a dump or a draw map may pass",
                  LIMIT_FILE_BYTES / MIB);
        return NULL;
    }
    SpoolReader reader = {spool};
    const Bytes content = spool_read(&reader, 0, spool->size);
    Map *map = NULL;
    if (reader.copy.failed || is_archive(content)) {
        map = reader.copy.failed ? NULL : load_archive(content, error);
        spool_reader_close(&reader, error);
        return map;
    }
    if (!reader.copy.size)
        buffer_append(&reader.copy, content.data, content.size);
    Files files = {0};
    const File *file = files_add(&files, "map", &reader.copy, error);
    map = file ? load_member(&files, file, error) : NULL;
    files_close(&files);
    return map;
}

Map *map_load_spool(const Spool *content, const Hash *hash, Error *error) {
    const MapFormat *format = streamed_format(content);
    Files none = {0};
    Map *map = format ? load_stream(format, content, error)
               : is_long_draw_map(content)
                   ? load_text(&none, &(File){.path = "map"}, content, error)
                   : load_whole(content, error);
    files_close(&none);
    if (map)
        map->info.hash = *hash;
    return or_bad_map(map, error);
}

Map *map_load_bytes(Bytes content, Error *error) {
    Spool spool;
    spool_borrow(&spool, content);
    const Hash hash = hash_of(content);
    return map_load_spool(&spool, &hash, error);
}

typedef struct {
    const Spool *content;
    Hash hash;
    bool ok;
    Error error;
} Hashing;

static void hash_content(void *context) {
    Hashing *h = context;
    h->ok = spool_hash(h->content, &h->hash, &h->error);
}

static Map *stream_from_folder(const MapFormat *format, const Spool *content, Error *error) {
    Hashing hashing = {content};
    Task task;
    task_start(&task, hash_content, &hashing);
    Map *map = load_stream(format, content, error);
    task_wait(&task);
    if (map && !hashing.ok) {
        *error = hashing.error;
        map_release(map);
        return NULL;
    }
    if (map)
        map->info.hash = hashing.hash;
    return map;
}

static Map *read_whole(Files *files, const char *path, Error *error) {
    const File *file = files_get(files, path, error);
    if (!file)
        return NULL;
    Bytes content = buffer_bytes(&file->content);
    return is_archive(content) ? load_archive(content, error) : load_member(files, file, error);
}

static Map *read_from_folder(Files *files, const char *path, const Spool *content, Error *error) {
    Map *map = is_long_draw_map(content) ? stream_text(files, path, content, error)
                                         : read_whole(files, path, error);
    if (map && files_hash(files, &map->info.hash, error))
        return map;
    map_release(map);
    return NULL;
}

static Map *load_from_folder(Files *files, const char *path, Error *error) {
    const Stamp *stamp = files_stamp(files, path);
    if (!stamp) {
        error_no_memory(error);
        return NULL;
    }
    Spool content;
    const MapFormat *format = spool_open(&content, stamp->path) ? streamed_format(&content) : NULL;
    Map *map = format ? stream_from_folder(format, &content, error)
                      : read_from_folder(files, path, &content, error);
    spool_free(&content);
    return map;
}

Map *map_load_file(const char *path, const char *root, Error *error) {
    Files files = {0};
    char within[PATH_MAX];
    Map *map = files_enter(&files, path, root, within, error)
                   ? load_from_folder(&files, within, error)
                   : NULL;
    if (map) {
        map->stamps = files.stamps;
        files.stamps = (Stamps){0};
    }
    files_close(&files);
    return or_bad_map(map, error);
}

Map *map_load_json(json_t *document, Error *error) {
    Buffer text = {0};
    json_append_new(&text, json_incref(document), 0);
    Files files = {0};
    Map *map = NULL;
    if (text.failed)
        error_no_memory(error);
    else if (is_gltf(document))
        map = map_load_bytes(buffer_bytes(&text), error);
    else if ((map = load_document((Source){.files = &files, &(File){.path = ""}}, document, error)))
        map->info.hash = hash_of(buffer_bytes(&text));
    files_close(&files);
    buffer_free(&text);
    return or_bad_map(map, error);
}
