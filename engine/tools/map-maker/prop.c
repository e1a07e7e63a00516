#include "engine/tools/map-maker/prop.h"

#include <stdio.h>
#include <stdlib.h>

void require(bool ok, const char *message) {
    if (ok)
        return;
    fprintf(stderr, "map-maker: %s\n", message);
    _Exit(1);
}

Prop *prop_create(float grain) {
    Prop *prop = malloc(sizeof *prop);
    require(prop, "out of memory");
    *prop = (Prop){.origin = IDENTITY, .pen = IDENTITY, .grain = grain};
    return prop;
}

void prop_free(Prop *prop) {
    for (size_t i = 0; i < prop->mesh_count; i++) {
        free(prop->meshes[i].vertices.items);
        free(prop->meshes[i].indices.items);
    }
    free(prop->blockers.items);
    free(prop);
}

void prop_dip(Prop *prop, const Paint *paint, Vec tint) {
    size_t i = 0;
    while (i < prop->mesh_count && prop->meshes[i].paint != paint)
        i++;
    require(i < PROP_MOST_MESHES, "a prop has too many paints");
    prop->mesh_count += i == prop->mesh_count;
    prop->mesh = &prop->meshes[i];
    prop->mesh->paint = paint;
    prop->tint = tint;
}

void prop_origin(Prop *prop, Vec position, float degrees) {
    prop->pen = prop->origin = placement(position, (Vec){0, degrees}, WHITE);
}

void prop_pen(Prop *prop, Vec position, Vec degrees, Vec scale) {
    Matrix local = placement(position, degrees, scale);
    prop->pen = multiply(&prop->origin, &local);
}

void prop_pen_at(Prop *prop, Vec position) {
    prop_pen(prop, position, (Vec){0}, WHITE);
}

PropVertex *prop_vertex(Prop *prop, Vec position, float u, float v) {
    PropVertex vertex = {transform_point(&prop->pen, position), {0, 1}, prop->tint, u, v};
    require(ARRAY_PUSH(prop->mesh->vertices, vertex), "out of memory");
    return &prop->mesh->vertices.items[prop->mesh->vertices.count - 1];
}

static bool coincide(const PropVertex *a, const PropVertex *b) {
    return length_of(a->position - b->position) < 0.02F;
}

/* The direction of a line of `count` + 1 vertices at its nth. The line may be a closed ring. */
static Vec direction_at(const PropVertex *line, ptrdiff_t stride, int count, int n) {
    bool is_ring = coincide(line, &line[count * stride]);
    int before = n > 0 ? n - 1 : is_ring ? count - 1 : 0;
    int after = n < count ? n + 1 : is_ring ? 1 : count;
    return line[after * stride].position - line[before * stride].position;
}

static void add_triangle(PropMesh *mesh, int a, int b, int c) {
    const PropVertex *all = mesh->vertices.items;
    if (coincide(&all[a], &all[b]) || coincide(&all[b], &all[c]) || coincide(&all[c], &all[a]))
        return;
    const int corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        require(ARRAY_PUSH(mesh->indices, corners[i]), "out of memory");
}

PropVertex *prop_stitch(Prop *prop, int columns, int rows) {
    int stride = columns + 1, first = (int)prop->mesh->vertices.count - stride * (rows + 1);
    PropVertex *sheet = prop->mesh->vertices.items + first;
    for (int i = 0; i < stride * (rows + 1); i++) {
        int column = i % stride, row = i / stride, at = first + i;
        /* A row that has shrunk to a point takes its direction from the next. */
        const PropVertex *line = &sheet[i - column];
        if (coincide(line, line + 1))
            line += row ? -stride : stride;
        sheet[i].normal = normalized(cross(direction_at(line, 1, columns, column),
                                           direction_at(sheet + column, stride, rows, row)));
        if (column < columns && row < rows) {
            add_triangle(prop->mesh, at, at + 1, at + stride + 1);
            add_triangle(prop->mesh, at, at + stride + 1, at + stride);
        }
    }
    return sheet;
}

void prop_block(Prop *prop, Vec low, Vec high) {
    Box box = EMPTY_BOX;
    for (int i = 0; i < 8; i++)
        box_add(&box, transform_point(&prop->pen, box_corner(&(Box){low, high}, i)));
    require(ARRAY_PUSH(prop->blockers, box), "out of memory");
}

static float whole_repeats(float a, float b, float c) {
    const float period = 4; /* so that most neighbours still share their vertices */
    return period * floorf((fminf(a, fminf(b, c)) + fmaxf(a, fmaxf(b, c))) / (2 * period) + 0.5F);
}

void prop_rewind_paint(Prop *prop) {
    for (PropMesh *mesh = prop->meshes; mesh < prop->meshes + prop->mesh_count; mesh++) {
        PropMesh old = *mesh;
        int *latest = calloc(old.vertices.count, sizeof *latest); /* one more than its last copy */
        require(latest != NULL, "out of memory");
        *mesh = (PropMesh){old.paint,
                           .indices = {old.indices.items, old.indices.count, old.indices.capacity}};
        for (int *corners = old.indices.items; corners < ARRAY_END(old.indices); corners += 3) {
            const PropVertex *a = &old.vertices.items[corners[0]],
                             *b = &old.vertices.items[corners[1]],
                             *c = &old.vertices.items[corners[2]];
            const float u = whole_repeats(a->u, b->u, c->u), v = whole_repeats(a->v, b->v, c->v);
            for (int i = 0; i < 3; i++) {
                PropVertex vertex = old.vertices.items[corners[i]];
                int *copy = &latest[corners[i]];
                vertex.u -= u;
                vertex.v -= v;
                if (!*copy || mesh->vertices.items[*copy - 1].u != vertex.u ||
                    mesh->vertices.items[*copy - 1].v != vertex.v) {
                    require(ARRAY_PUSH(mesh->vertices, vertex), "out of memory");
                    *copy = (int)mesh->vertices.count;
                }
                corners[i] = *copy - 1;
            }
        }
        free(latest);
        free(old.vertices.items);
    }
}
