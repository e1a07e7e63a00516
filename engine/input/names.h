/* Lists of names, as users write them. */
#pragma once

#include "engine/input/field.h"

/* An array of the parts, without the spaces around them. */
json_t *split_at_commas(const char *text);

/* The names in a list, or in text with commas, as a new object's keys. Commas do not split a name
 * that is in `whole`. */
json_t *read_names(const Field *list, const json_t *whole);
