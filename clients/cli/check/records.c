#include "clients/cli/check/records.h"

#include "engine/input/disk.h"

#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>

enum { DEEPEST = 4, MOST_SHARDS = 200000 };

Path record_path(const Suite *suite) {
    char name[48] = "check.json";
    if (suite->shards > 1)
        snprintf(name, sizeof name, "check-%d-of-%d.json", suite->shard, suite->shards);
    return path_in(&suite->output, name, "");
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* An object of arrays: the paths of the records, by folder. */
static json_t *search(const Suite *suite, const Invocation *call) {
    const json_t *given = json_object_get(call->flags, "output");
    json_t *folders = json_object();
    for (size_t i = 0; i < (given ? json_array_size(given) : 1); i++) {
        Path root = given ? path_in(&(Path){"."}, json_string_value(json_array_get(given, i)), "")
                          : suite->output;
        FTS *walk = fts_open((char *[]){root.text, NULL},
                             FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
        for (FTSENT *entry; walk && (entry = fts_read(walk));) {
            const bool is_record = entry->fts_info == FTS_F &&
                                   (strcmp(entry->fts_name, "check.json") == 0 ||
                                    fnmatch("check-*-of-*.json", entry->fts_name, 0) == 0),
                       has_candidates =
                           entry->fts_info == FTS_D && strcmp(entry->fts_name, "candidates") == 0;
            if (has_candidates || entry->fts_level >= DEEPEST)
                fts_set(walk, entry, FTS_SKIP);
            if (entry->fts_level == 0 || !(is_record || has_candidates))
                continue;
            const size_t length = strlen(entry->fts_path) - strlen(entry->fts_name) - 1;
            if (!json_object_getn(folders, entry->fts_path, length))
                json_object_setn_new_nocheck(folders, entry->fts_path, length, json_array());
            if (is_record)
                json_array_append_new(json_object_getn(folders, entry->fts_path, length),
                                      json_string_nocheck(entry->fts_path));
        }
        if (walk)
            fts_close(walk);
    }
    return folders;
}

json_t *records_find_folders(const Suite *suite, const Invocation *call) {
    json_t *folders = search(suite, call), *paths = json_array();
    for (void *at = json_object_iter(folders); at; at = json_object_iter_next(folders, at))
        json_array_append_new(paths, json_string_nocheck(json_object_iter_key(at)));
    json_decref(folders);
    return paths;
}

typedef struct {
    json_t *shards;             /* whether each has been found */
    json_t *results;            /* by name */
    json_t *orphans, *warnings; /* as keys */
} Merging;

static void add_keys(json_t *keys, const json_t *texts) {
    for (size_t i = 0; i < json_array_size(texts); i++)
        json_object_set(keys, json_string_value(json_array_get(texts, i)), json_true());
}

static bool merge(Merging *m, const json_t *record, const char *folder, Error *error) {
    const json_int_t shard = json_whole(record, "shard"), shards = json_whole(record, "shards");
    if (json_whole(record, "version") != 1 || shard < 1 || shard > shards || shards > MOST_SHARDS)
        return FAIL(error, ERROR_INVALID, "it is no record of a check that this refshot can read");
    if (json_array_size(m->shards) && json_array_size(m->shards) != (size_t)shards)
        return FAIL(error, ERROR_INVALID,
                    "it is one of %lld shards, and another record is one of %zu; "
                    "remove those of the earlier check",
                    shards, json_array_size(m->shards));
    while (json_array_size(m->shards) < (size_t)shards)
        if (json_array_append(m->shards, json_false()) != 0)
            return error_no_memory(error);
    if (json_is_true(json_array_get(m->shards, (size_t)shard - 1)))
        return FAIL(error, ERROR_INVALID,
                    "another record is of the same shard; remove the earlier one");
    json_array_set(m->shards, (size_t)shard - 1, json_true());
    const json_t *results = json_object_get(record, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        if (!json_text(result, "status") || !json_text(result, "summary"))
            return FAIL(error, ERROR_INVALID, "it is damaged");
        json_object_set_new(result, "folder", json_string_nocheck(folder));
        json_object_set(m->results, json_text(result, "name"), result);
    }
    add_keys(m->orphans, json_object_get(record, "orphans"));
    add_keys(m->warnings, json_object_get(record, "warnings"));
    return true;
}

static bool read_record(Merging *m, const char *path, const char *folder, Error *error) {
    Buffer text = {0};
    json_t *record = disk_read(path, &text, error) ? json_parse(buffer_bytes(&text), error) : NULL;
    const bool ok = record && merge(m, record, folder, error);
    if (!ok)
        error_prefix(error, "%s", path);
    json_decref(record);
    buffer_free(&text);
    return ok;
}

/* Only the suite's own names are taken, as a name becomes a path. */
static void take_merged(Checking *c, const Merging *m) {
    for (void *at = json_object_iter(c->suite.shots); at;
         at = json_object_iter_next(c->suite.shots, at))
        json_array_append(c->results, json_object_get(m->results, json_object_iter_key(at)));
    for (size_t i = 0; i < json_array_size(m->shards); i++)
        if (json_is_false(json_array_get(m->shards, i)))
            json_array_append_new(c->absent = c->absent ? c->absent : json_array(),
                                  json_integer((json_int_t)i + 1));
    json_decref(c->orphans);
    json_decref(c->warnings);
    c->orphans = json_keys(m->orphans);
    c->warnings = json_keys(m->warnings);
}

bool records_gather(Checking *c) {
    Merging m = {json_array(), json_object(), json_object(), json_object()};
    json_t *folders = search(&c->suite, c->call);
    bool ok = true;
    for (void *at = json_object_iter(folders); ok && at; at = json_object_iter_next(folders, at))
        for (size_t i = 0; ok && i < json_array_size(json_object_iter_value(at)); i++)
            ok = read_record(&m, json_string_value(json_array_get(json_object_iter_value(at), i)),
                             json_object_iter_key(at), c->call->error);
    ok = ok &&
         (json_array_size(m.shards) || FAIL(c->call->error, ERROR_INVALID,
                                            "no check has left its record in %.900s; one does so "
                                            "if it fails, or has --shard or --output",
                                            c->suite.output.text));
    if (ok)
        take_merged(c, &m);
    json_t *const held[] = {folders, m.shards, m.results, m.orphans, m.warnings};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        json_decref(held[i]);
    return ok;
}
