/* A check in progress, and the two places where its references may be kept. */
#pragma once

#include "clients/cli/server.h"
#include "clients/cli/suite.h"

typedef struct {
    const Invocation *call;
    Suite suite;
    Server *server;
    json_t *names;    /* of the shots to check */
    json_t **results; /* for each: the daemon's verdict, with its name */
    json_t *orphans;  /* names */
    json_t *warnings; /* texts, which fail nothing */
    json_int_t run;   /* in the store; 0 with files */
} Checking;

typedef enum { PICTURE_REFERENCE, PICTURE_RESULT, PICTURE_DIFFERENCE } PictureRole;

typedef struct {
    bool (*begin)(Checking *c);
    /* From any thread. It may add to the request, which has the check's fields. NULL on failure. */
    json_t *(*check)(const Checking *c, const char *name, json_t *request, Error *error);
    /* Finds the orphans. */
    bool (*finish)(Checking *c);
    /* Makes the named results the references. */
    bool (*approve)(const Checking *c, json_t *names);
    /* Appends one of a failed result's pictures, if there is one. */
    void (*picture)(const Checking *c, const json_t *result, PictureRole role, Buffer *out);
} ReferenceStore;

extern const ReferenceStore file_references, store_references;

static inline bool has_status(const json_t *result, const char *status) {
    return strcmp(json_text(result, "status"), status) == 0;
}

/* "3 passed, 1 changed" */
void append_tally(const Checking *c, Buffer *out);

/* Writes those that the flags ask for. */
bool write_reports(const Checking *c, const ReferenceStore *references);
