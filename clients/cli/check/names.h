/* Shots' names as the paths of references, in a clone on macOS or Windows. */
#pragma once

#include "engine/input/json.h"

/* Appends a text for each of the object's keys whose files would collide with another's there, or
 * cannot exist. A long list ends with a count of the rest. */
void names_find_faults(json_t *shots, json_t *warnings);
