#include "clients/cli/dump/find.h"

#include "clients/cli/bundle.h"
#include "clients/cli/check/suite.h"

#include <fnmatch.h>
#include <fts.h>

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_dump(const char *name) {
    static const char *const patterns[] = {"*.gs", "*.gs.xz", "*.gs.zst", "*.p2s"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static int depth_of(const char *glob) {
    int depth = 1;
    for (; *glob; glob++)
        depth += *glob == '/';
    return depth;
}

/* `glob` is empty for all the dumps. */
static void add_matches(json_t *found, const char *top, const Path *prefix, const char *glob) {
    FTS *walk = fts_open((char *[]){(char *)top, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *rest = entry->fts_path + strlen(top);
        rest += strspn(rest, "/");
        if (entry->fts_level == 0)
            continue;
        if (entry->fts_name[0] == '.' ||
            (entry->fts_info == FTS_D && *glob && entry->fts_level == depth_of(glob)))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F &&
                 (*glob ? fnmatch(glob, rest, FNM_PATHNAME | FNM_CASEFOLD) == 0 : is_dump(rest)))
            json_object_set_new_nocheck(found, path_in(prefix, rest, "").text,
                                        json_lossy_string(rest));
    }
    if (walk)
        fts_close(walk);
}

json_t *dump_files_find(const char *base, const char *pattern) {
    Path whole = path_in(&(Path){"."}, pattern, "");
    for (char *slash = whole.text; (slash = strchr(slash, '\\'));)
        *slash = '/';
    const Path from = path_in(&(Path){"."}, base, "");
    if (is_file(path_in(&from, whole.text, "").text))
        return NULL;
    size_t fixed = strcspn(whole.text, "*?[");
    while (whole.text[fixed] && fixed > 0 && whole.text[fixed - 1] != '/')
        fixed--;
    Path folder = whole;
    folder.text[fixed - (fixed > 1 && folder.text[fixed - 1] == '/')] = 0;
    if (!folder.text[0])
        folder = (Path){"."};
    json_t *found = json_object();
    add_matches(found, path_in(&from, folder.text, "").text, &folder, whole.text + fixed);
    if (json_object_size(found))
        return found;
    json_decref(found);
    return NULL;
}
