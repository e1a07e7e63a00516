/* A draw's vertices and indices. */
#include "engine/kinds/draw/draw_map.h"
#include "engine/kinds/draw/state_json.h"

#include <math.h>

static int32_t get_sixteenths(const Field *vertex, const char *key) {
    const double limit = COORDINATE_LIMIT / 16.0;
    return (int32_t)floor(16 * get_number(vertex, key, -limit, limit, 0) + 0.5);
}

static float get_tame(const Field *vertex, const char *key, float otherwise) {
    return tame((float)get_number(vertex, key, -0x1p31, 0x1p31, otherwise));
}

static Vertex read_vertex(const Field *field, bool stq) {
    if (field_is_object(field, "x y", "z color fog u v s t q") && stq &&
        (field_has(field, "u") || field_has(field, "v")))
        field_fail(field, NULL, "a draw's vertices give either u and v, or s, t and q, not both");
    Vertex v = {.q = get_tame(field, "q", 1)};
    v.x = get_sixteenths(field, "x");
    v.y = get_sixteenths(field, "y");
    v.z = (uint32_t)get_whole(field, "z", 0, UINT32_MAX, 0);
    v.color = get_color(field, "color", 0x80808080);
    v.s = stq ? get_tame(field, "s", 0) : (float)get_sixteenths(field, "u");
    v.t = stq ? get_tame(field, "t", 0) : (float)get_sixteenths(field, "v");
    v.fog = (uint32_t)get_int(field, "fog", 0, 255, 255);
    return v;
}

static void read_indices(DrawMap *map, StoredDraw *stored, const Field *indices) {
    stored->draw.indexed = true;
    stored->draw.first = (uint32_t)map->indices.count;
    stored->draw.count = (uint32_t)field_length(indices, 0, SIZE_MAX);
    if (stored->draw.count && !stored->vertex_count)
        field_fail(indices, NULL, "the draw has no vertices to index");
    field_allocated(indices, ARRAY_RESERVE(map->indices, stored->draw.count + 1));
    for (size_t i = 0; i < stored->draw.count && field_ok(indices); i++) {
        const Field index = field_item(indices, i);
        map->indices.items[map->indices.count++] =
            (uint32_t)get_whole(&index, NULL, 0, stored->vertex_count - 1, 0);
    }
}

static void check_count(const Draw *draw, const Field *list) {
    const uint32_t corners = (uint32_t)prim_corner_count(draw->prim);
    if (draw->count % corners != 0 && (draw->count < corners || !prim_shares_vertices(draw->prim)))
        field_fail(list, NULL, "%u %s do not make whole primitives: %s takes %s %u", draw->count,
                   list->key, prim_names[draw->prim],
                   prim_shares_vertices(draw->prim) ? "at least" : "a multiple of", corners);
}

void draw_map_read_vertices(DrawMap *map, StoredDraw *stored, const Field *field) {
    const Field vertices = field_at(field, "vertices"), indices = field_at(field, "indices");
    Draw *draw = &stored->draw;
    const size_t count = field_length(&vertices, 0, SIZE_MAX);
    draw->first = stored->first_vertex = (uint32_t)map->vertices.count;
    draw->count = stored->vertex_count = (uint32_t)count;
    if (indices.json)
        read_indices(map, stored, &indices);
    check_count(draw, indices.json ? &indices : &vertices);
    for (size_t i = 0; i < count && !draw->state.stq; i++) {
        Field vertex = field_item(&vertices, i);
        draw->state.stq =
            field_has(&vertex, "s") || field_has(&vertex, "t") || field_has(&vertex, "q");
    }
    field_allocated(field, ARRAY_RESERVE(map->vertices, count + 1));
    for (size_t i = 0; i < count && field_ok(field); i++) {
        Field vertex = field_item(&vertices, i);
        map->vertices.items[map->vertices.count++] = read_vertex(&vertex, draw->state.stq);
    }
}
