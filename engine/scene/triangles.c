#include "engine/scene/triangles.h"

/* The bounds that a vertex can be beyond. The first six are the planes at which triangles are cut;
 * then the frame's own sides. */
enum {
    CUT_PLANES = 6,
    BEYOND_CUT = (1 << CUT_PLANES) - 1,
    BEYOND_FRAME = 15 << CUT_PLANES,
    /* Z saturates nearer than twice the near plane, so it is no longer linear on the screen. */
    Z_SATURATED = 1 << 10,
};

/* Limits of x and y, to be multiplied by w, and of w itself. */
typedef struct {
    Vec low, high, frame_low, frame_high;
} Bounds;

static Bounds bounds_of(const Lens *lens) {
    float left = (float)lens->origin[0] / 16, top = (float)lens->origin[1] / 16;
    return (Bounds){{0, 0, 0, lens->near},
                    {lens->side, lens->side, 0, lens->far},
                    {left - 1, top - 1, 0, 2 * lens->near},
                    {left + (float)lens->width + 1, top + (float)lens->height + 1}};
}

static inline uint32_t bounds_beyond(const Bounds *bounds, Vec clip) {
    Vec w = {clip[3], clip[3], 0, 1};
    IntVec bits = ((clip <= bounds->low * w) & (IntVec){4, 16, 0, 1}) |
                  ((clip >= bounds->high * w) & (IntVec){8, 32, 0, 2}) |
                  ((clip < bounds->frame_low * w) & (IntVec){64, 128, 0, Z_SATURATED}) |
                  ((clip > bounds->frame_high * w) & (IntVec){256, 512, 0, 0});
    return (uint32_t)(bits[0] | bits[1] | bits[3]);
}

bool box_is_out_of_sight(const Lens *lens, const Matrix *to_clip, const Box *box) {
    Bounds bounds = bounds_of(lens);
    uint32_t beyond = BEYOND_CUT | BEYOND_FRAME;
    for (int i = 0; i < 8 && beyond; i++)
        beyond &= bounds_beyond(&bounds, transform_point(to_clip, box_corner(box, i)));
    return beyond != 0;
}

/* A vertex before the divide, where every attribute is linear. */
typedef struct {
    Vec clip, color, uv;
} Corner;

static inline Vec shaded_color(const Surfacing *s, uint32_t vertex, bool turned) {
    IntVec word = (IntVec){0} + (int32_t)s->posed->vertices[vertex].color;
    Vec color = __builtin_convertvector(word & (IntVec){0xff, 0xff00, 0xff0000, 0}, Vec) *
                (Vec){1, 0x1p-8F, 0x1p-16F, 0};
    if (s->lighting) {
        Vec normal = posed_normal(s->posed, vertex);
        color *= vec_clamp(lighting_on(s->lighting, turned ? -normal : normal), 0, s->brightest);
    }
    color[3] = (float)(int)((float)(s->posed->vertices[vertex].color >> 24) * s->opacity);
    return color;
}

static inline Vec uv_of(const Surfacing *s, uint32_t vertex) {
    const float *uv = s->posed->vertices[vertex].uv;
    return (Vec){uv[0] + s->scroll[0], uv[1] + s->scroll[1], 1, 0};
}

/* Adds a vertex to the list, which has room, and returns its number. */
static inline uint32_t list_vertex(DrawList *list, const Surfacing *s, const Projected *at,
                                   Vec color, Vec uv) {
    IntVec bytes = __builtin_convertvector(vec_clamp(color, 0, 255), IntVec);
    Vec stq = vec_clamp(uv * at->q, -0x1p30F, 0x1p30F);
    stq = (Vec)((IntVec)stq & ((stq >= 0x1p-30F) | (stq <= -0x1p-30F))); /* tame */
    list->vertices.items[list->vertices.count] =
        (Vertex){at->x,  at->y,  at->z,  rgba(bytes[0], bytes[1], bytes[2], bytes[3]),
                 stq[0], stq[1], stq[2], s->fog.on ? fog_factor_at(&s->fog, at->w) : 255};
    return (uint32_t)list->vertices.count++;
}

static inline Projected project(const Lens *lens, Vec clip, uint32_t outside) {
    Vertex v = lens_project(lens, clip);
    return (Projected){v.x, v.y, v.z, v.q, clip[3], outside};
}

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

static void list_fan(Frame *frame, const Surfacing *s, const Polygon *polygon) {
    DrawList *list = frame->list;
    uint32_t first = (uint32_t)list->vertices.count;
    for (int i = 0; polygon->count >= 3 && i < polygon->count; i++) {
        Corner corner = polygon->corners[i];
        corner.clip[3] = clamp_float(corner.clip[3], frame->lens.near, frame->lens.far);
        Projected at = project(&frame->lens, corner.clip, 0);
        uint32_t number = list_vertex(list, s, &at, corner.color, corner.uv);
        for (int k = 0; i >= 2 && k < 3; k++)
            list->indices.items[list->indices.count++] = k ? number + (uint32_t)k - 2 : first;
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

static void cut_triangle(Frame *frame, const Surfacing *s, const uint32_t *index,
                         uint32_t outside) {
    const Lens *lens = &frame->lens;
    Polygon polygon = {.count = 3};
    for (int i = 0; i < 3; i++)
        polygon.corners[i].clip = transform_point(&s->to_clip, posed_position(s->posed, index[i]));
    bool is_back = (winding(&polygon) > 0) != s->mirrored;
    if ((is_back && s->sides == SIDES_FRONT) || s->cutting == CUT_NEVER ||
        (s->cutting == CUT_IF_NEAR && polygon.corners[2].clip[3] >= 1000))
        return;
    for (int i = 0; i < 3; i++) {
        polygon.corners[i].color = shaded_color(s, index[i], is_back && s->sides == SIDES_EACH);
        polygon.corners[i].uv = uv_of(s, index[i]);
    }
    const float limits[CUT_PLANES] = {lens->near, lens->far, 0, lens->side, 0, lens->side};
    for (int plane = 0; plane < CUT_PLANES; plane++)
        if (outside & 1U << plane)
            polygon =
                cut(&polygon, plane < 2 ? 3 : plane / 2 - 1, limits[plane], plane % 2 ? -1 : 1);
    if (s->cutting == CUT_ALWAYS && outside & Z_SATURATED) {
        Polygon nearest = cut(&polygon, 3, 2 * lens->near, -1);
        list_fan(frame, s, &nearest);
        polygon = cut(&polygon, 3, 2 * lens->near, 1);
    }
    list_fan(frame, s, &polygon);
}

/* A vertex is lit and listed when a triangle first needs it, so hidden ones cost little. */
static inline void whole_triangle(Frame *frame, const Surfacing *s, const uint32_t *index) {
    DrawList *list = frame->list;
    Projected *all = frame->projected.items;
    const Projected *a = &all[index[0]], *b = &all[index[1]], *c = &all[index[2]];
    int64_t area = (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
    bool is_back = (area > 0) != s->mirrored;
    if ((area == 0) | (is_back & (s->sides == SIDES_FRONT)))
        return;
    bool turned = is_back & (s->sides == SIDES_EACH);
    for (int i = 0; i < 3; i++) {
        Projected *at = &all[index[i]];
        if (!at->listed[turned])
            at->listed[turned] =
                1 + list_vertex(list, s, at, shaded_color(s, index[i], turned), uv_of(s, index[i]));
        list->indices.items[list->indices.count++] = at->listed[turned] - 1;
    }
}

static void project_vertices(Frame *frame, const Surfacing *s) {
    const Lens lens = frame->lens;
    const Bounds bounds = bounds_of(&lens);
    const Matrix to_clip = s->to_clip;
    const PosedMesh posed = *s->posed;
    Projected *out = frame->projected.items;
    for (uint32_t v = 0, count = posed.mesh->vertices.count; v < count; v++) {
        Vec clip = transform_point(&to_clip, posed_position(&posed, v));
        uint32_t outside = bounds_beyond(&bounds, clip);
        out[v] =
            outside & BEYOND_CUT ? (Projected){.outside = outside} : project(&lens, clip, outside);
    }
}

bool frame_add_triangles(Frame *frame, const Surfacing *s, Draw *draw) {
    DrawList *list = frame->list;
    const ModelMesh *mesh = s->posed->mesh;
    if (!frame_allocated(frame, ARRAY_RESERVE(frame->projected, mesh->vertices.count)))
        return false;
    project_vertices(frame, s);
    const Projected *all = frame->projected.items;
    const uint32_t needs_cut = BEYOND_CUT | (s->cutting == CUT_ALWAYS ? Z_SATURATED : 0);
    draw->indexed = true;
    draw->first = (uint32_t)list->indices.count;
    for (const uint32_t *index = s->posed->indices, *end = index + mesh->indices.count; index < end;
         index += 3) {
        uint32_t a = all[index[0]].outside, b = all[index[1]].outside, c = all[index[2]].outside;
        if (a & b & c & (BEYOND_CUT | BEYOND_FRAME))
            continue;
        if (!frame_allocated(frame, ARRAY_RESERVE(list->vertices, 2 * (size_t)MOST_CORNERS) &&
                                        ARRAY_RESERVE(list->indices, 6 * (size_t)MOST_CORNERS)))
            return false;
        if ((a | b | c) & needs_cut)
            cut_triangle(frame, s, index, a | b | c);
        else
            whole_triangle(frame, s, index);
    }
    draw->count = (uint32_t)list->indices.count - draw->first;
    return draw->count > 0;
}
