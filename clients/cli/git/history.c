#include "clients/cli/git/history.h"

#include "engine/input/encoding.h"

#define NEAREST "1000"
enum { NEAREST_COUNT = 1000, MOST_TIPS = 8, MOST_EDGES = 16, MOST_PATCH_BYTES = 8 << 20 };

json_t *history_parents(const Repository *r, const char *commit) {
    json_t *lines = git_lines(r->folder, GIT_WORDS("cat-file", "commit", commit)),
           *parents = json_array();
    for (size_t i = 1;
         text_at(lines, i) && bytes_start_with(text_bytes(text_at(lines, i)), "parent "); i++)
        json_array_append_new(parents, json_string(text_at(lines, i) + strlen("parent ")));
    json_decref(lines);
    return parents;
}

/* Puts the trunk's tips at the first NULL of the words. */
static void add_tips(const Repository *r, const char **words) {
    while (*words)
        words++;
    for (size_t i = 0; i < json_array_size(r->tips) && i < MOST_TIPS; i++)
        *words++ = text_at(r->tips, i);
}

json_t *history_fork(const Repository *r) {
    const char *words[MOST_TIPS + 3] = {"merge-base", r->head};
    add_tips(r, words);
    json_t *lines = r->tips ? git_lines(r->folder, words) : NULL,
           *fork = json_incref(json_array_get(lines, 0));
    json_decref(lines);
    return fork;
}

static json_t *ancestors_of(const Repository *r, bool wants_all) {
    json_t *ids = git_lines(r->folder,
                            GIT_WORDS("rev-list", "-n", wants_all ? "-1" : NEAREST, r->head, "--"));
    json_t *edges =
        r->is_shallow && (wants_all || json_array_size(ids) < NEAREST_COUNT)
            ? git_lines(r->folder, GIT_WORDS("rev-list", "--max-parents=0", r->head, "--"))
            : NULL;
    for (size_t i = 0; i < json_array_size(edges) && i < MOST_EDGES; i++) {
        json_t *parents = history_parents(r, text_at(edges, i));
        json_array_extend(ids, parents);
        json_decref(parents);
    }
    json_decref(edges);
    return ids;
}

static json_t *first_parents_of(const Repository *r) {
    json_t *ids =
        git_lines(r->folder, GIT_WORDS("rev-list", "--first-parent", "-n", NEAREST, r->head, "--"));
    json_t *parents = r->is_shallow && json_array_size(ids)
                          ? history_parents(r, text_at(ids, json_array_size(ids) - 1))
                          : NULL;
    json_array_append(ids, json_array_get(parents, 0));
    json_decref(parents);
    return ids;
}

json_t *history_of(const Repository *r, bool is_trunk, bool wants_all) {
    json_t *ancestors = ancestors_of(r, wants_all);
    const bool has_more = !wants_all && json_array_size(ancestors) >= NEAREST_COUNT;
    return json_pack("{soso*sbsb}", "ancestors", ancestors, "first_parents",
                     is_trunk ? first_parents_of(r) : NULL, "shallow", r->is_shallow, "more",
                     has_more);
}

/* A rebase keeps a commit's author date, its subject, and the lines that it adds and removes. The
 * text has those of one commit, after its id. NULL if it changes nothing, as a merge does not. */
static json_t *change_of(char *text) {
    Hasher hasher;
    hasher_begin(&hasher);
    size_t count = 0;
    for (const char *line; (line = strsep(&text, "\n"));) {
        if (count == 0 || *line == '+' || *line == '-' ||
            bytes_start_with(text_bytes(line), "diff ")) {
            hasher_add(&hasher, (Bytes){(const uint8_t *)line, strlen(line) + 1});
            count++;
        }
    }
    return count > 1 ? json_sprintf("change %.20s", hasher_end(&hasher).hex) : NULL;
}

static void add_branches_at(const Repository *r, const char *commit, json_t *stack) {
    for (void *at = json_object_iter(r->refs); at; at = json_object_iter_next(r->refs, at))
        for (size_t i = 0; i < json_array_size(json_object_iter_value(at)); i++)
            if (strcmp(text_at(json_object_iter_value(at), i), commit) == 0)
                json_array_append_new(stack, json_string(json_object_iter_key(at)));
}

/* Without the trunk to tell them by, the newest few are taken for the branch's own. */
void history_add_stack(const Repository *r, const char *commit, json_t *history) {
    const char *words[MOST_TIPS + 20] = {"-c",
                                         "core.bigFileThreshold=512k",
                                         "log",
                                         "--format=%x00%H %at %s",
                                         "-p",
                                         "-U0",
                                         "--no-color",
                                         "--no-renames",
                                         "--no-ext-diff",
                                         "--no-textconv",
                                         "--no-show-signature",
                                         "--no-prefix",
                                         "--no-relative",
                                         "-n",
                                         r->tips ? "200" : "10",
                                         r->head,
                                         "--not"};
    add_tips(r, words);
    Buffer log = {0};
    json_t *stack = json_array();
    git_run(r->folder, words, MOST_PATCH_BYTES, &log, &(Error){0});
    for (size_t at = 1, length; at < log.size; at += length + 1) {
        char *rest = (char *)log.data + at;
        length = strlen(rest);
        const char *id = strsep(&rest, " ");
        if (!rest || strlen(id) < 40 || id[strspn(id, "0123456789abcdef")])
            continue;
        json_t *change = change_of(rest);
        json_array_append_new(stack, json_string(id));
        add_branches_at(r, id, stack);
        if (change && strcmp(id, commit) == 0)
            json_object_set(history, "change", change);
        if (change)
            json_array_append_new(stack, change);
    }
    json_object_set_new(history, "stack", stack);
    buffer_free(&log);
}
