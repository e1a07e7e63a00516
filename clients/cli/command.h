/* A command line, and what every command shares. */
#pragma once

#include "engine/input/shot_fields.h"

/* The process's exit codes. */
typedef enum { OUTCOME_SAME, OUTCOME_DIFFERENT, OUTCOME_FAILED } Outcome;

typedef struct {
    const char *const *words; /* what is not a flag */
    size_t word_count;
    json_t
        *flags; /* by name, or a shot field's: an array of the values given; "true" for a switch */
    Error *error;
} Invocation;

/* One that fails sets the error, or leaves its text empty if it has said all itself. */
typedef Outcome Command(const Invocation *call);

Command command_shot, command_put, command_maps, command_bisect, command_diff, command_drawdiff;
Command command_info, command_draws, command_textures, command_pixel, command_cut;
Command command_check, command_status, command_approve, command_prune, command_reject, command_undo,
    command_promote;

/* The last value given, or else that of the first of the variables that is set, or else NULL. The
 * variables' names are parted by spaces. */
const char *flag_or_variable(const Invocation *call, const char *name, const char *variables);

static inline const char *flag(const Invocation *call, const char *name) {
    return flag_or_variable(call, name, "");
}

/* Leaves `out` alone if the flag is not given. */
bool flag_number(const Invocation *call, const char *name, double low, double high, double *out);
bool flag_whole(const Invocation *call, const char *name, int low, int high, int *out);

/* A name as a flag has it, with hyphens for underscores. */
typedef struct {
    char text[32];
} FlagName;

FlagName flag_name(const char *name);

/* Appends "&NAME=VALUE" for each shot field of the groups that is given. */
void flags_to_query(const Invocation *call, FieldGroup groups, Buffer *query);
void query_add(Buffer *query, const char *name, const char *value);

static inline Outcome outcome_of(bool ok) {
    return ok ? OUTCOME_SAME : OUTCOME_FAILED;
}
