/* A buffer in local memory, as JSON. */
#pragma once

#include "engine/input/field.h"
#include "render/gs/local_memory.h"

/* Its base is `fbp` in pages, or `bp` in blocks. */
#define LAYOUT_KEYS "fbp bp fbw psm"

/* Formats with fewer than `least_bits` are refused. The caller checks for unknown keys. */
Layout layout_read(const Field *object, uint32_t least_bits);
json_t *layout_json(Layout layout);
