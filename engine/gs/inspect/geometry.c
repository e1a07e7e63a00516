#include "engine/gs/inspect/geometry.h"

#include "engine/input/encoding.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    float place[3], uv[2], color[4]; /* V runs down, and a colour of 1 is 255 or an alpha of 128 */
} Corner;

typedef ARRAY(Corner) Corners;

static Corner corner_of(const MemoryDraw *op, Vertex v) {
    Corner c = {{(float)v.x / 16, (float)-v.y / 16, (float)(1024.0 * v.z / layout_mask(&op->z))}};
    for (int axis = 0; op->draw.state.texture.enabled && axis < 2; axis++)
        c.uv[axis] =
            op->draw.state.stq
                ? (axis ? v.t : v.s) * q_reciprocal(v.q)
                : (axis ? v.t / (float)op->texels.height : v.s / (float)op->texels.width) / 16;
    for (int i = 0; i < 4; i++)
        c.color[i] = fminf(1, (float)channel_of(v.color, i) / (i < 3 ? 255.0F : 128.0F));
    return c;
}

/* A sprite becomes two triangles. Returns how many corners a primitive has, or 0 if memory ran out.
 */
static int find_corners(const MemoryFrame *frame, const MemoryDraw *op, Corners *out) {
    static const int sprite[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    const Draw *draw = &op->draw;
    const bool is_sprite = draw->prim == PRIM_SPRITE;
    const uint32_t count = (uint32_t)prim_corner_count(draw->prim);
    for (uint32_t first = 0; first < draw->count; first += count) {
        const Vertex *last = memory_vertex(frame, draw, first + count - 1);
        for (uint32_t i = 0; i < (is_sprite ? 6 : count); i++) {
            Vertex v = is_sprite ? *last : *memory_vertex(frame, draw, first + i);
            if (is_sprite) {
                const Vertex *across = memory_vertex(frame, draw, first + (uint32_t)sprite[i][0]),
                             *down = memory_vertex(frame, draw, first + (uint32_t)sprite[i][1]);
                v.x = across->x, v.s = across->s, v.y = down->y, v.t = down->t;
            }
            v.color = draw->state.gouraud ? v.color : last->color;
            if (!ARRAY_PUSH(*out, corner_of(op, v)))
                return 0;
        }
    }
    return is_sprite ? 3 : (int)count;
}

void geometry_write_obj(const MemoryFrame *frame, const MemoryDraw *op, Buffer *out) {
    Corners all = {0};
    const int count = find_corners(frame, op, &all);
    out->failed |= !count;
    buffer_printf(out, "o %s\n", op->draw.name);
    for (size_t i = 0; i < all.count; i++) {
        const Corner *c = &all.items[i];
        buffer_printf(out, "v %.9g %.9g %.9g %.4g %.4g %.4g\nvt %.9g %.9g\n", c->place[0],
                      c->place[1], c->place[2], c->color[0], c->color[1], c->color[2], c->uv[0],
                      1 - c->uv[1]);
    }
    for (size_t i = 1; i <= all.count; i += (size_t)count) {
        if (count == 3)
            buffer_printf(out, "f %zu/%zu %zu/%zu %zu/%zu\n", i, i, i + 1, i + 1, i + 2, i + 2);
        else
            buffer_printf(out, count == 2 ? "l %zu %zu\n" : "p %zu\n", i, i + 1);
    }
    free(all.items);
}

static json_t *extreme_json(const Corners *all, float (*pick)(float, float)) {
    json_t *json = json_array();
    for (int axis = 0; all->count && axis < 3; axis++) {
        float value = all->items[0].place[axis];
        for (size_t i = 1; i < all->count; i++)
            value = pick(value, all->items[i].place[axis]);
        json_array_append_new(json, json_real(value));
    }
    return json;
}

static json_t *accessor_json(const Corners *all, size_t offset, const char *type) {
    enum { FLOAT = 5126 };
    return json_pack("{sisIsisIss}", "bufferView", 0, "byteOffset", (json_int_t)offset,
                     "componentType", FLOAT, "count", (json_int_t)all->count, "type", type);
}

void geometry_write_gltf(const MemoryFrame *frame, const MemoryDraw *op, Buffer *out) {
    static const int modes[] = {0, 0, 1, 4};
    Corners all = {0};
    const int count = find_corners(frame, op, &all);
    const json_int_t size = (json_int_t)all.count * (json_int_t)sizeof(Corner);
    Buffer uri = {0};
    buffer_printf(&uri, "data:application/octet-stream;base64,");
    base64_encode(&uri, (Bytes){(const uint8_t *)all.items, (size_t)size});
    json_t *places = accessor_json(&all, offsetof(Corner, place), "VEC3");
    json_object_update_new(places, json_pack("{soso}", "min", extreme_json(&all, fminf), "max",
                                             extreme_json(&all, fmaxf)));
    json_append_new(
        out,
        json_pack("{s{ssss} si s[{s[i]}] s[{sssi}] s[{s[{s{sisisi}sisi}]}] s[{sb}] s[ooo] "
                  "s[{sisIsi}] s[{sIss}]}",
                  "asset", "version", "2.0", "generator", "refshot", "scene", 0, "scenes", "nodes",
                  0, "nodes", "name", op->draw.name, "mesh", 0, "meshes", "primitives",
                  "attributes", "POSITION", 0, "TEXCOORD_0", 1, "COLOR_0", 2, "mode", modes[count],
                  "material", 0, "materials", "doubleSided", true, "accessors", places,
                  accessor_json(&all, offsetof(Corner, uv), "VEC2"),
                  accessor_json(&all, offsetof(Corner, color), "VEC4"), "bufferViews", "buffer", 0,
                  "byteLength", size, "byteStride", (int)sizeof(Corner), "buffers", "byteLength",
                  size, "uri", count && !uri.failed ? (const char *)uri.data : NULL),
        0);
    buffer_free(&uri);
    free(all.items);
}
