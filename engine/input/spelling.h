/* The spellings that one file's name takes on different systems. */
#pragma once

#include <jansson.h>

/* The name as UTF-8, in a new array: itself if it is that already, and otherwise its reading in
 * each legacy code page that has one. Nothing in a zip or an MTL file says which was meant. */
json_t *spelling_readings(const char *name);

/* Those readings without case, and with accents composed. Two names are the same if they share one.
 */
json_t *spelling_keys(const char *name);
