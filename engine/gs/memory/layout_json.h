/* A buffer in local memory, as JSON. */
#pragma once

#include "engine/input/field.h"
#include "render/gs/local_memory.h"

/* Its base is `fbp` in pages, or `bp` in blocks. */
#define LAYOUT_KEYS "fbp bp fbw psm"

/* Formats with fewer than `least_bits` are refused. The caller checks for unknown keys. */
Layout layout_read(const Field *object, uint32_t least_bits);
json_t *layout_json(Layout layout);
/* {"bp", "fbw", "psm"} with the format by its name, for people to read. */
json_t *layout_named_json(const Layout *layout);

/* Such as PSMT4. NULL for a number that is no format. */
const char *psm_name(uint32_t psm);
/* From such a name, with or without its PSM and in either case, or from its number; otherwise -1.
 */
int psm_from_text(const char *text);
