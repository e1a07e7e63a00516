/* A map's files are found by the daemon's own rules. The importer says what a model needs; in other
 * JSON, any string may be a file's name. */
#include "clients/cli/bundle.h"

#include "clients/cli/routing.h"
#include "clients/cli/terminal.h"
#include "engine/input/archive.h"
#include "engine/input/file_type.h"
#include "engine/input/find.h"
#include "engine/input/importer.h"
#include "engine/input/json_stream.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    Files files;
    const File *from;
    Error *error;
    bool failed;
} Search;

bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

#define FOLDER_ADVICE                                                                              \
    "is a folder; name the model or the scene in it, and the files that it needs go along"

/* What is wrong with a map is for the daemon to report. */
static void note_failure(Search *s, const Error *error) {
    if (error->code != ERROR_INVALID && !s->failed) {
        *s->error = *error;
        s->failed = true;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): Jansson bounds the depth */
static void search_json(Search *s, json_t *json) {
    for (size_t i = 0; i < json_array_size(json); i++)
        search_json(s, json_array_get(json, i));
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        search_json(s, json_object_iter_value(at));
    const char *name = json_string_length(json) < PATH_MAX ? json_string_value(json) : NULL;
    Error error;
    if (name && strchr(name, '.') && !is_data_uri(name) &&
        !find_file(&s->files, s->from->path, name, &error))
        note_failure(s, &error);
}

/* No frame of a draw map names a file. */
static void search_text(Search *s, const Spool *text) {
    JsonStream stream;
    json_stream_open(&stream, text, MAP_FRAMES_KEY, &(Error){0});
    search_json(s, stream.head);
    json_decref(stream.head);
}

static void search_file(Search *s) {
    const Bytes content = buffer_bytes(&s->from->content);
    const FileType type = file_type_of(content);
    Error error;
    Importer importer = {0};
    if (file_type_is_model(type) &&
        !importer_run(&importer,
                      &(ImportJob){MESSAGE_LIST_NEEDS, content, &s->files, s->from->path}, &error))
        note_failure(s, &error);
    importer_stop(&importer);
    Spool text;
    spool_borrow(&text, content);
    if (json_stream_is_likely(content, NULL))
        search_text(s, &text);
}

static bool write_bundle(const Files *files, Buffer *out) {
    ArchiveMember *members = calloc(files->held.count + 1, sizeof *members);
    if (!members)
        return false;
    for (size_t i = 0; i < files->held.count; i++)
        members[i] = (ArchiveMember){files->held.items[i]->path,
                                     buffer_bytes(&files->held.items[i]->content)};
    if (files->held.count == 1)
        buffer_append(out, members->content.data, members->content.size);
    else
        archive_write_tar(out, members, files->held.count);
    free(members);
    return !out->failed;
}

/* Appends the file; or if it names others, a tar of them all. Equal files give equal bytes. */
static bool bundle_pack(const char *path, const char *root, Buffer *out, Error *error) {
    if (!is_file(path))
        return FAIL(error, ERROR_INVALID, "%s%s", path,
                    is_folder(path) ? " " FOLDER_ADVICE : ": no such file");
    Search s = {.error = error};
    char within[PATH_MAX];
    s.failed =
        !files_enter(&s.files, path, root, within, error) || !files_get(&s.files, within, error);
    for (size_t i = 0; !s.failed && i < s.files.held.count; i++) {
        s.from = s.files.held.items[i];
        search_file(&s);
    }
    bool ok = !s.failed && (write_bundle(&s.files, out) || error_no_memory(error));
    files_close(&s.files);
    return ok;
}

void print_warnings(const char *path, const json_t *warnings) {
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        Error warning;
        error_set(&warning, ERROR_INVALID, "warning: %s: %s", path,
                  json_string_value(json_array_get(warnings, i)));
        terminal_complain(warning.text);
    }
}

static bool may_name_others(const char *path, const char *root, const Spool *file) {
    if (is_long_draw_map(file)) {
        char within[PATH_MAX];
        Search s = {.from = &(File){within}, &(Error){0}};
        if (files_enter(&s.files, path, root, within, s.error))
            search_text(&s, file);
        const bool names_others = s.failed || s.files.held.count > 0;
        files_close(&s.files);
        return names_others;
    }
    SpoolReader reader = {file};
    const Bytes start = spool_read(&reader, 0, SPOOL_START_BYTES);
    const bool may = json_stream_is_likely(start, NULL) || file_type_is_model(file_type_of(start));
    return !spool_reader_close(&reader, &(Error){0}) || may;
}

/* Content is sent only if the daemon lacks it. */
static json_t *send_content(Server *server, const Spool *content, const char *beside,
                            Error *error) {
    Hash hash;
    if (!spool_hash(content, &hash, error))
        return NULL;
    char route[96];
    snprintf(route, sizeof route, "/v1/maps/sha256:%s", hash.hex);
    const char *name = beside ? beside : strrchr(route, '/') + 1;
    Buffer reply = {0};
    bool ok = server_request_via(server, name, "GET", route, (Bytes){0}, &reply, error);
    if (!ok && error->code == ERROR_NO_MAP) {
        buffer_free(&reply);
        ok = server_send(server, name, "PUT", route, content, &reply, error);
    }
    json_t *map = ok ? json_parse(buffer_bytes(&reply), error) : NULL;
    buffer_free(&reply);
    return map;
}

/* A file that names no others, such as a dump, goes straight from the disk. */
json_t *bundle_upload(Server *server, const char *path, const char *beside, Error *error) {
    Spool content;
    Buffer bundle = {0};
    json_t *map = NULL;
    bool ok = spool_open(&content, path) && !may_name_others(path, server_root(server), &content);
    if (!ok) {
        spool_free(&content);
        ok = bundle_pack(path, server_root(server), &bundle, error);
        spool_borrow(&content, buffer_bytes(&bundle));
    }
    if (ok && !(map = send_content(server, &content, beside, error)) && !server_is_unusable(error))
        error_prefix(error, "%s", path);
    spool_free(&content);
    buffer_free(&bundle);
    return map;
}

static json_t *send_quietly(Server *server, const char *path, Error *error) {
    json_t *map = bundle_upload(server, path, NULL, error);
    if (json_text(map, "name"))
        json_object_set_new(server_sources(server), json_text(map, "name"),
                            json_string_nocheck(path));
    return map;
}

json_t *bundle_send(Server *server, const char *path, Error *error) {
    json_t *map = send_quietly(server, path, error);
    print_warnings(path, json_object_get(map, "warnings"));
    return map;
}

json_t *describe_map(Server *server, const char *file_or_name, Error *error) {
    return (is_file(file_or_name) ? bundle_send : describe_map_quietly)(server, file_or_name,
                                                                        error);
}

json_t *describe_map_quietly(Server *server, const char *file_or_name, Error *error) {
    if (is_file(file_or_name))
        return send_quietly(server, file_or_name, error);
    Buffer route = {0};
    buffer_printf(&route, "/v1/maps/");
    percent_encode(&route, file_or_name);
    json_t *map = routed_call(server, file_or_name, "GET", (const char *)route.data, NULL, error);
    buffer_free(&route);
    if (!map && error->code == ERROR_NO_MAP)
        error_set(error, ERROR_INVALID, "%s %s", file_or_name,
                  is_folder(file_or_name)
                      ? FOLDER_ADVICE
                      : "is no file, and no map that the daemon has; `refshot maps` lists those");
    return map;
}

json_t *warnings_of_step(Server *server, const json_t *map, const char *step) {
    const json_t *whole = json_object_get(map, "first_whole_step");
    if (json_array_size(json_object_get(map, "animations")) == 0 && !json_is_null(whole) &&
        strtod(step, NULL) >= json_number_value(whole))
        return NULL;
    Buffer route = {0};
    buffer_printf(&route, whole ? "/v1/view?" : "/v1/draws?upto=0&width=1&height=1");
    query_add(&route, "map", json_text(map, "name"));
    query_add(&route, "step", step);
    json_t *reply = routed_call(server, json_text(map, "name"), "GET", (const char *)route.data,
                                NULL, &(Error){0});
    json_t *warnings = json_incref(json_object_get(reply, "warnings"));
    for (size_t own = json_array_size(json_object_get(map, "warnings")); own > 0; own--)
        json_array_remove(warnings, 0);
    json_decref(reply);
    buffer_free(&route);
    return warnings;
}
