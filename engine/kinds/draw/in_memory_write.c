#include "engine/gs/memory/layout_json.h"
#include "engine/input/encoding.h"
#include "engine/kinds/draw/in_memory.h"

const char *const carrying_names[] = {"nothing", "all", "by_alpha", NULL};

void memory_write_start(const Image *memory, Buffer *out) {
    uint16_t slots[PALETTE_SLOTS];
    for (int i = 0; i < PALETTE_SLOTS; i++)
        slots[i] = (uint16_t)memory->pixels[MEMORY_WORDS + i];
    buffer_printf(out, "{\"palette\":\"");
    base64_encode(out, (Bytes){(const uint8_t *)slots, sizeof slots});
    buffer_printf(out, "\",\"data\":\"");
    base64_encode(out, (Bytes){(const uint8_t *)memory->pixels, MEMORY_WORDS * sizeof(uint32_t)});
    buffer_printf(out, "\"}");
}

void memory_write_buffers(const MemoryDraw *op, json_t *draw) {
    const Texels *t = &op->texels;
    json_object_update_new(
        draw, json_pack("{soso}", "frame", layout_json(op->frame), "z_buffer", layout_json(op->z)));
    if (!op->draw.state.texture.enabled)
        return;
    json_t *levels = json_array();
    for (int k = 0; k <= op->draw.state.texture.max_level; k++)
        json_array_append_new(levels, layout_json(t->levels[k]));
    json_t *palette = !layout_is_indexed(&t->levels[0])
                          ? NULL
                          : json_pack("{sisiso*}", "bits", t->palette.is_16_bit ? 16 : 32, "offset",
                                      (int)t->palette.offset, "spread",
                                      t->palette.is_spread ? json_true() : NULL);
    json_object_update_new(json_object_get(draw, "texture"),
                           json_pack("{ss s[ii] so so* sisisb}", "source", "@memory", "size",
                                     t->width, t->height, "buffers", levels, "palette", palette,
                                     "ta0", t->alpha.ta0, "ta1", t->alpha.ta1, "black_is_clear",
                                     t->alpha.black_is_clear));
}

void memory_write_snapshots(const MemoryFrame *frame, const MemoryDraw *op, json_t *draw) {
    if (!op->draw.state.texture.enabled || !op->shares_snapshots ||
        draw_primitive_count(&op->draw) < 2)
        return;
    json_t *numbers = json_array();
    for (uint32_t i = 0; i < op->snapshot_count; i++)
        json_array_append_new(numbers,
                              json_integer(frame->snapshots.items[op->first_snapshot + i]));
    json_object_set_new(json_object_get(draw, "texture"), "snapshots", numbers);
}

/* A buffer, with the members of `more`, which is released. */
static json_t *buffer_json(Layout layout, json_t *more) {
    json_t *json = layout_json(layout);
    json_object_update_new(json, more);
    return json;
}

static json_t *area_json(Rect area) {
    return json_pack("[iiii]", area.x0, area.y0, area.x1 - area.x0, area.y1 - area.y0);
}

/* Four-bit pixels may start in the middle of a byte. */
static json_t *pixels_json(const uint8_t *stream, const Transfer *upload) {
    const size_t count = (size_t)upload->pitch * (size_t)(upload->area.y1 - upload->area.y0);
    Buffer pixels = {0};
    uint8_t *out = buffer_extend(&pixels, (count + 1) / 2);
    for (size_t i = 0, from = upload->first; out && i < count; i++, from++) {
        int half = stream[from / 2] >> 4 * (from % 2) & 15;
        out[i / 2] = (uint8_t)(i % 2 ? out[i / 2] | half << 4 : half);
    }
    json_t *text = !out ? NULL : count ? json_base64(buffer_bytes(&pixels)) : json_string("");
    buffer_free(&pixels);
    return text;
}

json_t *memory_transfer_json(const MemoryFrame *frame, const MemoryOp *op) {
    const Transfer *t = &op->transfer;
    const MemoryCopy *c = &op->copy;
    if (op->kind == OP_UPLOAD)
        return json_pack(
            "{so}", "upload",
            buffer_json(t->layout, json_pack("{soso}", "rect", area_json(t->area), "data",
                                             pixels_json(frame->stream.items, t))));
    if (op->kind == OP_COPY)
        return json_pack("{s{sososbsbss*}}", "copy", "from",
                         buffer_json(c->from, json_pack("{so}", "rect", area_json(c->area))), "to",
                         buffer_json(c->to, json_pack("{s[ii]}", "at", c->x, c->y)), "reverse_x",
                         c->reverse_x, "reverse_y", c->reverse_y, "carries",
                         op->carries ? carrying_names[op->carries] : NULL);
    return json_pack(
        "{so}", "load_palette",
        buffer_json(t->layout,
                    json_pack("{sisiso*}", "entries", (int)t->palette_size, "offset",
                              (int)t->palette.offset, "row",
                              t->palette_is_row ? json_pack("[ii]", t->x, t->y) : NULL)));
}

static json_t *circuit_json(const Circuit *c) {
    return rect_is_empty(c->area)
               ? NULL
               : buffer_json(c->layout,
                             json_pack("{sos[ii]}", "rect", area_json(c->area), "at", c->x, c->y));
}

json_t *memory_display_json(const Display *d) {
    return json_pack("{so*so*sososbso*}", "front", circuit_json(&d->front), "back",
                     circuit_json(&d->back), "background", json_color(d->background, 4), "weight",
                     d->weight == MERGE_BY_PIXEL ? json_string("alpha") : json_integer(d->weight),
                     "alpha_from_back", d->alpha_from_back, "follows",
                     d->follows ? json_true() : NULL);
}
