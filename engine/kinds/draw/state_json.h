/* A draw's state as JSON, in both directions. One table of fields serves both, so that an exported
 * list reads back as it was. Which surfaces the state samples is the caller's business. */
#pragma once

#include "engine/input/field.h"
#include "render/list/drawlist.h"

extern const char *const prim_names[], *const color_format_names[], *const depth_format_names[],
                                                                        *const filter_names[],
                                                                            *const wrap_names[];

/* The keys of a draw that state_read reads. */
#define STATE_KEYS                                                                                 \
    "gouraud scissor skip_rows antialias overlay texture z_texture fog alpha_test dest_alpha "     \
    "depth blend "                                                                                 \
    "dither wrap_color set_alpha_bit keep_bits"

/* Those of a texture stage that state_read lets by, for a texture in local memory. */
#define MEMORY_TEXTURE_KEYS "buffers palette ta0 ta1 black_is_clear snapshots"

/* Leaves `stq`, the surfaces and the Z texture's mask alone; `max_level` is -1 if left out. */
void state_read(DrawState *state, const Field *draw);

/* Adds the state's fields to a draw. */
void state_write(const DrawState *state, json_t *draw);
