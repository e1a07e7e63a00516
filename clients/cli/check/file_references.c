#include "clients/cli/check/file_references.h"

#include "clients/cli/bundle.h"
#include "clients/cli/check/check.h"
#include "clients/cli/check/names.h"
#include "clients/cli/check/records.h"
#include "clients/cli/lfs.h"
#include "clients/cli/routing.h"
#include "engine/input/disk.h"
#include "engine/input/encoding.h"
#include "render/image/codecs/png.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <unistd.h>

/* The daemon's files for a failure, and where each is left. A picture that is held against its shot
 * is no candidate, and goes among the results. */
static const struct {
    const char *key, *folder, *ending;
} outputs[] = {
    {"color", "candidates", ".png"},       {"buffers", "candidates", ".buffers"},
    {"color", "results", ".png"},          {"reference", "drawn", ".png"},
    {"difference", "differences", ".png"},
};

enum { CANDIDATE, CANDIDATE_BUFFERS, RESULT, DRAWN, DIFFERENCE };

static Path output_path(const Suite *suite, size_t which, const char *name) {
    Path folder = path_in(&suite->output, outputs[which].folder, "");
    return path_in(&folder, name, outputs[which].ending);
}

static Path reference_path(const Suite *suite, size_t which, const char *name) {
    return path_in(&suite->refs, name, outputs[which].ending);
}

static bool remove_file(Path path, Error *error) {
    return unlink(path.text) == 0 || errno == ENOENT || errno == ENOTDIR ||
           FAIL(error, ERROR_DISK_FULL, "cannot remove %.900s: %s", path.text, strerror(errno));
}

static bool read_if_there(Path path, Buffer *out, Error *error) {
    if (disk_read(path.text, out, error) || error->code == ERROR_NOT_FOUND)
        return true;
    error_prefix(error, "%.900s", path.text);
    return false;
}

/* The reference's fingerprint, if it can be known without decoding: from its buffer file, as long
 * as that was written with this very PNG. */
static json_t *known_fingerprint(const Buffer *png, const Buffer *buffers) {
    json_t *about = json_parse(png_comment(buffer_bytes(buffers)), &(Error){0}), *reference = NULL;
    if (json_text(about, "png") &&
        strcmp(json_text(about, "png"), fingerprint_of(buffer_bytes(png)).text) == 0)
        reference = json_pack("{sO}", "fingerprint", json_object_get(about, "fingerprint"));
    json_decref(about);
    return reference;
}

/* Takes the reference, which may be NULL. */
static json_t *compare_with(const Checking *c, json_t *request, json_t *reference, Error *error) {
    if (reference)
        json_object_set_new(request, "reference", reference);
    return routed_call(c->server, json_text(json_object_get(request, "shot"), "map"), "POST",
                       "/v1/compare", json_incref(request), error);
}

/* A fingerprint is of the bytes alone, which a picture of another shape may have too. */
static bool is_settled(const json_t *verdict, Bytes png) {
    const json_t *size = json_object_get(verdict, "size");
    return has_status(verdict, "passed") &&
           json_integer_value(json_array_get(size, 0)) == png_side(png, 0) &&
           json_integer_value(json_array_get(size, 1)) == png_side(png, 1);
}

static json_t *compare_with_files(const Checking *c, const char *name, json_t *request,
                                  Error *error) {
    Buffer png = {0}, buffers = {0};
    json_t *result = NULL;
    if (read_if_there(reference_path(&c->suite, CANDIDATE, name), &png, error) &&
        read_if_there(reference_path(&c->suite, CANDIDATE_BUFFERS, name), &buffers, error)) {
        json_t *quick = json_object_get(request, "shot") ? known_fingerprint(&png, &buffers) : NULL;
        bool needs_files = !quick;
        if (quick && (result = compare_with(c, request, quick, error)))
            needs_files = !is_settled(result, buffer_bytes(&png));
        if (needs_files) {
            json_decref(result);
            result = compare_with(c, request,
                                  png.size ? json_pack("{soso*}", "color",
                                                       json_base64(buffer_bytes(&png)), "buffers",
                                                       json_base64(buffer_bytes(&buffers)))
                                           : NULL,
                                  error);
        }
    }
    bool is_damaged = !result && bytes_start_with(text_bytes(error->text), "the reference");
    if (is_damaged && flag(c->call, "update")) {
        json_object_del(request, "reference");
        result = compare_with(c, request, NULL, error);
    } else if (is_damaged && lfs_check_fetched(buffer_bytes(&png), "the reference", error)) {
        lfs_check_fetched(buffer_bytes(&buffers), "the reference's buffer file", error);
    }
    buffer_free(&png);
    buffer_free(&buffers);
    return result;
}

bool output_prepare(const Suite *suite, Error *error) {
    return access(suite->output.text, F_OK) == 0 ||
           disk_write(path_in(&suite->output, ".gitignore", "").text, text_bytes("*\n"), error);
}

static bool write_outputs(const Suite *suite, const char *name, const json_t *files,
                          bool takes_reference, Error *error) {
    bool ok = !files || output_prepare(suite, error);
    for (size_t i = 0; ok && i < COUNT_OF(outputs); i++) {
        const char *base64 = json_text(files, outputs[i].key);
        Buffer content = {0};
        if (!base64 || i == (takes_reference ? RESULT : CANDIDATE))
            ok = remove_file(output_path(suite, i, name), error);
        else
            ok = base64_decode(&content, base64, error) &&
                 disk_write(output_path(suite, i, name).text, buffer_bytes(&content), error);
        buffer_free(&content);
    }
    return ok;
}

/* A private daemon's maps go with it. A file that is dropped on the dashboard goes by its own name.
 */
static json_t *request_for_explorer(const Checking *c, json_t *fields) {
    json_t *request = json_text(fields, "map") ? json_copy(fields) : NULL;
    const char *file = json_text(server_sources(c->server), json_text(fields, "map"));
    if (file && !server_address(c->server))
        json_object_set_new(request, "map",
                            json_lossy_string(strrchr(file, '/') ? strrchr(file, '/') + 1 : file));
    return request;
}

/* What an earlier check left for this shot is removed, so that it can never be approved by mistake.
 */
static json_t *check(const Checking *c, const char *name, json_t *request, Error *error) {
    bool takes_reference = !json_object_get(request, "shot") || !json_object_get(request, "image");
    json_t *result = takes_reference ? compare_with_files(c, name, request, error)
                                     : compare_with(c, request, NULL, error);
    if (!write_outputs(&c->suite, name, json_object_get(result, "files"), takes_reference, error)) {
        json_decref(result);
        return NULL;
    }
    json_object_del(result, "files");
    if (json_text(result, "status") && !has_status(result, "passed"))
        json_object_update_new(
            result, json_pack("{sbso*}", "reviewable", takes_reference, "request",
                              request_for_explorer(c, json_object_get(request, "shot"))));
    return result;
}

static void fail(const Checking *c, const char *name, const Error *error) {
    (void)error;
    write_outputs(&c->suite, name, NULL, true, &(Error){0});
}

bool file_references_has_candidate(const Suite *suite, const char *name) {
    return is_file(output_path(suite, CANDIDATE, name).text);
}

bool file_references_approve(const Suite *suite, const char *name, Error *error) {
    Buffer png = {0}, buffers = {0};
    const bool ok =
        read_if_there(output_path(suite, CANDIDATE, name), &png, error) &&
        read_if_there(output_path(suite, CANDIDATE_BUFFERS, name), &buffers, error) &&
        disk_write_pair((const char *[]){reference_path(suite, CANDIDATE_BUFFERS, name).text,
                                         reference_path(suite, CANDIDATE, name).text},
                        (Bytes[]){buffer_bytes(&buffers), buffer_bytes(&png)}, error);
    buffer_free(&png);
    buffer_free(&buffers);
    return ok && write_outputs(suite, name, NULL, true, error);
}

bool file_references_remove(const Suite *suite, const char *name, Error *error) {
    return remove_file(reference_path(suite, CANDIDATE, name), error) &&
           remove_file(reference_path(suite, CANDIDATE_BUFFERS, name), error);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* The users' own pictures, which may lie among the references, as an object's keys. */
static json_t *inputs_of(const Suite *suite) {
    json_t *paths = json_object();
    for (void *at = json_object_iter(suite->shots); at;
         at = json_object_iter_next(suite->shots, at)) {
        const char *image = json_text(json_object_iter_value(at), "image");
        char real[PATH_MAX];
        if (image && realpath(path_in(&suite->folder, image, "").text, real))
            json_object_set_new_nocheck(paths, real, json_true());
    }
    return paths;
}

static bool is_among(const json_t *paths, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) && json_object_get(paths, real);
}

void file_references_find_orphans(const Suite *suite, json_t *names) {
    Path root = suite->refs;
    json_t *inputs = inputs_of(suite);
    FTS *walk =
        fts_open((char *[]){root.text, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *name = entry->fts_path + strlen(root.text);
        name += *name == '/';
        size_t length = strlen(name) - strlen(".png");
        if (entry->fts_info == FTS_F && strlen(name) > strlen(".png") &&
            strcmp(name + length, ".png") == 0 && !json_object_getn(suite->shots, name, length) &&
            !is_among(inputs, entry->fts_path))
            json_array_append_new(names, json_stringn(name, length));
    }
    if (walk)
        fts_close(walk);
    json_decref(inputs);
}

static bool begin(Checking *c) {
    names_find_faults(c->suite.shots, c->warnings);
    return remove_file(path_in(&c->suite.output, "report.html", ""), c->call->error) &&
           remove_file(record_path(&c->suite), c->call->error);
}

static bool finish(Checking *c) {
    file_references_find_orphans(&c->suite, c->orphans);
    return true;
}

static bool approve(const Checking *c, json_t *names) {
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(names); i++)
        ok = file_references_approve(&c->suite, json_string_value(json_array_get(names, i)),
                                     c->call->error);
    return ok;
}

Path file_references_picture(const Checking *c, const json_t *result, PictureRole role) {
    Suite suite = c->suite;
    if (json_text(result, "folder"))
        suite.output = path_in(&(Path){"."}, json_text(result, "folder"), "");
    const char *name = json_text(result, "name");
    const bool takes_reference = file_references_has_candidate(&suite, name);
    return role == PICTURE_DIFFERENCE ? output_path(&suite, DIFFERENCE, name)
           : role == PICTURE_RESULT
               ? output_path(&suite, takes_reference ? CANDIDATE : RESULT, name)
           : takes_reference ? reference_path(&suite, CANDIDATE, name)
                             : output_path(&suite, DRAWN, name);
}

static void picture(const Checking *c, const json_t *result, PictureRole role, Buffer *out) {
    disk_read(file_references_picture(c, result, role).text, out, &(Error){0});
}

static void advise(const Checking *c, bool of_orphans, Buffer *out) {
    buffer_printf(out, "refshot %s", of_orphans ? "prune" : "approve");
    append_shell_word(out, c->call->words[0]);
    append_flags(out, c->call, of_orphans ? "" : "output filter shard");
}

const ReferenceStore file_references = {begin,   check,          fail,    finish,
                                        approve, records_gather, picture, advise};
