/* The lines and words of OBJ and MTL files. */
#pragma once

#include "render/support/memory.h"

typedef struct {
    Bytes rest;
    size_t number;      /* of the line last taken, from 1 */
    size_t next_number; /* less one */
    Buffer joined;      /* holds a line that backslashes continue */
} Lines;

/* The next line that is not blank, without the space around it. False at the end. */
bool take_line(Lines *lines, Bytes *line);

/* Takes a word from the start of a line, and the space after it. Empty at the end. */
Bytes take_word(Bytes *line);

/* Takes up to `most` words, for as long as they are numbers, and gives how many. A comma may stand
 * for the point, and Windows' spellings such as 1.#IND are NaN. */
size_t take_numbers(Bytes *line, size_t most, float *out);

/* In either case. */
bool word_is(Bytes word, const char *text);

Bytes unquoted(Bytes name);

/* How much of a word a message shows, for "%.*s". */
static inline int shown_length(Bytes word) {
    return word.size < 100 ? (int)word.size : 100;
}
