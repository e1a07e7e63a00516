/* A check, or the results of several, and the two places where its references may be kept. */
#pragma once

#include "clients/cli/check/suite.h"
#include "clients/cli/server.h"

typedef struct ReferenceStore ReferenceStore;

typedef struct {
    const Invocation *call;
    const ReferenceStore *references;
    Suite suite;
    Server *server;
    json_t *results;  /* the daemon's verdicts, each with its name */
    json_t *orphans;  /* names */
    json_t *warnings; /* texts, which fail nothing */
    json_t *absent;   /* the numbers of the shards that the results lack; NULL if it is complete */
    json_t *run;      /* or the build, in the store; NULL with files */
} Checking;

typedef enum { PICTURE_REFERENCE, PICTURE_RESULT, PICTURE_DIFFERENCE } PictureRole;

struct ReferenceStore {
    bool (*begin)(Checking *c);
    /* From any thread. It may add to the request, which has the check's fields. NULL on failure. */
    json_t *(*check)(const Checking *c, const char *name, json_t *request, Error *error);
    /* Likewise, for a shot that could not be sent, for the reason in the error. */
    void (*fail)(const Checking *c, const char *name, const Error *error);
    /* Finds the orphans. */
    bool (*finish)(Checking *c);
    /* Makes the named results the references. */
    bool (*approve)(const Checking *c, json_t *names);
    /* In place of all those: fills in the results of checks that were made before. */
    bool (*gather)(Checking *c);
    /* Appends one of a failed result's pictures, if there is one. */
    void (*picture)(const Checking *c, const json_t *result, PictureRole role, Buffer *out);
    /* Appends the command that approves its changes, or else removes its orphans. */
    void (*advise)(const Checking *c, bool of_orphans, Buffer *out);
};

extern const ReferenceStore file_references, store_references;

static inline bool has_status(const json_t *result, const char *status) {
    return strcmp(json_text(result, "status"), status) == 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a name */
#define FOR_EACH_RESULT(result, c)                                                                 \
    for (json_t *result = (c)->results, **once = &result; once; once = NULL)                       \
        for (size_t at = 0; (result = json_array_get((c)->results, at)); at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Writes the reports, prints the outcome unless `ok` is false, and frees it. */
Outcome checking_end(Checking *c, bool ok);

/* Appends a space and the text, quoted for a shell if it needs to be. */
void append_shell_word(Buffer *out, const char *text);
/* Likewise, each value of each of the flags, which are parted by spaces. */
void append_flags(Buffer *out, const Invocation *call, const char *names);
