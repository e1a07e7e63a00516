#include "clients/cli/git/checkout.h"

#include "clients/cli/git/ci.h"
#include "clients/cli/git/history.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The store's name for the trunk. */
#define MAIN "main"

typedef struct {
    Repository repository;
    CiJob ci;
    json_t *held; /* an array of what the texts here belong to */
    const char *trunk;
    const char *attached; /* the branch that is checked out; may be NULL */
} Checkout;

static json_t *hold(Checkout *c, json_t *value) {
    return json_array_append_new(c->held, value) == 0 ? value : NULL;
}

static bool are_same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

/* "refs/remotes/origin/a/b" and "refs/heads/a/b" give "a/b". */
static const char *branch_of(const char *ref) {
    const bool is_remote = bytes_start_with(text_bytes(ref), "refs/remotes/");
    for (int parts = is_remote ? 3 : 2; parts > 0 && strchr(ref, '/'); parts--)
        ref = strchr(ref, '/') + 1;
    return ref;
}

/* Returns the branch that origin/HEAD names, or NULL. */
static const char *read_refs(Checkout *c) {
    Repository *r = &c->repository;
    const json_t *lines =
        hold(c, git_lines(r->folder, GIT_WORDS("for-each-ref",
                                               "--format=%(refname)%0a%(objectname)%0a>%(symref)",
                                               "refs/heads", "refs/remotes")));
    const char *default_branch = NULL;
    r->refs = hold(c, json_object());
    for (size_t i = 0; i + 2 < json_array_size(lines); i += 3) {
        const char *name = branch_of(text_at(lines, i)), *target = text_at(lines, i + 2) + 1;
        if (*target && are_same(text_at(lines, i), "refs/remotes/origin/HEAD"))
            default_branch = branch_of(target);
        if (!*target && !json_object_get(r->refs, name))
            json_object_set_new(r->refs, name, json_array());
        if (!*target)
            json_array_append(json_object_get(r->refs, name), json_array_get(lines, i + 1));
    }
    return default_branch;
}

static void find_trunk(Checkout *c, const Invocation *call) {
    const char *of_origin = read_refs(c), *given = flag_or_variable(call, "trunk", "REFSHOT_TRUNK");
    const json_t *refs = c->repository.refs;
    const bool has_master = json_object_get(refs, "master") || are_same(c->attached, "master") ||
                            (!c->ci.is_request && are_same(c->ci.branch, "master"));
    c->trunk = given                                        ? given
               : c->ci.trunk                                ? c->ci.trunk
               : of_origin                                  ? of_origin
               : has_master && !json_object_get(refs, MAIN) ? "master"
                                                            : MAIN;
    c->repository.tips = json_object_get(refs, c->trunk);
}

/* No request's branch is the trunk, whatever it is called; nor is a tag. NULL if there is no name.
 */
static json_t *name_in_store(const Checkout *c, const char *trunk) {
    const CiJob *ci = &c->ci;
    const char *name = c->attached && !ci->is_request ? c->attached : ci->branch;
    if (!name)
        return NULL;
    if (ci->fork)
        return json_sprintf("%s:%s", ci->fork, name);
    if (!are_same(name, trunk) && !are_same(name, MAIN))
        return json_lossy_string(name);
    const char *sort = ci->is_request               ? "request"
                       : ci->is_tag && !c->attached ? "tag"
                       : are_same(name, trunk)      ? NULL
                                                    : "branch";
    return sort ? json_sprintf("%s:%s", sort, name) : json_string(MAIN);
}

static json_t *describe_repository(Checkout *c, const char *time, bool wants_all) {
    const Repository *r = &c->repository;
    json_t *fork = hold(c, history_fork(r)), *branch = hold(c, name_in_store(c, c->trunk));
    const bool is_nameless = !branch;
    if (is_nameless)
        branch = hold(c, are_same(json_string_value(fork), r->head)
                             ? json_string(MAIN)
                             : json_sprintf("detached:%.12s", r->head));
    const bool is_trunk = are_same(json_string_value(branch), MAIN);
    const json_t *parents = c->ci.is_merged && are_same(c->ci.commit, r->head)
                                ? hold(c, history_parents(r, r->head))
                                : NULL;
    const char *commit = json_array_size(parents) == 2 ? text_at(parents, 1) : r->head;
    json_t *history = history_of(r, is_trunk, wants_all);
    json_object_set_new(history, "time", json_integer(llabs(strtoll(time, NULL, 10))));
    bool is_behind = is_trunk && is_nameless;
    for (size_t i = 0; i < json_array_size(r->tips); i++)
        is_behind &= !are_same(text_at(r->tips, i), r->head);
    json_object_set_new(history, "behind", json_boolean(is_behind));
    if (!is_trunk) {
        history_add_stack(r, commit, history);
        if (c->ci.target && !are_same(c->ci.target, c->trunk))
            json_array_append_new(json_object_get(history, "stack"),
                                  json_lossy_string(c->ci.target));
        else if (!fork && commit != r->head)
            fork = json_array_get(parents, 0);
        if (fork && !c->ci.is_queued)
            json_object_set(history, "fork", fork);
    }
    return json_pack("{sOssso*}", "branch", branch, "commit", commit, "history", history);
}

static bool lies_in_repository(const char *folder) {
    char path[PATH_MAX + 8], *slash;
    if (!realpath(folder, path))
        return false;
    for (size_t length = strlen(path);; length = (size_t)(slash - path)) {
        snprintf(path + length, sizeof "/.git", "/.git");
        if (access(path, F_OK) == 0)
            return true;
        path[length] = 0;
        if (!(slash = strrchr(path, '/')))
            return false;
    }
}

static json_t *ask_git(Checkout *c, const Invocation *call, bool wants_all, json_t *warnings) {
    Repository *r = &c->repository;
    Buffer answer = {0};
    Error error;
    const bool has_git =
        git_run(r->folder, GIT_WORDS("rev-parse", "--is-shallow-repository"), 99, &answer, &error);
    r->is_shallow = bytes_start_with(buffer_bytes(&answer), "true");
    buffer_free(&answer);
    if (!has_git && lies_in_repository(r->folder))
        json_array_append_new(
            warnings, json_sprintf("the history cannot be read, so branches go by name alone: %s",
                                   json_string_value(hold(c, json_lossy_string(error.text)))));
    if (!has_git)
        return NULL;
    const char *ref =
        text_at(hold(c, git_lines(r->folder, GIT_WORDS("symbolic-ref", "-q", "HEAD"))), 0);
    const json_t *head = hold(c, git_lines(r->folder, GIT_WORDS("log", "-1", "--no-show-signature",
                                                                "--format=%H%n%ct", "HEAD", "--")));
    c->attached = ref ? branch_of(ref) : NULL;
    find_trunk(c, call);
    r->head = text_at(head, 0);
    return text_at(head, 1) ? describe_repository(c, text_at(head, 1), wants_all)
                            : json_pack("{so*}", "branch", name_in_store(c, c->trunk));
}

json_t *checkout_describe(const Invocation *call, const char *folder, bool wants_all,
                          json_t *warnings) {
    const char *branch = flag_or_variable(call, "branch", "REFSHOT_BRANCH"),
               *commit = flag_or_variable(call, "commit", "REFSHOT_COMMIT");
    Checkout c = {{folder}, ci_job(), json_array()};
    json_t *fields = branch || commit ? NULL : ask_git(&c, call, wants_all, warnings);
    if (!fields) {
        c.ci.fork = are_same(c.ci.branch, MAIN) ? c.ci.fork : NULL;
        fields = json_pack("{so*ss*}", "branch",
                           branch ? json_lossy_string(branch) : name_in_store(&c, MAIN), "commit",
                           commit ? commit : c.ci.commit);
    }
    json_decref(c.held);
    json_decref(c.ci.event);
    return fields;
}
