/* Looking into JSON text without parsing it. It may be damaged, or of any size. */
#pragma once

#include "render/support/memory.h"

/* The text of one member's value, in an object; empty if it has none. */
Bytes json_text_member(Bytes object, const char *key);

/* Where the next value starts, at any depth, whose key is among those parted by spaces; 0 if there
 * is none. `at` is outside any string. */
size_t json_text_next_value(Bytes text, size_t at, const char *keys);

/* Overwrites the value of every member of that name, at any depth, with a 0. Lines and columns stay
 * where they were. */
void json_text_blank(uint8_t *text, size_t size, const char *key);

/* What follows any comments, in the styles of C and of the shell, that the text starts with. */
Bytes json_text_after_comments(Bytes text);
