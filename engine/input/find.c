#include "engine/input/find.h"

#include "engine/input/archive.h"
#include "engine/input/file_type.h"
#include "engine/input/limits.h"
#include "engine/input/listing.h"
#include "engine/input/spelling.h"
#include "engine/input/words.h"

#include <limits.h>

enum {
    MOST_PARTS = 64,    /* of a path that is spelt another way */
    LONGEST_ENDING = 8, /* how many parts of a name are looked for elsewhere */
    LEVELS_BELOW = 2,   /* how far down from a folder they may start */
};

static const char picture_extensions[] = "png jpg jpeg tga bmp dds webp";

bool path_join(char *path, size_t size, const char *from, const char *name) {
    const char *slash = strrchr(from, '/');
    size_t length = slash ? (size_t)(slash - from) : 0;
    if (strspn(name, "/\\") || (name[0] && name[1] == ':') || length + strlen(name) + 2 > size)
        return false;
    memcpy(path, from, length);
    for (size_t part; *name; name += part + strspn(name + part, "/\\")) {
        part = strcspn(name, "/\\");
        if (part == 2 && strncmp(name, "..", 2) == 0) {
            if (length == 0)
                return false;
            while (length > 0 && path[--length] != '/') {
            }
        } else if (part != 1 || name[0] != '.') {
            if (length)
                path[length++] = '/';
            memcpy(path + length, name, part);
            length += part;
        }
    }
    path[length] = 0;
    return true;
}

typedef struct {
    Files *files;
    json_t *found; /* an object whose keys are the paths of the files that fit */
} Search;

static bool has_found(const Search *s) {
    return json_object_size(s->found) > 0;
}

/* A pattern is an array with the spelling_keys of each part of a path. With `any_picture`, its last
 * part also has those of its namesakes in every picture format. */
static json_t *pattern_of(const char *path, bool any_picture) {
    json_t *pattern = json_array();
    char part[PATH_MAX];
    size_t length = 0;
    for (; *(path += strspn(path, "/\\")); path += length) {
        length = strcspn(path, "/\\");
        snprintf(part, sizeof part, "%.*s", (int)length, path);
        json_array_append_new(pattern, spelling_keys(part));
    }
    if (!any_picture || length == 0)
        return pattern;
    char *dot = strrchr(part, '.');
    const int stem = (int)(dot ? (size_t)(dot - part) : length);
    const char *extensions = picture_extensions;
    for (char extension[8], other[sizeof part + 8]; next_word(&extensions, extension, 8);) {
        snprintf(other, sizeof other, "%.*s.%s", stem, part, extension);
        json_t *keys = spelling_keys(other);
        json_array_extend(json_array_get(pattern, json_array_size(pattern) - 1), keys);
        json_decref(keys);
    }
    return pattern;
}

/* Finds the files whose paths from the folder fit the pattern's parts from `first` on. */
/* NOLINTNEXTLINE(misc-no-recursion): to MOST_PARTS */
static void match(Search *s, const char *folder, const json_t *pattern, size_t first) {
    const json_t *names = json_object_get(listing_of(s->files, folder), "names");
    const json_t *keys = json_array_get(pattern, first);
    json_t *paths = NULL;
    for (size_t k = 0; k < json_array_size(keys); k++) {
        const json_t *fits = json_object_get(names, json_string_value(json_array_get(keys, k)));
        for (size_t i = 0; i < json_array_size(fits); i++) {
            json_t *path = listing_path(folder, json_string_value(json_array_get(fits, i)));
            paths = paths ? paths : json_object();
            json_object_set_nocheck(paths, json_string_value(path), json_true());
            json_decref(path);
        }
    }
    for (void *at = json_object_iter(paths); at; at = json_object_iter_next(paths, at)) {
        const char *path = json_object_iter_key(at);
        if (first + 1 < json_array_size(pattern))
            match(s, path, pattern, first + 1);
        else if (files_has(s->files, path))
            json_object_set_nocheck(s->found, path, json_true());
    }
    json_decref(paths);
}

/* The same from each folder that is beneath this one by up to `levels`. */
/* NOLINTNEXTLINE(misc-no-recursion): to LEVELS_BELOW */
static void match_below(Search *s, const char *folder, const json_t *pattern, size_t first,
                        int levels) {
    json_t *folders = json_object_get(listing_of(s->files, folder), "folders");
    for (void *at = json_object_iter(folders); at; at = json_object_iter_next(folders, at)) {
        json_t *path = listing_path(folder, json_object_iter_key(at));
        const char *inner = json_string_value(path);
        /* A model may lie in a home folder, with all that its owner has. */
        if (inner && (s->files->listed < LIMIT_ARCHIVE_FILES ||
                      json_object_get(s->files->listings, inner))) {
            match(s, inner, pattern, first);
            if (levels > 1)
                match_below(s, inner, pattern, first, levels - 1);
        }
        json_decref(path);
    }
}

static void look_where_it_says(Search *s, const char *from, const char *name) {
    char path[PATH_MAX];
    if (path_join(path, sizeof path, from, name) && files_has(s->files, path)) {
        json_object_set_nocheck(s->found, path, json_true());
        return;
    }
    /* Decoded before it is split: in Shift JIS, half of a character may look like a backslash. */
    json_t *readings = spelling_readings(name);
    for (size_t i = 0; i < json_array_size(readings); i++) {
        const char *reading = json_string_value(json_array_get(readings, i));
        json_t *pattern =
            path_join(path, sizeof path, from, reading) ? pattern_of(path, false) : NULL;
        if (pattern && json_array_size(pattern) <= MOST_PARTS)
            match(s, "", pattern, 0);
        json_decref(pattern);
    }
    json_decref(readings);
}

static void match_endings(Search *s, const char *folder, const json_t *patterns, size_t parts,
                          bool is_below) {
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        const json_t *pattern = json_array_get(patterns, i);
        if (json_array_size(pattern) < parts)
            continue;
        if (is_below)
            match_below(s, folder, pattern, json_array_size(pattern) - parts, LEVELS_BELOW);
        else
            match(s, folder, pattern, json_array_size(pattern) - parts);
    }
}

/* False if the path is the root's. */
static bool go_up(char *path) {
    char *slash = strrchr(path, '/');
    const bool had_parent = *path;
    *(slash ? slash : path) = 0;
    return had_parent;
}

/* The longest ending of the name that any file has, from the nearest folder above `from`. */
static void look_around(Search *s, const char *from, const char *name, bool any_picture) {
    json_t *patterns = spelling_readings(name);
    for (size_t i = 0; i < json_array_size(patterns); i++)
        json_array_set_new(patterns, i,
                           pattern_of(json_string_value(json_array_get(patterns, i)), any_picture));
    for (size_t parts = LONGEST_ENDING; parts > 0 && !has_found(s); parts--) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s", from);
        while (!has_found(s) && go_up(folder)) {
            match_endings(s, folder, patterns, parts, false);
            if (!has_found(s))
                match_endings(s, folder, patterns, parts, true);
        }
    }
    json_decref(patterns);
}

/* Renaming a model and its material file leaves the old name inside the model. */
static void look_for_namesake(Search *s, const char *model) {
    const char *slash = strrchr(model, '/'), *name = slash ? slash + 1 : model;
    const char *dot = strrchr(name, '.');
    char namesake[PATH_MAX];
    snprintf(namesake, sizeof namesake, "%.*s.mtl",
             (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    look_where_it_says(s, model, namesake);
}

static void look_everywhere(Search *s, const ModelNeed *need) {
    look_where_it_says(s, need->from, need->name);
    if (!has_found(s) && strcmp(need->from, need->model) != 0)
        look_where_it_says(s, need->model, need->name);
    if (!has_found(s))
        look_around(s, need->from, need->name, false);
    if (!has_found(s) && need->sought == SOUGHT_PICTURE)
        look_around(s, need->from, need->name, true);
    if (!has_found(s) && need->sought == SOUGHT_MATERIALS)
        look_for_namesake(s, need->model);
}

static void explain_absence(const Files *files, const char *from, const char *name, Error *error) {
    char path[PATH_MAX];
    error_set(error, ERROR_INVALID, "%s",
              !path_join(path, sizeof path, from, name)
                  ? "outside the map's own folder or archive; --root names a wider folder"
              : files->folder     ? "no such file in the map's folder"
              : files->is_archive ? "no such file in the archive"
                                  : "no such file; upload the map and its files together, as a zip "
                                    "or tar");
}

/* The one file that was found. Copies of one file count as one. */
static const File *sole_file(const Search *s, Error *error) {
    const File *first = NULL;
    for (void *at = json_object_iter(s->found); at; at = json_object_iter_next(s->found, at)) {
        const File *file = files_get(s->files, json_object_iter_key(at), error);
        if (!file)
            return NULL;
        if (first && !bytes_equal(buffer_bytes(&first->content), buffer_bytes(&file->content))) {
            error_set(error, ERROR_INVALID,
                      "it could be %.300s or %.300s; give its whole path, or keep one", first->path,
                      file->path);
            return NULL;
        }
        first = first ? first : file;
    }
    if (first && is_lfs_pointer(buffer_bytes(&first->content))) {
        error_set(error, ERROR_INVALID, "it is %s", file_type_phrase(FILE_LFS_POINTER));
        return NULL;
    }
    return first;
}

static const File *conclude(Search *s, const char *from, const char *name, Error *error) {
    const File *file = has_found(s) ? sole_file(s, error) : NULL;
    if (!s->found)
        error_no_memory(error);
    else if (!has_found(s))
        explain_absence(s->files, from, name, error);
    if (!file)
        error_prefix(error, "%.300s", name);
    json_decref(s->found);
    return file;
}

const File *find_file(Files *files, const char *from, const char *name, Error *error) {
    if (is_data_uri(name)) {
        Buffer content = {0};
        if (data_uri_decode(&content, name, error))
            return files_add(files, "data:", &content, error);
        buffer_free(&content);
        return NULL;
    }
    Search s = {files, json_object()};
    look_where_it_says(&s, from, name);
    return conclude(&s, from, name, error);
}

const File *find_for_model(Files *files, const ModelNeed *need, Error *error) {
    if (is_data_uri(need->name) || strlen(need->name) >= PATH_MAX)
        return find_file(files, need->from, need->name, error);
    Search s = {files, json_object()};
    look_everywhere(&s, need);
    if (!has_found(&s) && archive_unpack_inner(files))
        look_everywhere(&s, need);
    return conclude(&s, need->from, need->name, error);
}
