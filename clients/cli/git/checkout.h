/* The branch and the history of the checkout that a suite lies in. */
#pragma once

#include "clients/cli/command.h"

/* The fields `branch`, `commit` and `history` of a new run, each there or not. The flags, and
 * otherwise git and the CI, give them. It has the nearest ancestors, unless `wants_all`. What keeps
 * git from answering is appended to `warnings`. */
json_t *checkout_describe(const Invocation *call, const char *folder, bool wants_all,
                          json_t *warnings);
