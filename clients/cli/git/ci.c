#include "clients/cli/git/ci.h"

#include "engine/input/disk.h"

#include <stdlib.h>

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool variable_is(const char *name, const char *value) {
    return variable(name) && strcmp(variable(name), value) == 0;
}

static const char *either(const char *first, const char *second) {
    return first ? first : second;
}

static CiJob github_job(void) {
    Buffer text = {0};
    Error error;
    const char *path = variable("GITHUB_EVENT_PATH"), *ref = variable("GITHUB_REF");
    CiJob job = {path && disk_read(path, &text, &error) ? json_parse(buffer_bytes(&text), &error)
                                                        : NULL};
    buffer_free(&text);
    const json_t *head = json_object_get(json_object_get(job.event, "pull_request"), "head");
    const char *source = json_text(json_object_get(head, "repo"), "full_name");
    job.trunk = json_text(json_object_get(job.event, "repository"), "default_branch");
    job.branch = either(variable("GITHUB_HEAD_REF"), variable("GITHUB_REF_NAME"));
    job.commit = variable("GITHUB_SHA");
    job.is_tag = variable_is("GITHUB_REF_TYPE", "tag");
    job.is_request = variable("GITHUB_HEAD_REF") != NULL;
    job.fork = source && !variable_is("GITHUB_REPOSITORY", source) ? source : NULL;
    job.target = variable("GITHUB_BASE_REF");
    job.is_merged = ref && bytes_start_with(text_bytes(ref), "refs/pull/");
    job.is_queued = variable_is("GITHUB_EVENT_NAME", "merge_group");
    return job;
}

static CiJob gitlab_job(void) {
    const char *source = variable("CI_MERGE_REQUEST_SOURCE_PROJECT_PATH"),
               *branch = variable("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME");
    const bool is_queued = variable_is("CI_MERGE_REQUEST_EVENT_TYPE", "merge_train");
    return (CiJob){
        .trunk = variable("CI_DEFAULT_BRANCH"),
        .branch = either(branch, variable("CI_COMMIT_REF_NAME")),
        .commit = variable("CI_COMMIT_SHA"),
        .is_tag = variable("CI_COMMIT_TAG") != NULL,
        .is_request = branch != NULL,
        .fork = source && !variable_is("CI_MERGE_REQUEST_PROJECT_PATH", source) ? source : NULL,
        .target = variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
        .is_merged = variable_is("CI_MERGE_REQUEST_EVENT_TYPE", "merged_result"),
        .is_queued = is_queued,
    };
}

CiJob ci_job(void) {
    return variable("GITHUB_HEAD_REF") || variable("GITHUB_REF_NAME") || variable("GITHUB_SHA")
               ? github_job()
               : gitlab_job();
}
