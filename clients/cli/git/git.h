/* Asking git. */
#pragma once

#include "engine/input/json.h"

/* Runs it in the folder, with words up to a NULL, and appends what it prints, up to `most` bytes.
 * False if it fails; the error then has its first line of complaint. */
bool git_run(const char *folder, const char *const *words, size_t most, Buffer *out, Error *error);

/* The lines that it prints, as an array; NULL if it fails. */
json_t *git_lines(const char *folder, const char *const *words);

#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline const char *text_at(const json_t *array, size_t index) {
    return json_string_value(json_array_get(array, index));
}
