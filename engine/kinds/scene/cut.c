#include "engine/kinds/scene/cut.h"

/* A vertex before the divide, where every attribute is linear. */
typedef struct {
    Vec clip, color, uv;
} Corner;

enum { MOST_CORNERS = 16 };

typedef struct {
    Corner corners[MOST_CORNERS];
    int count;
} Polygon;

/* Keeps the side where sign * (clip[axis] - limit) is not negative. For x and y, the limit is a
 * multiple of w. */
static Polygon cut(const Polygon *in, int axis, float limit, float sign) {
    Polygon out = {.count = 0};
    for (int i = 0; i < in->count && out.count < MOST_CORNERS - 1; i++) {
        const Corner *ends[2] = {&in->corners[i], &in->corners[(i + 1) % in->count]};
        float inside[2];
        for (int e = 0; e < 2; e++)
            inside[e] = sign * (ends[e]->clip[axis] - limit * (axis == 3 ? 1 : ends[e]->clip[3]));
        if (inside[0] >= 0)
            out.corners[out.count++] = *ends[0];
        if ((inside[0] >= 0) == (inside[1] >= 0))
            continue;
        /* From the same end whichever way the edge runs, so that neighbours leave no crack. */
        int from = sign > 0 ? inside[0] < 0 : inside[0] >= 0;
        const Corner *a = ends[from], *b = ends[!from];
        float t = inside[from] / (inside[from] - inside[!from]);
        Corner *made = &out.corners[out.count++];
        *made = (Corner){a->clip + (b->clip - a->clip) * t, a->color + (b->color - a->color) * t,
                         a->uv + (b->uv - a->uv) * t};
        if (axis == 3)
            made->clip[3] = limit;
    }
    return out;
}

static void add_fan(const Lens *lens, const MeshShading *s, const Polygon *polygon, Yield *out) {
    const uint32_t first = (uint32_t)out->vertices.count;
    for (uint32_t i = 0; polygon->count >= 3 && i < (uint32_t)polygon->count; i++) {
        Corner corner = polygon->corners[i];
        corner.clip[3] = clamp_float(corner.clip[3], lens->near, lens->far);
        out->failed |=
            !ARRAY_PUSH(out->vertices, finished_vertex(s, lens_project(lens, corner.clip),
                                                       corner.clip[3], corner.color, corner.uv));
        for (uint32_t k = 0; i >= 2 && k < 3; k++)
            out->failed |= !ARRAY_PUSH(out->indices, k ? first + i + k - 2 : first);
        out->is_seen = true;
    }
}

/* Seen from the eye, wherever the corners are. Counter-clockwise is negative, as y runs down. */
static double winding(const Polygon *triangle) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        Vec a = triangle->corners[i].clip, b = triangle->corners[(i + 1) % 3].clip;
        sum += ((double)a[0] * b[1] - (double)a[1] * b[0]) * triangle->corners[(i + 2) % 3].clip[3];
    }
    return sum;
}

void cut_triangle(const Lens *lens, const MeshShading *s, const uint32_t *index, uint32_t outside,
                  Yield *out) {
    Polygon polygon = {.count = 3};
    for (int i = 0; i < 3; i++)
        polygon.corners[i].clip = transform_point(&s->to_clip, posed_position(&s->posed, index[i]));
    bool is_back = (winding(&polygon) > 0) != s->mirrored;
    if ((is_back && s->sides == SIDES_FRONT) || s->cutting == CUT_NEVER ||
        (s->cutting == CUT_IF_NEAR && polygon.corners[2].clip[3] >= 1000))
        return;
    for (int i = 0; i < 3; i++) {
        const ModelVertex *vertex = &s->posed.vertices[index[i]];
        const Vec normal =
            posed_normal(&s->posed, index[i]) * (is_back && s->sides == SIDES_EACH ? -1.0F : 1.0F);
        polygon.corners[i].color =
            shaded_color(s, vertex->color, (const float[]){normal[0], normal[1], normal[2]});
        polygon.corners[i].uv = scrolled(s, vertex->uv[0], vertex->uv[1]);
    }
    const float limits[CUT_PLANES] = {lens->near, lens->far, 0, lens->side, 0, lens->side};
    for (int plane = 0; plane < CUT_PLANES; plane++)
        if (outside & 1U << plane)
            polygon =
                cut(&polygon, plane < 2 ? 3 : plane / 2 - 1, limits[plane], plane % 2 ? -1 : 1);
    if (s->cutting == CUT_ALWAYS && outside & Z_SATURATED) {
        Polygon nearest = cut(&polygon, 3, 2 * lens->near, -1);
        add_fan(lens, s, &nearest, out);
        polygon = cut(&polygon, 3, 2 * lens->near, 1);
    }
    add_fan(lens, s, &polygon, out);
}
