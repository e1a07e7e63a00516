#include "engine/kinds/dump/events/describe.h"

#include "engine/gs/inspect/registers.h"
#include "engine/gs/inspect/texture.h"
#include "engine/gs/memory/layout_json.h"
#include "engine/kinds/draw/state_json.h"

const char *const event_kind_names[] = {"draw", "upload", "copy", "palette", "readback", NULL};
const char *const use_names[USE_COUNT] = {"frame",   "z",      "texture",
                                          "palette", "source", "destination"};

const char *op_role(const MemoryOp *op) {
    return op->carries                                          ? "copy"
           : op->kind == OP_DRAW && op->draw.draw.state.overlay ? "effect"
                                                                : "draw";
}

json_t *link_json(const EventLink *link) {
    return json_pack("{sisIss}", "step", link->step, "event", (json_int_t)link->event, "kind",
                     event_kind_names[link->kind]);
}

/* NULL in brief, which leaves the member out. */
static json_t *links_json(const Links *links, EventDetail detail) {
    json_t *json = detail.is_brief ? NULL : json_array();
    for (int i = 0; json && i < links->count; i++)
        json_array_append_new(json, link_json(&links->items[i]));
    return json;
}

/* A buffer, with the members of `more`, which is released. */
static json_t *buffer_with(const Layout *layout, json_t *more) {
    json_t *json = layout_named_json(layout);
    json_object_update_new(json, more);
    return json;
}

static json_t *part_json(const Layout *layout, Rect area, json_t *writers) {
    return buffer_with(layout,
                       json_pack("{soso*}", "rect", json_rect(area), "written_by", writers));
}

static json_t *palette_json(const StepEvents *all, const Event *e, EventDetail detail) {
    const MemoryDraw *op = &e->op->draw;
    Touch touches[MOST_TOUCHES];
    const Touch *last = &touches[event_touches(all, e, touches) - 1];
    if (last->use != USE_PALETTE)
        return json_null();
    return buffer_with(&last->layout,
                       json_pack("{sisiso*so*}", "entries", 1 << op->texels.levels[0].bits,
                                 "offset", (int)op->texels.palette.offset, "loaded_by",
                                 detail.is_brief ? NULL
                                 : e->load ? link_json(&(EventLink){all->step - e->load->steps_back,
                                                                    e->load->event, OP_PALETTE})
                                           : json_null(),
                                 "written_by", links_json(&e->palette_writers, detail)));
}

static json_t *texture_json(const StepEvents *all, const Event *e, EventDetail detail) {
    const MemoryDraw *op = &e->op->draw;
    if (!op->draw.state.texture.enabled)
        return json_null();
    return buffer_with(
        &op->texels.levels[0],
        json_pack("{sisisisoso*}", "width", op->texels.width, "height", op->texels.height, "levels",
                  1 + texture_levels(&all->frame, op, &(Texels){0}), "rect", json_rect(e->texels),
                  "written_by", links_json(&e->source_writers, detail)));
}

static json_t *vertices_json(const MemoryFrame *frame, const Draw *draw) {
    json_t *all = json_array();
    for (uint32_t n = 0; n < draw->count; n++) {
        const Vertex *v = memory_vertex(frame, draw, n);
        json_t *one = json_pack("{sososIsosI}", "x", json_plain_number(v->x / 16.0), "y",
                                json_plain_number(v->y / 16.0), "z", (json_int_t)v->z, "color",
                                json_color(v->color, 4), "fog", (json_int_t)v->fog);
        if (draw->state.texture.enabled)
            json_object_update_new(
                one, draw->state.stq ? json_pack("{sfsfsf}", "s", v->s, "t", v->t, "q", v->q)
                                     : json_pack("{soso}", "u", json_plain_number(v->s / 16.0), "v",
                                                 json_plain_number(v->t / 16.0)));
        json_array_append_new(all, one);
    }
    return all;
}

static json_t *draw_json(const StepEvents *all, const Event *e, EventDetail detail) {
    const MemoryDraw *op = &e->op->draw;
    const DrawState *state = &op->draw.state;
    return json_pack(
        "{sIsIss sssIsI so so so so so so so*}", "draw", (json_int_t)e->draw, "listed",
        (json_int_t)e->listed, "role", op_role(e->op), "prim", prim_names[op->draw.prim],
        "primitives", (json_int_t)draw_primitive_count(&op->draw), "vertex_count",
        (json_int_t)op->draw.count, "bounds", json_rect(e->area), "frame",
        layout_named_json(&op->frame), "z_buffer",
        state_uses_z(state) ? layout_named_json(&op->z) : json_null(), "texture",
        texture_json(all, e, detail), "palette", palette_json(all, e, detail), "blend",
        state->blend.enabled ? json_string(blend_formula(&state->blend).text) : json_null(),
        "vertices", detail.has_vertices ? vertices_json(&all->frame, &op->draw) : NULL);
}

static json_t *upload_json(const StepEvents *all, const Event *e, EventDetail detail) {
    const Transfer *first = &e->op->transfer, *last = &e->op[e->op_count - 1].transfer;
    const size_t start = first->first / 2,
                 end = (last->first +
                        (size_t)last->pitch * (size_t)(last->area.y1 - last->area.y0) + 1) /
                       2;
    return json_pack(
        "{sosIss*}", "to", part_json(&first->layout, e->area, NULL), "bytes",
        (json_int_t)(end - start), "hash",
        detail.is_brief
            ? NULL
            : fingerprint_of((Bytes){all->frame.stream.items + start, end - start}).text);
}

static json_t *transfer_json(const Event *e, EventDetail detail) {
    const MemoryOp *op = e->op;
    const bool is_copy = op->kind == OP_COPY;
    json_t *json = json_pack("{so}", "from",
                             part_json(is_copy ? &op->copy.from : &op->transfer.layout, e->area,
                                       links_json(&e->source_writers, detail)));
    if (is_copy)
        json_object_set_new(json, "to",
                            part_json(&op->copy.to, copy_destination(&op->copy, e->area), NULL));
    if (op->kind == OP_PALETTE)
        json_object_update_new(json, json_pack("{sisi}", "entries", (int)op->transfer.palette_size,
                                               "offset", (int)op->transfer.palette.offset));
    return json;
}

json_t *event_json(const StepEvents *all, const Event *e, EventDetail detail) {
    const OpKind kind = e->op->kind;
    json_t *json =
        json_pack("{sIss}", "event", (json_int_t)e->op->event, "kind", event_kind_names[kind]);
    bool ok = json_object_update_new(json, kind == OP_DRAW     ? draw_json(all, e, detail)
                                           : kind == OP_UPLOAD ? upload_json(all, e, detail)
                                                               : transfer_json(e, detail)) == 0;
    if (kind < OP_PALETTE)
        json_object_set_new(json, "screen",
                            json_rect(e->placement.is_known ? event_box(e) : (Rect){0}));
    if (!detail.is_brief && kind != OP_PALETTE) {
        const EventRegisters registers = registers_of(&all->frame, e->op, e->area);
        ok &= json_object_set_new(json, "registers", registers_json(&registers)) == 0;
    }
    if (ok)
        return json;
    json_decref(json);
    return NULL;
}
