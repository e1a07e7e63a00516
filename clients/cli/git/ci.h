/* What GitHub Actions and GitLab CI say of a job. */
#pragma once

#include "engine/input/json.h"

/* Each text may be NULL. */
typedef struct {
    json_t *event; /* GitHub's; the caller releases it */
    const char *trunk, *branch, *commit;
    bool is_tag;

    bool is_request;    /* a pull request's, or a merge request's */
    const char *fork;   /* the repository that it comes from, if that is another */
    const char *target; /* the branch that it is for */
    bool is_merged;     /* the checkout is a merge of it with that */
    bool is_queued;     /* the checkout has any number of requests, in a queue for merging */
} CiJob;

CiJob ci_job(void);
