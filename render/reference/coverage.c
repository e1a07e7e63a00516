#include "render/reference/coverage.h"

#include "render/list/geometry.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    /* With `perspective`, S and T are scaled to 1/16 texel; without, they hold U and V. */
    Vertex v[3];
    bool perspective, antialiased;
    Rect clip;
    FragmentSink *sink;
    void *context;
} Primitive;

/* A place in a primitive: vertex 1 weighs e1 / total, vertex 2 e2 / total, vertex 0 the rest. */
typedef struct {
    int64_t e1, e2, total;
} Weights;

/* Where Q does not vary, S/Q and T/Q are taken once, at the vertices. */
static void prepare_stq(Primitive *p, const Surface *texture, bool is_sprite) {
    if (is_sprite)
        p->v[0].q = p->v[1].q;
    p->perspective = p->v[0].q != p->v[1].q || p->v[0].q != p->v[2].q;
    for (int i = 0; i < 3; i++) {
        Vertex *v = &p->v[i];
        v->s *= (float)(16 * texture->width);
        v->t *= (float)(16 * texture->height);
        if (!p->perspective) {
            v->s = affine_coordinate(v->s, v->q);
            v->t = affine_coordinate(v->t, v->q);
        }
    }
}

static float mix(Weights w, float bias, float a0, float a1, float a2) {
    float scale = 1 / (float)w.total;
    float w1 = (float)w.e1 * scale, w2 = (float)w.e2 * scale;
    return (a0 + bias) + w1 * (a1 - a0) + w2 * (a2 - a0);
}

static int mix_byte(Weights w, int a0, int a1, int a2) {
    return clamp_int((int)mix(w, COLOR_BIAS, (float)a0, (float)a1, (float)a2), 0, 255);
}

static uint32_t mix_z(Weights w, double z0, double z1, double z2) {
    double scale = fine_reciprocal(w.total);
    return (uint32_t)((z0 + Z_BIAS) + (double)w.e1 * ((z1 - z0) * scale) +
                      (double)w.e2 * ((z2 - z0) * scale));
}

static uint32_t mix_color(Weights w, const Vertex v[3]) {
    int channels[4];
    for (int c = 0; c < 4; c++)
        channels[c] = mix_byte(w, channel_of(v[0].color, c), channel_of(v[1].color, c),
                               channel_of(v[2].color, c));
    return rgba(channels[0], channels[1], channels[2], channels[3]);
}

static Fragment interpolate(const Primitive *p, int x, int y, Weights w) {
    const Vertex *v = p->v;
    Fragment f = {x, y, mix_z(w, v[0].z, v[1].z, v[2].z), mix_color(w, v)};
    f.fog = mix_byte(w, (int)v[0].fog, (int)v[1].fog, (int)v[2].fog);
    f.q = mix(w, 0, v[0].q, v[1].q, v[2].q);
    float bias = p->perspective ? 0 : UV_BIAS;
    float scale = p->perspective ? q_reciprocal(f.q) : 1;
    f.u = (int)floorf(clamp_coordinate(mix(w, bias, v[0].s, v[1].s, v[2].s) * scale));
    f.v = (int)floorf(clamp_coordinate(mix(w, bias, v[0].t, v[1].t, v[2].t) * scale));
    return f;
}

/* U or V at `distance` of `length` along a sprite or a line, exactly. */
static int coordinate_along(float from, float to, int64_t distance, int64_t length) {
    return (int)from + (int)floor_div(((int64_t)to - (int64_t)from) * distance, length);
}

static Fragment fragment_of_vertex(const Vertex *v, int x, int y) {
    return (Fragment){x, y, v->z, v->color, (int)v->fog, (int)v->s, (int)v->t, v->q};
}

static void emit_if_inside(const Primitive *p, const Fragment *f) {
    if (f->x >= p->clip.x0 && f->x < p->clip.x1 && f->y >= p->clip.y0 && f->y < p->clip.y1)
        p->sink(p->context, f);
}

static int pixel_round(int sixteenths) {
    return (sixteenths + 8) >> 4;
}

static void scan_point(const Primitive *p) {
    Fragment f = fragment_of_vertex(&p->v[0], pixel_round(p->v[0].x), pixel_round(p->v[0].y));
    emit_if_inside(p, &f);
}

/* Whether a line's end has left the diamond round the pixel that it rounds to. */
static bool has_left_pixel(int major, int minor, int direction) {
    int along = (major - 16 * pixel_round(major)) * direction;
    int across = minor - 16 * pixel_round(minor);
    return along > 0 && (along + abs(across) > 8 || (along + abs(across) == 8 && across >= 0));
}

/* For a pixel that lies `away` from a line or an edge, where a whole pixel is `pixel`. */
static int uncovered_at(int64_t away, int64_t pixel) {
    return min_int((int)(128 * away / pixel) + 1, 128);
}

static void scan_line(const Primitive *p) {
    const Vertex *a = &p->v[0], *b = &p->v[1];
    bool by_x = abs(b->x - a->x) >= abs(b->y - a->y);
    int major0 = by_x ? a->x : a->y, minor0 = by_x ? a->y : a->x;
    int major1 = by_x ? b->x : b->y, minor1 = by_x ? b->y : b->x;
    int direction = major1 < major0 ? -1 : 1;
    int length = abs(major1 - major0);
    int first = pixel_round(major0) + (has_left_pixel(major0, minor0, direction) ? direction : 0);
    int last = pixel_round(major1) - (has_left_pixel(major1, minor1, direction) ? 0 : direction);
    if (length == 0)
        return;

    int low = max_int(direction > 0 ? first : last, by_x ? p->clip.x0 : p->clip.y0);
    int high = min_int(direction > 0 ? last : first, (by_x ? p->clip.x1 : p->clip.y1) - 1);
    for (int major = low; major <= high; major++) {
        int distance = (16 * major - major0) * direction;
        /* The line's own minor coordinate, times 16 * length. */
        int64_t exact = (int64_t)minor0 * length + (int64_t)distance * (minor1 - minor0),
                pixel = 16 * (int64_t)length;
        int minor = (int)floor_div(exact + (p->antialiased ? 0 : pixel / 2), pixel);
        /* An end pixel may lie beyond its vertex. Only the colour goes on changing there. */
        const uint32_t color = mix_color((Weights){distance, 0, length}, p->v);
        distance = clamp_int(distance, 0, length);
        for (int end = minor + 1 + p->antialiased; minor < end; minor++) {
            Fragment f = interpolate(p, by_x ? major : minor, by_x ? minor : major,
                                     (Weights){distance, 0, length});
            if (!p->perspective) {
                f.u = coordinate_along(a->s, b->s, distance, length);
                f.v = coordinate_along(a->t, b->t, distance, length);
            }
            f.color = color;
            f.uncovered = p->antialiased ? uncovered_at(llabs(minor * pixel - exact), pixel) : 0;
            emit_if_inside(p, &f);
        }
    }
}

static void scan_sprite(const Primitive *p) {
    const Vertex *a = &p->v[0], *b = &p->v[1];
    Rect box = rect_intersect(pixel_box(a, b, b), p->clip);
    for (int y = box.y0; y < box.y1; y++) {
        for (int x = box.x0; x < box.x1; x++) {
            Fragment f = fragment_of_vertex(b, x, y);
            f.u = coordinate_along(a->s, b->s, abs(16 * x - a->x), abs(b->x - a->x));
            f.v = coordinate_along(a->t, b->t, abs(16 * y - a->y), abs(b->y - a->y));
            p->sink(p->context, &f);
        }
    }
}

static bool is_inside(const Vertex *a, const Vertex *b, int64_t side) {
    return side > 0 || (side == 0 && is_top_left(a, b));
}

/* 0 inside, and -1 if it is not drawn. An edge's pixels are those within one of it, across its
 * longer axis, and inside the other two edges. */
static int uncovered_in_triangle(const Primitive *p, const int64_t sides[3]) {
    int uncovered = 0;
    for (int i = 0; i < 3; i++) {
        const Vertex *a = &p->v[(i + 1) % 3], *b = &p->v[(i + 2) % 3];
        if (is_inside(a, b, sides[i]))
            continue;
        int64_t pixel = 16 * (int64_t)max_int(abs(b->x - a->x), abs(b->y - a->y));
        if (!p->antialiased || uncovered || !is_inside(a, b, sides[i] + pixel))
            return -1;
        uncovered = uncovered_at(-sides[i], pixel);
    }
    return uncovered;
}

static int64_t clamp_weight(int64_t weight, int64_t most) {
    return weight < 0 ? 0 : weight > most ? most : weight;
}

static void scan_triangle(Primitive *p) {
    Vertex *v = p->v;
    int64_t area = edge_function(&v[0], &v[1], v[2].x, v[2].y);
    if (area == 0)
        return;
    if (area < 0) {
        Vertex second = v[1];
        v[1] = v[2];
        v[2] = second;
        area = -area;
    }
    Rect box = pixel_box(&v[0], &v[1], &v[2]);
    int margin = p->antialiased;
    box = rect_intersect((Rect){box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin},
                         p->clip);
    for (int y = box.y0; y < box.y1; y++) {
        for (int x = box.x0; x < box.x1; x++) {
            const int64_t sides[3] = {edge_function(&v[1], &v[2], 16 * x, 16 * y),
                                      edge_function(&v[2], &v[0], 16 * x, 16 * y),
                                      edge_function(&v[0], &v[1], 16 * x, 16 * y)};
            int uncovered = uncovered_in_triangle(p, sides);
            if (uncovered < 0)
                continue;
            int64_t e1 = clamp_weight(sides[1], area);
            Fragment f =
                interpolate(p, x, y, (Weights){e1, clamp_weight(sides[2], area - e1), area});
            f.uncovered = uncovered;
            p->sink(p->context, &f);
        }
    }
}

void coverage_scan(const DrawList *list, const Draw *draw, const uint32_t corners[3], Rect clip,
                   FragmentSink *sink, void *context) {
    const DrawState *state = &draw->state;
    Primitive p = {.antialiased = state->antialias != ANTIALIAS_OFF,
                   .clip = clip,
                   .sink = sink,
                   .context = context};
    for (int i = 0; i < 3; i++) {
        p.v[i] = list->vertices.items[corners[i]];
        if (!state->gouraud)
            p.v[i].color = list->vertices.items[corners[2]].color;
        if (!state_is_textured(state))
            p.v[i].s = p.v[i].t = 0;
    }
    if (state->stq && state_is_textured(state))
        prepare_stq(&p, &list->surfaces.items[state_sized_surface(state)],
                    draw->prim == PRIM_SPRITE);

    if (draw->prim == PRIM_POINTS)
        scan_point(&p);
    else if (draw->prim == PRIM_SPRITE)
        scan_sprite(&p);
    else if (prim_corner_count(draw->prim) == 2)
        scan_line(&p);
    else
        scan_triangle(&p);
}
