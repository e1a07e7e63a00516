/* Each stage runs over the whole piece with no branch on what it finds, since which triangles face
 * away or share a vertex is too irregular to predict. Only vertices that are needed are lit. */
#include "engine/scene/piece.h"

#include "engine/scene/cut.h"

/* Four points: a vector for each coordinate. */
typedef struct {
    Vec x, y, z, w;
} Points;

static inline Points transposed(Vec a, Vec b, Vec c, Vec d) {
    const Vec low = __builtin_shufflevector(a, b, 0, 4, 1, 5),
              next_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const Vec high = __builtin_shufflevector(a, b, 2, 6, 3, 7),
              next_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    return (Points){__builtin_shufflevector(low, next_low, 0, 1, 4, 5),
                    __builtin_shufflevector(low, next_low, 2, 3, 6, 7),
                    __builtin_shufflevector(high, next_high, 0, 1, 4, 5),
                    __builtin_shufflevector(high, next_high, 2, 3, 6, 7)};
}

/* A matrix and the lens's bounds, with each number in every lane. */
typedef struct {
    Points columns[4];
    Vec near, far, side, left, top, right, bottom;
} Projector;

static inline Vec in_every_lane(float value) {
    return (Vec){value, value, value, value};
}

static Projector projector_of(const Lens *lens, const Matrix *to_clip) {
    const float left = (float)lens->origin[0] / 16, top = (float)lens->origin[1] / 16;
    const Vec *c = to_clip->columns;
    return (Projector){{transposed(c[0], c[0], c[0], c[0]), transposed(c[1], c[1], c[1], c[1]),
                        transposed(c[2], c[2], c[2], c[2]), transposed(c[3], c[3], c[3], c[3])},
                       in_every_lane(lens->near),
                       in_every_lane(lens->far),
                       in_every_lane(lens->side),
                       in_every_lane(left - 1),
                       in_every_lane(top - 1),
                       in_every_lane(left + (float)lens->width + 1),
                       in_every_lane(top + (float)lens->height + 1)};
}

/* As transform_point does. */
static inline Points to_clip_space(const Projector *p, Points at) {
    const Points *c = p->columns;
    return (Points){c[0].x * at.x + c[1].x * at.y + c[2].x * at.z + c[3].x,
                    c[0].y * at.x + c[1].y * at.y + c[2].y * at.z + c[3].y,
                    c[0].z * at.x + c[1].z * at.y + c[2].z * at.z + c[3].z,
                    c[0].w * at.x + c[1].w * at.y + c[2].w * at.z + c[3].w};
}

static inline IntVec bounds_beyond(const Projector *p, Points at) {
    const Vec side = p->side * at.w;
    return ((at.w <= p->near) & 1) | ((at.w >= p->far) & 2) | ((at.x <= 0) & 4) |
           ((at.x >= side) & 8) | ((at.y <= 0) & 16) | ((at.y >= side) & 32) |
           ((at.x < p->left * at.w) & 64) | ((at.y < p->top * at.w) & 128) |
           ((at.x > p->right * at.w) & 256) | ((at.y > p->bottom * at.w) & 512) |
           ((at.w < p->near + p->near) & Z_SATURATED);
}

bool box_is_out_of_sight(const Lens *lens, const Matrix *to_clip, const Box *box) {
    const Projector p = projector_of(lens, to_clip);
    IntVec beyond = (IntVec){0} + (BEYOND_CUT | BEYOND_FRAME);
    for (int i = 0; i < 8; i += 4)
        beyond &= bounds_beyond(
            &p, to_clip_space(&p, transposed(box_corner(box, i), box_corner(box, i + 1),
                                             box_corner(box, i + 2), box_corner(box, i + 3))));
    return (beyond[0] & beyond[1] & beyond[2] & beyond[3]) != 0;
}

enum { MOST_VERTICES = 3 * PIECE_TRIANGLES, IS_TURNED = 1, IS_CUT = 2, FLAG_BITS = 2 };

/* Only `outside` means anything if that is beyond a cutting plane. */
typedef struct {
    int32_t x, y;
    uint32_t
        pixel; /* the first sample point at or after it: a column, and a row in the high half */
    uint32_t outside; /* the bounds that it is beyond */
} Place;

typedef struct {
    const Surfacing *s;
    const uint32_t *indices;
    size_t triangles, vertices, kept_count;
    uint32_t sources[MOST_VERTICES + 3]; /* by the piece's vertex, the mesh's */
    uint16_t corners[MOST_VERTICES];     /* the piece's vertices */
    Place places[MOST_VERTICES + 3];
    uint32_t z[MOST_VERTICES + 3];
    float q[MOST_VERTICES + 3], w[MOST_VERTICES + 3];
    uint16_t kept[PIECE_TRIANGLES + 1]; /* a triangle's number, above its flags */
    uint16_t listed[2 * MOST_VERTICES]; /* by vertex, and whether turned: one more than its number
                                           in the yield */
} Piece;

/* Neighbouring triangles mostly use a short run of vertices. If not, each corner is its own. */
static void choose_vertices(Piece *piece) {
    const uint32_t *indices = piece->indices;
    const size_t count = 3 * piece->triangles;
    int32_t low = INT32_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = (int32_t)indices[i] < low ? (int32_t)indices[i] : low;
        high = (int32_t)indices[i] > high ? (int32_t)indices[i] : high;
    }
    const bool is_short = (size_t)(high - low) < count;
    piece->vertices = is_short ? (size_t)(high - low) + 1 : count;
    for (size_t i = 0; i < count; i++) {
        piece->corners[i] = (uint16_t)(is_short ? indices[i] - (uint32_t)low : i);
        piece->sources[i] = is_short ? (uint32_t)low + (uint32_t)i : indices[i];
    }
    for (size_t i = piece->vertices; i % 4; i++)
        piece->sources[i] = (uint32_t)low;
}

/* With anything in its fourth lane. */
static inline Vec position_of(const PosedMesh *posed, uint32_t vertex) {
    Vec v;
    memcpy(&v, posed->deformed ? (const void *)&posed->deformed[vertex] : &posed->vertices[vertex],
           sizeof v);
    return v;
}

static inline IntVec whole_sixteenths(Vec v) {
    return __builtin_convertvector(vec_clamp(v, -0x1p23F, 0x1p23F), IntVec);
}

/* As lens_project does. */
static void project_vertices(Piece *piece, const Lens *lens) {
    enum { AHEAD = 48 };
    const Projector p = projector_of(lens, &piece->s->to_clip);
    const PosedMesh *posed = &piece->s->posed;
    const int32_t left = lens->origin[0], top = lens->origin[1];
    for (size_t i = 0, count = piece->vertices; i < count; i += 4) {
        const uint32_t *v = piece->sources + i;
        for (size_t k = 0; i + AHEAD + 4 <= count && k < 4; k++)
            __builtin_prefetch(&posed->vertices[v[AHEAD + k]]);
        const Points clip =
            to_clip_space(&p, transposed(position_of(posed, v[0]), position_of(posed, v[1]),
                                         position_of(posed, v[2]), position_of(posed, v[3])));
        const Vec q = 1 / clip.w, depth = clip.z * q * 16;
        const IntVec x = whole_sixteenths(clip.x * q * 16) - left,
                     y = whole_sixteenths(clip.y * q * 16) - top;
        const IntVec is_nearest = depth >= 0x1p31F;
        const IntVec z =
            __builtin_convertvector((Vec)((IntVec)depth & (depth > 0) & ~is_nearest), IntVec) |
            (is_nearest & INT32_MAX);
        const IntVec pixel = ((x + 15) >> 4 & 0xffff) | ((y + 15) >> 4 & 0x7fff) << 16;
        const Points places = transposed((Vec)x, (Vec)y, (Vec)pixel, (Vec)bounds_beyond(&p, clip));
        memcpy(&piece->places[i], &places, sizeof places);
        memcpy(&piece->z[i], &z, sizeof z);
        memcpy(&piece->q[i], &q, sizeof q);
        memcpy(&piece->w[i], &clip.w, sizeof q);
    }
}

/* True if a whole triangle faces the frame. */
static bool cull(Piece *piece) {
    const Surfacing *s = piece->s;
    const uint32_t needs_cut = BEYOND_CUT | (s->cutting == CUT_ALWAYS ? Z_SATURATED : 0);
    const unsigned mirrored = s->mirrored, is_one_sided = s->sides == SIDES_FRONT,
                   turns = s->sides == SIDES_EACH, keeps_all = !s->drops_unseen;
    size_t kept = 0;
    unsigned is_seen = 0;
    for (size_t n = 0, count = piece->triangles; n < count; n++) {
        const uint16_t *corners = piece->corners + 3 * n;
        /* NOLINTNEXTLINE(*.ArraySubscript): every corner has been chosen */
        const Place *a = &piece->places[corners[0]], *b = &piece->places[corners[1]],
                    *c = &piece->places[corners[2]];
        const int64_t area =
            (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
        const uint32_t apart = (a->pixel ^ b->pixel) | (a->pixel ^ c->pixel);
        const unsigned is_in_sight =
            !(a->outside & b->outside & c->outside & (BEYOND_CUT | BEYOND_FRAME));
        const unsigned is_cut = ((a->outside | b->outside | c->outside) & needs_cut) != 0,
                       is_back = (area > 0) ^ mirrored;
        const unsigned faces = is_in_sight & !is_cut & (area != 0) & !(is_back & is_one_sided);
        piece->kept[kept] = (uint16_t)(n << FLAG_BITS | is_cut * IS_CUT | (is_back & turns));
        kept += (is_in_sight & is_cut) |
                (faces & (keeps_all | (((apart & 0xffff) != 0) & (apart >> 16 != 0))));
        is_seen |= faces;
    }
    piece->kept_count = kept;
    return is_seen;
}

static inline size_t key_of(const Piece *piece, size_t kept, size_t corner) {
    return 2 * (size_t)piece->corners[3 * (kept >> FLAG_BITS) + corner] + (kept & IS_TURNED);
}

static void add_vertices(Piece *piece, Yield *out) {
    uint16_t needed[MOST_VERTICES + 1] = {0};
    size_t count = 0;
    memset(piece->listed, 0, 2 * piece->vertices * sizeof *piece->listed);
    for (size_t i = 0; i < piece->kept_count; i++) {
        for (size_t corner = 0; !(piece->kept[i] & IS_CUT) && corner < 3; corner++) {
            const size_t key = needed[count] = (uint16_t)key_of(piece, piece->kept[i], corner),
                         is_new = !piece->listed[key];
            count += is_new;
            piece->listed[key] |= (uint16_t)(count & -is_new);
        }
    }
    if ((out->failed |= !ARRAY_RESERVE(out->vertices, count)))
        return;
    const Surfacing s = *piece->s;
    for (size_t i = 0; i < count; i++) {
        const size_t v = needed[i] / 2;
        const Vertex at = {piece->places[v].x, piece->places[v].y, piece->z[v], .q = piece->q[v]};
        out->vertices.items[i] =
            finished_vertex(&s, at, piece->w[v], shaded_color(&s, piece->sources[v], needed[i] % 2),
                            uv_of(&s, piece->sources[v]));
    }
    out->vertices.count = count;
}

static void add_triangles(const Piece *piece, const Lens *lens, Yield *out) {
    for (size_t i = 0; i < piece->kept_count &&
                       !(out->failed |= !ARRAY_RESERVE(out->indices, 3 * (piece->kept_count - i)));
         i++) {
        uint32_t *next = out->indices.items + out->indices.count;
        for (; i < piece->kept_count && !(piece->kept[i] & IS_CUT); i++)
            for (size_t corner = 0; corner < 3; corner++)
                *next++ = piece->listed[key_of(piece, piece->kept[i], corner)] - 1U;
        out->indices.count = (size_t)(next - out->indices.items);
        if (i == piece->kept_count)
            return;
        const size_t first = 3 * (size_t)(piece->kept[i] >> FLAG_BITS);
        const uint16_t *corners = piece->corners + first;
        cut_triangle(lens, piece->s, piece->indices + first,
                     piece->places[corners[0]].outside | piece->places[corners[1]].outside |
                         piece->places[corners[2]].outside,
                     out);
    }
}

void piece_make(const Lens *lens, const Surfacing *s, size_t first, Yield *out) {
    const size_t left = s->posed.mesh->indices.count / 3 - first;
    Piece piece;
    piece.s = s;
    piece.indices = s->posed.indices + 3 * first;
    piece.triangles = left < PIECE_TRIANGLES ? left : PIECE_TRIANGLES;
    choose_vertices(&piece);
    project_vertices(&piece, lens);
    out->is_seen = cull(&piece);
    if (piece.kept_count == 0)
        return;
    add_vertices(&piece, out);
    add_triangles(&piece, lens, out);
}
