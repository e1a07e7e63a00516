/* A suite file, with its matrices written out as single shots. */
#pragma once

#include "clients/cli/command.h"

#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} Path;

typedef struct {
    json_t *document;
    Path folder, refs, output;
    Path root;        /* where its maps may find their files; may be empty */
    const char *name; /* may be NULL */
    /* By name, in order: {"shot": fields, "image": path, "compare": rules}, each there or not. */
    json_t *shots;
    int shard, shards; /* as --shard says, once they have been selected; else 1 of 1 */
} Suite;

/* Reads the suite that the first word names. Free it whatever the result. */
bool suite_load(Suite *suite, const Invocation *call);
void suite_free(Suite *suite);

/* The names that --filter and --shard leave, as an array. NULL if the filter leaves none. */
json_t *suite_select(Suite *suite, const Invocation *call);

/* FOLDER/NAME and then the ending; or just NAME, if it is absolute. */
Path path_in(const Path *folder, const char *name, const char *ending);
