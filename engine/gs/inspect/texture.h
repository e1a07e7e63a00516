/* A draw's texture, read out of local memory. */
#pragma once

#include "engine/gs/memory/frame.h"
#include "engine/input/encoding.h"

/* Every level that the registers name, whether or not the draw can reach it. Returns the last. The
 * frame has details. */
int texture_levels(const MemoryFrame *frame, const MemoryDraw *op, Texels *texels);

/* Returns how many colours it has; 0 unless it is indexed. */
int texture_read_palette(const uint32_t *memory, const Texels *texels, uint32_t colors[256]);
/* Rows of words. Indices are looked up in `colors`, unless that is NULL. */
void texture_read_area(const uint32_t *memory, const Texels *texels, int level, Rect area,
                       const uint32_t *colors, uint32_t *out);

typedef enum { TEXTURE_COLORS, TEXTURE_INDICES, TEXTURE_PALETTE } TexturePart;

/* The last two parts are for an indexed texture; its palette is 16 colours wide. NULL if memory ran
 * out. */
Image *texture_read(const uint32_t *memory, const Texels *texels, int level, TexturePart part);

/* Equal if level 0 is read from the same words in the same way. Far quicker than reading it. */
uint64_t texture_key(const uint32_t *memory, const Texels *texels);
