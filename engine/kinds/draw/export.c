/* The text is written piece by piece: as one JSON value, a level would take gigabytes. */
#include "engine/kinds/draw/export.h"

#include "engine/kinds/draw/in_memory.h"
#include "engine/kinds/draw/state_json.h"
#include "engine/map/map.h"
#include "render/gs/formats.h"

#include <stdio.h>
#include <stdlib.h>

enum { FLOAT_DIGITS = JSON_REAL_PRECISION(9), AS_COLOR = 1, AS_Z = 2 };

/* Writes the object without its closing brace, for more members to follow. */
static void open_object(Buffer *out, json_t *object, size_t flags) {
    json_append_new(out, object, flags);
    out->size -= !out->failed;
}

static json_t *surface_name(const DrawList *list, uint32_t number, bool as_z) {
    if (list->surfaces.items[number].role == SURFACE_IS_TARGET)
        return json_sprintf("target%u", number);
    return json_sprintf("%s%u", as_z ? "z" : "texture", number);
}

static bool has_plain_mipmaps(const Image *image) {
    Image *again = image->levels > 1 ? image_with_mipmaps(image) : NULL;
    bool same = again && again->levels == image->levels &&
                memcmp(again->pixels, image->pixels, image_bytes(image)) == 0;
    image_release(again);
    return same;
}

static void write_texture(const DrawList *list, uint32_t number, bool as_z, Buffer *out) {
    const Image *image = list->surfaces.items[number].image;
    bool mipmaps = has_plain_mipmaps(image);
    int levels = mipmaps ? 1 : image->levels;
    json_append_new(out, surface_name(list, number, as_z), 0);
    buffer_printf(out, ":{\"width\":%d,\"height\":%d,\"format\":\"%s\",", image->width,
                  image->height, as_z ? "z32" : "rgba32");
    if (mipmaps)
        buffer_printf(out, "\"mipmaps\":true,");
    if (levels > 1)
        buffer_printf(out, "\"levels\":%d,", levels);
    buffer_printf(out, "\"data\":\"");
    base64_encode(out, (Bytes){(const uint8_t *)image->pixels, 4 * (size_t)image->offsets[levels]});
    buffer_printf(out, "\"}");
}

static void write_textures(const DrawList *list, Buffer *out) {
    uint8_t *uses = calloc(list->surfaces.count, 1);
    out->failed |= !uses;
    for (size_t i = 0; uses && i < list->draws.count; i++) {
        const DrawState *state = &list->draws.items[i].state;
        uses[state->texture.surface] |= state->texture.enabled ? AS_COLOR : 0;
        uses[state->z_texture.surface] |= state->z_texture.op != ZTEX_DISABLE ? AS_Z : 0;
    }
    const char *comma = "";
    for (uint32_t number = 0; uses && number < list->surfaces.count; number++) {
        for (int use = AS_COLOR; use <= AS_Z; use++) {
            if (list->surfaces.items[number].image && uses[number] & use) {
                buffer_printf(out, "%s\n", comma);
                write_texture(list, number, use == AS_Z, out);
                comma = ",";
            }
        }
    }
    free(uses);
}

static void set_source(const DrawList *list, json_t *stage, uint32_t number, bool as_z) {
    const Surface *s = &list->surfaces.items[number];
    json_t *source;
    if (number == SURFACE_PREVIOUS)
        source = json_pack("{ss}", "source", "@previous");
    else if (s->role == SURFACE_IS_COPY)
        source =
            json_pack("{sss[iiii]}", "source", "@frame", "rect", s->x, s->y, s->width, s->height);
    else if (s->role == SURFACE_IS_SCALED)
        source = json_pack("{sss[ii]}", "source", "@scaled", "size", s->width, s->height);
    else
        source = json_pack("{so}", "source", surface_name(list, number, as_z));
    json_object_update_new(stage, source);
}

static void write_vertex(const Vertex *v, const DrawState *state, Buffer *out) {
    char text[320], place[96] = "";
    if (state_is_textured(state) && state->stq)
        snprintf(place, sizeof place, ",\"s\":%.9g,\"t\":%.9g,\"q\":%.9g", v->s, v->t, v->q);
    else if (state_is_textured(state))
        snprintf(place, sizeof place, ",\"u\":%.12g,\"v\":%.12g", v->s / 16.0, v->t / 16.0);
    int length =
        snprintf(text, sizeof text,
                 "{\"x\":%.12g,\"y\":%.12g,\"z\":%u%s,\"color\":[%d,%d,%d,%d],\"fog\":%u}",
                 v->x / 16.0, v->y / 16.0, v->z, place, channel_of(v->color, 0),
                 channel_of(v->color, 1), channel_of(v->color, 2), channel_of(v->color, 3), v->fog);
    buffer_append(out, text, (size_t)length);
}

static json_t *draw_json(const Draw *draw) {
    json_t *json = json_pack("{ss*sisiss}", "name", draw->name, "id", (int)draw->id, "layer",
                             draw->layer, "prim", prim_names[draw->prim]);
    state_write(&draw->state, json);
    return json;
}

/* Releases the JSON, which has all but the vertices. */
static void finish_draw(json_t *json, const Draw *draw, const Vertex *vertices,
                        const uint32_t *indices, Buffer *out) {
    open_object(out, json, FLOAT_DIGITS);
    buffer_printf(out, ",\"vertices\":[");
    for (uint32_t i = draw->first; i < draw->first + draw->count; i++) {
        buffer_append(out, ",", i > draw->first);
        write_vertex(&vertices[draw->indexed ? indices[i] : i], &draw->state, out);
    }
    buffer_printf(out, "]}");
}

static void write_draw(const DrawList *list, const Pass *pass, const Draw *draw, Buffer *out) {
    const DrawState *state = &draw->state;
    json_t *json = draw_json(draw);
    if (pass->color != SURFACE_COLOR)
        json_object_set_new(json, "target", surface_name(list, pass->color, false));
    if (state->texture.enabled)
        set_source(list, json_object_get(json, "texture"), state->texture.surface, false);
    if (state->z_texture.op != ZTEX_DISABLE)
        set_source(list, json_object_get(json, "z_texture"), state->z_texture.surface, true);
    finish_draw(json, draw, list->vertices.items, list->indices.items, out);
}

/* A target's first pass clears it, and is internal if it also copies the frame's Z. */
static json_t *targets_json(const DrawList *list) {
    json_t *targets = NULL;
    for (size_t i = 1; i < list->passes.count; i++) {
        const Pass *pass = &list->passes.items[i];
        const Surface *surface = &list->surfaces.items[pass->color];
        if (!pass->clear || surface->role != SURFACE_IS_TARGET)
            continue;
        json_t *name = surface_name(list, pass->color, false);
        targets = targets ? targets : json_object();
        json_object_set_new(targets, json_string_value(name),
                            json_pack("{sisisosIsb}", "width", surface->width, "height",
                                      surface->height, "clear", json_color(pass->clear_color, 4),
                                      "clear_depth", (json_int_t)pass->clear_depth, "frame_depth",
                                      pass->internal));
        json_decref(name);
    }
    return targets;
}

static json_t *heading_json(const DrawList *list) {
    return json_pack("{sssisisisf}", "kind", "draw", "version", MAP_FORMAT_VERSION, "width",
                     list->width, "height", list->height, "aspect", list->aspect);
}

static json_t *settings_json(const DrawList *list) {
    const Pass *frame = &list->passes.items[0];
    Projection p = list->projection;
    bool has_previous = drawlist_reads_previous(list);
    json_t *json = heading_json(list);
    json_object_update_new(
        json, json_pack("{ssssso*so*}", "color_format", color_format_names[frame->color_format],
                        "depth_format", depth_format_names[frame->depth_format], "projection",
                        p.az != 0 ? json_pack("{sfsf}", "az", p.az, "cz", p.cz) : NULL, "previous",
                        has_previous ? surface_name(list, SURFACE_PREVIOUS, false) : NULL));
    return json;
}

void draw_export(const DrawList *list, Buffer *out) {
    const Pass *frame = &list->passes.items[0];
    open_object(out, settings_json(list), 0);
    buffer_printf(out, ",\n\"frames\":[");
    open_object(out,
                json_pack("{sosIso*}", "clear", json_color(frame->clear_color, 4), "clear_depth",
                          (json_int_t)depth_decode(frame->depth_format, frame->clear_depth),
                          "targets", targets_json(list)),
                0);
    buffer_printf(out, ",\"draws\":[");
    const char *comma = "";
    for (const Pass *pass = frame; pass < frame + list->passes.count; pass++) {
        for (uint32_t i = 0; !pass->internal && i < pass->draw_count; i++) {
            buffer_printf(out, "%s\n", comma);
            write_draw(list, pass, &list->draws.items[pass->first_draw + i], out);
            comma = ",";
        }
    }
    buffer_printf(out, "]}],\n\"textures\":{");
    write_textures(list, out);
    buffer_printf(out, "}}\n");
}

void draw_export_in_memory(const DrawList *list, const MemoryFrame *frame, Buffer *out) {
    open_object(out, heading_json(list), 0);
    buffer_printf(out, ",\n\"frames\":[{\"draws\":[");
    json_t *transfers = json_array();
    const char *comma = "";
    for (size_t i = 0; i < frame->ops.count; i++) {
        const MemoryOp *op = &frame->ops.items[i];
        if (op->kind != OP_DRAW) {
            out->failed |= json_array_append_new(transfers, memory_transfer_json(frame, op)) != 0;
            continue;
        }
        json_t *json = draw_json(&op->draw.draw);
        memory_write_buffers(&op->draw, json);
        memory_write_snapshots(frame, &op->draw, json);
        if (op->carries)
            json_object_set_new(json, "carries", json_string(carrying_names[op->carries]));
        if (json_array_size(transfers))
            json_object_set(json, "before", transfers);
        buffer_printf(out, "%s\n", comma);
        finish_draw(json, &op->draw.draw, frame->vertices.items, frame->indices.items, out);
        json_array_clear(transfers);
        comma = ",";
    }
    buffer_printf(out, "],\n\"after\":");
    json_append_new(out, transfers, 0);
    buffer_printf(out, ",\"display\":");
    json_append_new(out, memory_display_json(&frame->display), 0);
    buffer_printf(out, "}],\n\"memory\":");
    memory_write_start(list->surfaces.items[SURFACE_MEMORY].image, out);
    buffer_printf(out, "}\n");
    out->failed |= frame->failed;
}
