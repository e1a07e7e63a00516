/* The host's side of refshot-import, which lies beside the program and reads users' models and most
 * formats of picture in a sandbox. */
#pragma once

#include "engine/input/files.h"
#include "engine/input/protocol.h"

enum { IMPORTER_NAME_SIZE = 64 };

/* One process, started by its first job. Zeroed, there is none. */
typedef struct {
    Wire wire;
    pid_t process;
    size_t charged;              /* to the budget */
    double measured, last_heard; /* by clock_ms */
} Importer;

typedef struct {
    MessageType type;
    Bytes content;
    /* For a model: where its other files are, and its own path there. */
    Files *files;
    const char *path;
    json_t *warnings;                 /* an array to add to; may be NULL */
    char library[IMPORTER_NAME_SIZE]; /* set to the one that read the file, if the result depends on
                                         its version */
} ImportJob;

/* Serves the importer until it has done the job. After a failure, the process is gone. */
bool importer_run(Importer *importer, ImportJob *job, Error *error);
/* The job's next result, in place of what `result` holds. */
bool importer_next_result(Importer *importer, Buffer *result, Error *error);
void importer_stop(Importer *importer);

/* Whether this kernel lets a process filter its own system calls. */
bool kernel_has_seccomp(void);
