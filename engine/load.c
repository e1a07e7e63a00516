/* From bytes to a map: finding the map in an archive, and its kind from its content. */
#include "engine/scene/load.h"
#include "engine/input/archive.h"
#include "engine/input/words.h"
#include "engine/kind.h"
#include "engine/model/import.h"

#include <libgen.h>
#include <stdlib.h>
#include <strings.h>

/* A ROM has no sure mark, so rooms come after any other kind that claims files. */
const MapKind *const map_kinds[] = {&scene_kind, &draw_kind, &room_kind, &dump_kind, NULL};

static void read_common_keys(MapInfo *info, const Field *root) {
    if (get_int(root, "version", 1, INT32_MAX, 1) > MAP_FORMAT_VERSION)
        field_fail(root, "version", "made for a newer refshot; this one reads version %d",
                   MAP_FORMAT_VERSION);
    info->width = get_int(root, "width", 1, TARGET_MAX_SIDE, 512);
    info->height = get_int(root, "height", 1, TARGET_MAX_SIDE, 448);
    info->aspect = get_number(root, "aspect", 1.0 / TARGET_MAX_SIDE, TARGET_MAX_SIDE, 0);
    info->rate = get_int(root, "rate", 1, 1000, 30);
}

/* The root is left out for a file that the kind has claimed. */
static Map *load_as(const MapKind *kind, Files *files, const File *file, const Field *root) {
    Map *map = map_create(kind, root);
    if (map)
        read_common_keys(&map->info, root);
    if (map && field_ok(root))
        (root->json ? kind->load : kind->load_file)(&(Source){map, files, file}, root);
    if (!map || !field_ok(root)) {
        map_release(map);
        return NULL;
    }
    map->info.bytes += map->arena.size + map->texture_bytes + 128 * map->info.objects.count;
    return map;
}

static Map *load_document(Files *files, const File *file, json_t *document, Error *error) {
    const char *names[COUNT_OF(map_kinds)] = {0};
    const MapKind *kinds[COUNT_OF(map_kinds)] = {&scene_kind};
    for (size_t i = 0, count = 0; map_kinds[i]; i++) {
        if (map_kinds[i]->load) {
            names[count] = map_kinds[i]->name;
            kinds[count++] = map_kinds[i];
        }
    }
    Field root = field_root(document, &(Reader){error});
    if (!json_object_get(document, "kind"))
        field_fail(&root, "kind",
                   "missing; a map says whether it is a \"scene\", a \"draw\" or a \"room\"");
    return load_as(kinds[get_choice(&root, "kind", names, 0)], files, file, &root);
}

static const MapKind *claimant_of(Bytes content) {
    for (const MapKind *const *kind = map_kinds; *kind; kind++)
        if ((*kind)->claims && (*kind)->claims(content))
            return *kind;
    return NULL;
}

static bool is_archive(Bytes content) {
    return archive_is_file(content) && !claimant_of(content);
}

static bool is_gltf(const json_t *document) {
    return json_is_object(json_object_get(document, "asset")) && !json_object_get(document, "kind");
}

/* The file's own document, or for a model a scene that holds it. */
static json_t *document_of(const File *file, Error *error) {
    Bytes content = buffer_bytes(&file->content);
    json_t *document = NULL;
    if (json_looks_like_object(content)) {
        document = json_parse(content, error);
        if (!is_gltf(document))
            return document;
        json_decref(document);
    } else if (model_format_of(content) == MODEL_UNKNOWN) {
        bool is_utf16 =
            bytes_start_with(content, "\xff\xfe") || bytes_start_with(content, "\xfe\xff");
        error_set(error, ERROR_INVALID, "%s",
                  content.size == 0 ? "the file is empty"
                  : is_utf16        ? "the file is UTF-16 text; save it as UTF-8"
                             : "not a map: expected scene, draw or room JSON, glTF, GLB, OBJ, a GS "
                               "dump or a ROM, or a zip or tar that holds one");
        return NULL;
    }
    document = bare_model_scene();
    if (!document)
        error_no_memory(error);
    return document;
}

static Map *load_member(Files *files, const File *file, Error *error) {
    const MapKind *claimant = claimant_of(buffer_bytes(&file->content));
    if (claimant)
        return load_as(claimant, files, file, &(Field){.reader = &(Reader){error}});
    json_t *document = document_of(file, error);
    Map *map = document ? load_document(files, file, document, error) : NULL;
    json_decref(document);
    return map;
}

static bool contains(Bytes bytes, const char *text) {
    return memmem(bytes.data, bytes.size, text, strlen(text)) != NULL;
}

static bool has_ending(const char *name, const char *endings) {
    size_t length = strlen(name);
    for (char ending[16]; endings && next_word(&endings, ending, sizeof ending);)
        if (length > strlen(ending) && strcasecmp(name + length - strlen(ending), ending) == 0)
            return true;
    return false;
}

bool map_is_likely(const char *name, Bytes start) {
    for (const MapKind *const *kind = map_kinds; *kind; kind++)
        if (has_ending(name, (*kind)->endings))
            return true;
    return has_ending(name, ".gltf .glb .obj .zip .tar .tgz .tar.gz") || claimant_of(start) ||
           (json_looks_like_object(start) && contains(start, "\"kind\""));
}

/* An archive's files, by their claim to be its map. */
typedef enum { ROLE_MAP, ROLE_MODEL, ROLE_CLAIMED, ROLE_NONE } Role;

/* Damaged JSON is judged by its words, so that loading it can say where the damage is. */
static Role role_of_json(Bytes content) {
    Role role = contains(content, "\"kind\"")    ? ROLE_MAP
                : contains(content, "\"asset\"") ? ROLE_MODEL
                                                 : ROLE_NONE;
    json_t *document = role == ROLE_NONE ? NULL : json_parse(content, &(Error){0});
    if (document)
        role = json_object_get(document, "kind") ? ROLE_MAP
               : is_gltf(document)               ? ROLE_MODEL
                                                 : ROLE_NONE;
    json_decref(document);
    return role;
}

/* Lower is better: by role, and then the nearest to the top. 0 is no map. */
static size_t rank_of(const File *file) {
    enum { MOST_DEPTH = 1 << 20 };
    Bytes content = buffer_bytes(&file->content);
    Role role = claimant_of(content)                        ? ROLE_CLAIMED
                : json_looks_like_object(content)           ? role_of_json(content)
                : model_format_of(content) != MODEL_UNKNOWN ? ROLE_MODEL
                                                            : ROLE_NONE;
    size_t depth = 1;
    for (const char *c = file->path; *c; c++)
        depth += *c == '/';
    return role == ROLE_NONE ? 0 : (size_t)role * MOST_DEPTH + depth;
}

static Map *load_archive(Bytes content, Error *error) {
    Files files = {0};
    const File *best = NULL, *rival = NULL;
    size_t best_rank = SIZE_MAX;
    bool unpacked = archive_unpack(&files, content, error);
    for (size_t i = 0; unpacked && i < files.held.count; i++) {
        size_t rank = rank_of(files.held.items[i]);
        if (rank && rank <= best_rank) {
            rival = rank == best_rank ? best : NULL;
            best = files.held.items[i];
            best_rank = rank;
        }
    }
    Map *map = NULL;
    if (rival)
        error_set(
            error, ERROR_INVALID,
            "the archive holds more than one map, such as %.300s and %.300s; keep one, or add "
            "a scene that names the models",
            rival->path, best->path);
    else if (unpacked && !best)
        error_set(error, ERROR_INVALID,
                  "the archive holds no scene, draw list, room, glTF, GLB, OBJ, GS dump or ROM");
    else if (best && !(map = load_member(&files, best, error)))
        error_prefix(error, "%.300s", best->path);
    files_close(&files);
    return map;
}

Map *map_load_bytes(Bytes content, Error *error) {
    Map *map = NULL;
    if (is_archive(content)) {
        map = load_archive(content, error);
    } else {
        Files files = {0};
        Buffer copy = {0};
        buffer_append(&copy, content.data, content.size);
        const File *file = files_add(&files, "map", &copy, error);
        map = file ? load_member(&files, file, error) : NULL;
        files_close(&files);
    }
    if (map)
        map->info.hash = hash_of(content);
    return map;
}

static Map *load_from_folder(Files *files, const char *name, Error *error) {
    const File *file = files_read(files, "", name, error);
    if (!file)
        return NULL;
    Bytes content = buffer_bytes(&file->content);
    Map *map = is_archive(content) ? load_archive(content, error) : load_member(files, file, error);
    if (!map || !files_hash(files, &map->info.hash, error)) {
        map_release(map);
        return NULL;
    }
    map->stamps = files->stamps;
    files->stamps = (Stamps){0};
    return map;
}

Map *map_load_file(const char *path, Error *error) {
    char *folder = strdup(path);
    const char *slash = strrchr(path, '/');
    Files files = {0};
    bool opened =
        folder ? files_open_folder(&files, dirname(folder), error) : error_no_memory(error);
    Map *map = opened ? load_from_folder(&files, slash ? slash + 1 : path, error) : NULL;
    files_close(&files);
    free(folder);
    return map;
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
    else if ((map = load_document(&files, &(File){.path = ""}, document, error)))
        map->info.hash = hash_of(buffer_bytes(&text));
    files_close(&files);
    buffer_free(&text);
    return map;
}
