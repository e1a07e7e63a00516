#include "engine/map/members.h"

#include "engine/input/archive.h"
#include "engine/input/json_text.h"
#include "engine/map/formats.h"

/* An archive's files, by their claim to be its map; the lowest is the best. A download often has
 * one model in several formats, and those that Assimp reads follow ROLE_OTHER_MODEL in their order.
 */
enum { ROLE_MAP, ROLE_MODEL, ROLE_OWN_FORMAT, ROLE_OTHER_MODEL, ROLE_NONE = 99 };

/* Damaged JSON is judged by its words, so that loading it can say where the damage is. */
static int role_of_json(Bytes content) {
    const int role = json_stream_is_likely(content, "\"kind\" \"draws\"") ? ROLE_MAP
                     : bytes_contain(content, "\"asset\"")                ? ROLE_MODEL
                                                                          : ROLE_NONE;
    Spool text;
    spool_borrow(&text, content);
    JsonStream stream = {0};
    const bool is_other = role != ROLE_NONE && !json_text_member(content, "kind").size &&
                          json_stream_open(&stream, &text, MAP_FRAMES_KEY, &(Error){0}) &&
                          !json_object_get(stream.head, "kind");
    json_decref(stream.head);
    return is_other ? ROLE_NONE : role;
}

static int role_of(Bytes content) {
    const Recognised file = map_recognise(content);
    const FileType type = file.type;
    return file.format                 ? ROLE_OWN_FORMAT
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
        if (strncmp(files->held.items[i]->path, "PCSX2 ", 6) == 0)
            error_set(error, ERROR_INVALID, "GS.bin: the savestate lacks this member");
    }
}

const File *map_among(Files *files, Error *error) {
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
