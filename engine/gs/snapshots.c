/* What a draw sees of its own work.
 *
 * The GS reads texels through a buffer that holds a page of them, so a primitive may well miss what
 * the one before it drew. No measurement on a console says when. These are the rules that PCSX2's
 * software renderer was seen to follow, and docs/dumps.md states them. */
#include "engine/gs/gs.h"
#include "render/list/geometry.h"

void watch_begin(Watch *watch, const MemoryDraw *op) {
    const DrawState *state = &op->draw.state;
    const uint32_t base = op->texels.levels[0].base;
    watch->watches = !state->texture.enabled                    ? WATCH_NOTHING
                     : base == op->frame.base                   ? WATCH_PAGES
                     : base == op->z.base && state->depth.write ? WATCH_FLUSHES
                                                                : WATCH_NOTHING;
    watch->is_flushed = false;
    watch->count = 0;
}

/* Along an axis, as a clamp leaves it. */
static int texel_of(const MemoryDraw *op, const Vertex *v, int axis) {
    const DrawState *state = &op->draw.state;
    const Wrap wrap = state->texture.wrap[axis];
    const int side = axis ? op->texels.height : op->texels.width;
    const int texel = vertex_texel(op, v, axis) >> 4;
    return wrap.mode == WRAP_CLAMP          ? clamp_int(texel, 0, side)
           : wrap.mode == WRAP_REGION_CLAMP ? clamp_int(texel, wrap.low, wrap.high)
                                            : texel;
}

static int page_of(const MemoryDraw *op, int texel, int axis) {
    const Wrap wrap = op->draw.state.texture.wrap[axis];
    const Layout *layout = &op->texels.levels[0];
    texel = wrap.mode == WRAP_REGION_REPEAT ? (texel & wrap.low) | wrap.high : texel;
    return texel >> (axis ? layout_page_height_log(layout) : layout_page_width_log(layout));
}

static Rect box_round(int at[3][2]) {
    return (Rect){min_int(at[0][0], min_int(at[1][0], at[2][0])),
                  min_int(at[0][1], min_int(at[1][1], at[2][1])),
                  max_int(at[0][0], max_int(at[1][0], at[2][0])),
                  max_int(at[0][1], max_int(at[1][1], at[2][1]))};
}

/* Texels are held to pixels as they are numbered, whatever the two formats. A primitive that is too
 * old to be remembered counts as met. */
static bool meets_earlier(const Watch *watch, Rect texels) {
    if (rect_is_empty(rect_intersect(watch->all, texels)))
        return false;
    for (uint32_t age = 1; age <= watch->count; age++)
        if (age > WATCHED_BOXES || !rect_is_empty(rect_intersect(
                                       watch->boxes[(watch->count - age) % WATCHED_BOXES], texels)))
            return true;
    return false;
}

/* Sprites 8 wide that read a 32-bit frame as T8 move one of its channels, and see none of that. */
static bool starts_channel_shuffle(const MemoryDraw *op, Rect box) {
    return op->draw.prim == PRIM_SPRITE && op->texels.levels[0].psm == PSM_T8 &&
           op->frame.stored_bits == 32 && box.x1 - box.x0 == 8;
}

bool watch_primitive(Watch *watch, const MemoryDraw *op, const Vertex *const corners[3],
                     bool is_connected) {
    int pixels[3][2], texels[3][2];
    for (int i = 0; i < 3 && watch->watches != WATCH_NOTHING; i++) {
        pixels[i][0] = corners[i]->x >> 4, pixels[i][1] = corners[i]->y >> 4;
        texels[i][0] = texel_of(op, corners[i], 0), texels[i][1] = texel_of(op, corners[i], 1);
    }
    if (watch->watches == WATCH_NOTHING ||
        (watch->count == 0 && starts_channel_shuffle(op, box_round(pixels)))) {
        watch->watches = WATCH_NOTHING;
        return false;
    }
    const Rect box = box_round(pixels), read = box_round(texels);
    const bool turns_page =
        watch->watches == WATCH_PAGES && (page_of(op, read.x0, 0) != watch->last_page[0] ||
                                          page_of(op, read.y0, 1) != watch->last_page[1]);
    const bool may_take = watch->count > 0 && !(is_connected && watch->count % 2);
    const bool takes =
        may_take && (watch->is_flushed || (turns_page && meets_earlier(watch, read)));
    watch->is_flushed &= watch->count > 0 && !takes;
    watch->count = takes ? 0 : watch->count;
    watch->all = watch->count ? rect_union(watch->all, box) : box;
    watch->boxes[watch->count++ % WATCHED_BOXES] = box;
    for (int axis = 0; axis < 2; axis++)
        watch->last_page[axis] = page_of(op, texels[2][axis], axis);
    return takes;
}
