/* The files that a map names are found without knowing its format: any string in its JSON, or any
 * tail of a line in an OBJ or MTL file, that is the path of a file beneath its folder. */
#include "clients/cli/bundle.h"

#include "clients/cli/console.h"
#include "clients/cli/routing.h"
#include "engine/input/archive.h"
#include "engine/model/protocol.h"

#include <libgen.h>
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

/* Most strings name no file. One that should but does not is for the daemon to report. */
static void try_name(Search *s, const char *name) {
    Error error;
    if (strchr(name, '.') && !is_data_uri(name) &&
        !files_read(&s->files, s->from->path, name, &error) && error.kind != ERROR_INVALID &&
        !s->failed) {
        *s->error = error;
        s->failed = true;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): Jansson bounds the depth */
static void search_json(Search *s, json_t *json) {
    for (size_t i = 0; i < json_array_size(json); i++)
        search_json(s, json_array_get(json, i));
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        search_json(s, json_object_iter_value(at));
    if (!json_is_string(json) || json_string_length(json) > PATH_MAX)
        return;
    Buffer decoded = {0};
    percent_decode(&decoded, json_string_value(json));
    try_name(s, json_string_value(json));
    if (!decoded.failed && decoded.size != json_string_length(json))
        try_name(s, (const char *)decoded.data);
    buffer_free(&decoded);
}

static void search_lines(Search *s, Bytes text) {
    char *copy = strndup((const char *)text.data, text.size), *rest = copy;
    for (char *line; (line = strsep(&rest, "\r\n"));) {
        line += strspn(line, " \t");
        if (strncmp(line, "mtllib", 6) != 0 && strncasecmp(line, "map_Kd", 6) != 0)
            continue;
        for (char *end = line + strlen(line); end[-1] == ' ' || end[-1] == '\t';)
            *--end = 0;
        for (char *tail = line; (tail = strpbrk(tail, " \t"));)
            try_name(s, ++tail);
    }
    free(copy);
}

static void search_file(Search *s) {
    enum { GLB_JSON = 20 };
    Bytes content = without_bom(buffer_bytes(&s->from->content));
    if (model_format_of(content) == MODEL_GLB && content.size > GLB_JSON)
        content = (Bytes){content.data + GLB_JSON, content.size - GLB_JSON};
    if (!json_looks_like_object(content)) {
        search_lines(s, content);
        return;
    }
    json_t *json =
        json_loadb((const char *)content.data, content.size, JSON_DISABLE_EOF_CHECK, NULL);
    search_json(s, json);
    json_decref(json);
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

bool bundle_pack(const char *path, Buffer *out, Error *error) {
    char real[PATH_MAX];
    if (!is_file(path) || !realpath(path, real))
        return FAIL(error, ERROR_INVALID, "%s: no such file", path);
    const char *name = strrchr(real, '/') + 1;
    char folder[PATH_MAX];
    Search s = {.error = error};
    s.failed = !files_open_folder(&s.files, dirname(memcpy(folder, real, sizeof folder)), error) ||
               !files_read(&s.files, "", name, error);
    for (size_t i = 0; !s.failed && i < s.files.held.count; i++) {
        s.from = s.files.held.items[i];
        search_file(&s);
    }
    bool ok = !s.failed && (write_bundle(&s.files, out) || error_no_memory(error));
    files_close(&s.files);
    return ok;
}

void print_warnings(const char *path, const json_t *map) {
    json_t *warnings = json_object_get(map, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        Error warning;
        error_set(&warning, ERROR_INVALID, "warning: %s: %s", path,
                  json_string_value(json_array_get(warnings, i)));
        console_complain(warning.text);
    }
}

json_t *bundle_upload(Server *server, const char *path, Error *error) {
    Buffer content = {0}, reply = {0};
    json_t *map = NULL;
    if (bundle_pack(path, &content, error)) {
        char route[96];
        snprintf(route, sizeof route, "/v1/maps/sha256:%s", hash_of(buffer_bytes(&content)).hex);
        const char *name = strrchr(route, '/') + 1;
        bool ok = server_request_via(server, name, "GET", route, (Bytes){0}, &reply, error);
        if (!ok && error->kind == ERROR_NOT_FOUND) {
            buffer_free(&reply);
            ok = server_request_via(server, name, "PUT", route, buffer_bytes(&content), &reply,
                                    error);
        }
        map = ok ? json_parse(buffer_bytes(&reply), error) : NULL;
        if (!map && error->kind != ERROR_UNAVAILABLE)
            error_prefix(error, "%s", path);
    }
    buffer_free(&content);
    buffer_free(&reply);
    return map;
}

json_t *bundle_send(Server *server, const char *path, Error *error) {
    json_t *map = bundle_upload(server, path, error);
    print_warnings(path, map);
    if (json_text(map, "name"))
        json_object_set_new(server_sources(server), json_text(map, "name"),
                            json_string_nocheck(path));
    return map;
}

json_t *describe_map(Server *server, const char *file_or_name, Error *error) {
    if (is_file(file_or_name))
        return bundle_send(server, file_or_name, error);
    Buffer route = {0};
    buffer_printf(&route, "/v1/maps/");
    percent_encode(&route, file_or_name);
    json_t *map = routed_call(server, file_or_name, "GET", (const char *)route.data, NULL, error);
    buffer_free(&route);
    if (!map && error->kind == ERROR_NOT_FOUND)
        error_set(error, ERROR_INVALID,
                  "%s is no file, and no map that the daemon has; `refshot maps` lists those",
                  file_or_name);
    return map;
}
