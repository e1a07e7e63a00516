/* A command line, and what every command shares. */
#pragma once

#include "engine/input/field.h"

/* The process's exit codes. */
typedef enum { OUTCOME_SAME, OUTCOME_DIFFERENT, OUTCOME_FAILED } Outcome;

typedef struct {
    const char *const *words; /* what is not a flag */
    size_t word_count;
    json_t *flags; /* by name: an array of the values given, which are "true" for a switch */
    Error *error;
} Invocation;

/* One that fails sets the error, or leaves its text empty if it has said all itself. */
typedef Outcome Command(const Invocation *call);

Command command_diff;

/* Loading libcurl and libarchive takes longer than comparing two pictures. So `refshot` is linked
 * without the commands that need them, and hands those to `refshot-remote`, which has all. */
__attribute__((weak)) Command command_shot, command_put, command_maps, command_bisect;
__attribute__((weak)) Command command_check, command_approve, command_prune, command_reject,
    command_undo, command_promote;

/* The last value given, or else that of the first of the variables that is set, or else NULL. The
 * variables' names are parted by spaces. */
const char *flag_or_variable(const Invocation *call, const char *name, const char *variables);

static inline const char *flag(const Invocation *call, const char *name) {
    return flag_or_variable(call, name, "");
}

/* Leaves `out` alone if the flag is not given. */
bool flag_number(const Invocation *call, const char *name, double low, double high, double *out);
bool flag_whole(const Invocation *call, const char *name, int low, int high, int *out);

/* A shot's fields that every kind of map takes, and those that only one does. */
#define COMMON_FIELDS "camera eye target up fov animation backend width height aspect off hide"
#define OWN_FIELDS                                                                                 \
    "memory room flags save_flags open_doors dark_world attic_bombed blockset layer_mode"

/* The flags that stand for them have hyphens for underscores. */
#define ROOM_FLAGS "room flags save-flags open-doors dark-world attic-bombed blockset layer-mode"
#define VIEW_FLAGS COMMON_FIELDS " memory " ROOM_FLAGS

/* Appends "&NAME=VALUE" for each given flag of the list. */
void flags_to_query(const Invocation *call, const char *names, Buffer *query);
void query_add(Buffer *query, const char *name, const char *value);

static inline Outcome outcome_of(bool ok) {
    return ok ? OUTCOME_SAME : OUTCOME_FAILED;
}
