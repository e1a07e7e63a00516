#include "clients/cli/check/names.h"

#include "engine/input/words.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { MOST_WARNINGS = 50 };

#define WINDOWS_DEVICES                                                                              \
    "con prn aux nul conin$ conout$ com1 com2 com3 com4 com5 com6 com7 com8 com9 com¹ com² com³ " \
    "lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9 lpt¹ lpt² lpt³"

/* Each path is beneath the references' folder. A folder's ends with a slash. */
typedef struct {
    json_t *seen;   /* paths, as keys */
    json_t *owners; /* the first path to have each folded form */
    json_t *warnings;
    size_t count; /* of faults, told or not */
} Survey;

/* Takes the text. */
static void warn(Survey *s, json_t *text) {
    if (s->count++ < MOST_WARNINGS)
        json_array_append(s->warnings, text);
    json_decref(text);
}

/* Windows looks for a device's name before the first dot, and ignores spaces after it. */
static bool is_device(const char *part) {
    char stem[16] = "";
    size_t length = strcspn(part, "./");
    while (length && part[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < length && length < sizeof stem; i++)
        stem[i] = (char)tolower((unsigned char)part[i]);
    return has_word(WINDOWS_DEVICES, stem);
}

static void check_for_windows(Survey *s, const char *path, const char *part) {
    const char *banned = strpbrk(part, "<>:\"|?*"), last = part[strcspn(part, "/") - 1];
    char reason[48] = "";
    if (banned)
        snprintf(reason, sizeof reason, "no name may hold '%c'", *banned);
    else if (last == '.' || last == ' ')
        snprintf(reason, sizeof reason, "no name may end with a %s", last == '.' ? "dot" : "space");
    else if (is_device(part))
        snprintf(reason, sizeof reason, "that name is a device's");
    if (*reason)
        warn(s, json_sprintf("\"%s\" cannot exist on Windows, where %s", path, reason));
}

/* Without case, and decomposed, which is how macOS compares names. NULL if memory ran out. */
static char *fold(const char *path) {
    utf8proc_uint8_t *folded = NULL;
    size_t length = strlen(path);
    utf8proc_map((const utf8proc_uint8_t *)path,
                 (utf8proc_ssize_t)(length - (path[length - 1] == '/')), &folded,
                 UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    return (char *)folded;
}

static bool check_for_twin(Survey *s, const char *path) {
    char *folded = fold(path);
    const char *twin = folded ? json_text(s->owners, folded) : NULL;
    if (twin)
        warn(s, json_sprintf("\"%s\" and \"%s\" collide where a file system ignores case or "
                             "Unicode's forms, as on macOS and Windows",
                             twin, path));
    else if (folded)
        json_object_set_new(s->owners, folded, json_string(path));
    free(folded);
    return !twin;
}

static void check_name(Survey *s, const char *name) {
    char path[PATH_MAX];
    size_t part = 0;
    for (const char *slash; (slash = strchr(name + part, '/')); part = (size_t)(slash - name) + 1) {
        snprintf(path, sizeof path, "%.*s", (int)(slash - name) + 1, name);
        if (json_object_get(s->seen, path))
            continue;
        json_object_set_new(s->seen, path, json_true());
        check_for_windows(s, path, path + part);
        check_for_twin(s, path);
    }
    snprintf(path, sizeof path, "%s.png", name);
    check_for_windows(s, path, path + part);
    if (!check_for_twin(s, path))
        return;
    snprintf(path, sizeof path, "%s.buffers", name);
    check_for_twin(s, path);
}

void names_find_faults(json_t *shots, json_t *warnings) {
    Survey s = {json_object(), json_object(), warnings};
    for (void *at = json_object_iter(shots); at; at = json_object_iter_next(shots, at))
        check_name(&s, json_object_iter_key(at));
    if (s.count > MOST_WARNINGS)
        json_array_append_new(warnings, json_sprintf("and %zu more faults in the references' names",
                                                     s.count - MOST_WARNINGS));
    json_decref(s.seen);
    json_decref(s.owners);
}
