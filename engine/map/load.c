/* From bytes to a map: finding the map in an archive, and its kind from its content. */
#include "engine/kinds/scene/load.h"
#include "engine/input/archive.h"
#include "engine/input/file_type.h"
#include "engine/input/words.h"
#include "engine/map/kind.h"

#include <stdlib.h>
#include <strings.h>

/* A ROM has no sure mark, so rooms come after any other kind that claims files. */
const MapKind *const map_kinds[] = {&scene_kind, &draw_kind, &dump_kind, &room_kind, NULL};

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
    Importer pictures = {0};
    if (map && field_ok(root))
        (root->json ? kind->load : kind->load_file)(&(Source){map, files, file, &pictures}, root);
    importer_stop(&pictures);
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
    return file_type_is_archive(file_type_of(content)) && !claimant_of(content);
}

static bool is_gltf(const json_t *document) {
    return json_is_object(json_object_get(document, "asset")) && !json_object_get(document, "kind");
}

static bool fail_not_a_map(Error *error, FileType type) {
    return fail_file_type(error, type, "a map",
                          "scene, draw or room JSON, a model, a GS dump or a ROM, or a zip or tar "
                          "that holds one");
}

/* The file's own document, or for a model a scene that holds it. */
static json_t *document_of(const File *file, Error *error) {
    const Bytes content = buffer_bytes(&file->content);
    const FileType type = file_type_of(content);
    if (type == FILE_JSON)
        return json_parse(content, error);
    json_t *document = file_type_is_model(type) ? bare_model_scene() : NULL;
    if (!document)
        (void)(file_type_is_model(type) ? error_no_memory(error) : fail_not_a_map(error, type));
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
    return has_ending(name, ".gltf .glb .obj .dae .fbx .ply .stl .zip .tar .tgz .tar.gz") ||
           claimant_of(start) || (json_looks_like_object(start) && contains(start, "\"kind\""));
}

/* An archive's files, by their claim to be its map; the lowest is the best. A download often has
 * one model in several formats, and those that Assimp reads follow ROLE_OTHER_MODEL in their order.
 */
enum { ROLE_MAP, ROLE_MODEL, ROLE_CLAIMED, ROLE_OTHER_MODEL, ROLE_NONE = 99 };

/* Damaged JSON is judged by its words, so that loading it can say where the damage is. */
static int role_of_json(Bytes content) {
    const int role = contains(content, "\"kind\"")    ? ROLE_MAP
                     : contains(content, "\"asset\"") ? ROLE_MODEL
                                                      : ROLE_NONE;
    json_t *document = role == ROLE_NONE ? NULL : json_parse(content, &(Error){0});
    const bool is_other = document && !json_object_get(document, "kind");
    json_decref(document);
    return is_other ? ROLE_NONE : role;
}

static int role_of(Bytes content) {
    const FileType type = file_type_of(content);
    return claimant_of(content)        ? ROLE_CLAIMED
           : type == FILE_JSON         ? role_of_json(content)
           : !file_type_is_model(type) ? ROLE_NONE
           : type <= FILE_OBJ          ? ROLE_MODEL
                                       : ROLE_OTHER_MODEL + (int)(type - FILE_COLLADA);
}

/* Lower is better: by role, and then the nearest to the top. 0 is no map. */
static size_t rank_of(const File *file) {
    enum { MOST_DEPTH = 1 << 20 };
    const int role = role_of(buffer_bytes(&file->content));
    size_t depth = 1;
    for (const char *c = file->path; *c; c++)
        depth += *c == '/';
    return role == ROLE_NONE ? 0 : (size_t)role * MOST_DEPTH + depth;
}

/* NULL if there is none. `rival` is set to another that is as good. */
static const File *best_member(const Files *files, const File **rival) {
    const File *best = NULL;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; i < files->held.count; i++) {
        const size_t rank = rank_of(files->held.items[i]);
        if (rank && rank <= best_rank) {
            *rival = rank == best_rank ? best : NULL;
            best = files->held.items[i];
            best_rank = rank;
        }
    }
    return best;
}

static void fail_no_member(const Files *files, Error *error) {
    error_set(error, ERROR_INVALID,
              "the archive holds no scene, draw list, room, model, GS dump or ROM");
    for (size_t i = 0; i < files->held.count; i++) {
        const FileType type = file_type_of(buffer_bytes(&files->held.items[i]->content));
        if (type == FILE_LFS_POINTER || (type >= FILE_BLEND && type <= FILE_7Z))
            error_set(error, ERROR_INVALID, "the archive holds no map; %.300s seems to be %s",
                      files->held.items[i]->path, file_type_phrase(type));
    }
}

static const File *choose_member(Files *files, Error *error) {
    const File *rival = NULL, *best = best_member(files, &rival);
    if (!best && archive_unpack_inner(files))
        best = best_member(files, &rival);
    if (!best)
        fail_no_member(files, error);
    if (rival)
        error_set(error, ERROR_INVALID,
                  "the archive holds more than one map, such as %.300s and %.300s; keep one, or "
                  "add a scene that names the models",
                  rival->path, best->path);
    return rival ? NULL : best;
}

/* Blender compresses its files, for one. */
static void explain_compressed(Bytes content, Error *error) {
    Buffer start = {0};
    if (error->code == ERROR_INVALID && file_type_of(content) == FILE_COMPRESSED)
        archive_peek(content, &start);
    const FileType type = file_type_of(buffer_bytes(&start));
    if (start.size && !file_type_is_guess(type) && !file_type_is_archive(type))
        error_set(error, ERROR_INVALID, "not a map: it is compressed, and holds %s",
                  file_type_phrase(type));
    buffer_free(&start);
}

static Map *load_archive(Bytes content, Error *error) {
    Files files = {0};
    const bool is_unpacked = archive_unpack(&files, content, error);
    const File *member = is_unpacked ? choose_member(&files, error) : NULL;
    Map *map = member ? load_member(&files, member, error) : NULL;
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
    return or_bad_map(map, error);
}

static Map *load_from_folder(Files *files, const File *file, Error *error) {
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

Map *map_load_file(const char *path, const char *root, Error *error) {
    Files files = {0};
    const File *file = files_open(&files, path, root, error);
    Map *map = file ? load_from_folder(&files, file, error) : NULL;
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
    else if ((map = load_document(&files, &(File){.path = ""}, document, error)))
        map->info.hash = hash_of(buffer_bytes(&text));
    files_close(&files);
    buffer_free(&text);
    return or_bad_map(map, error);
}
