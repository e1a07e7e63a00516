/* Each stage runs over the whole batch with no branch on what it finds, since which triangles face
 * away or share a vertex is too irregular to predict. Only vertices that are needed are lit. */
#include "engine/kinds/scene/triangle_batch.h"

#include "engine/kinds/scene/cut.h"
#include "render/support/simd.h"

/* What projecting needs, as plain numbers. */
typedef struct {
    float m[4][4];
    float near, far, side, left, top, right, bottom;
    int32_t origin[2];
} Projector;

static Projector projector_of(const Lens *lens, const Matrix *to_clip) {
    const float left = (float)lens->origin[0] / 16, top = (float)lens->origin[1] / 16;
    Projector p = {.near = lens->near,
                   lens->far,
                   lens->side,
                   left - 1,
                   top - 1,
                   left + (float)lens->width + 1,
                   top + (float)lens->height + 1,
                   {lens->origin[0], lens->origin[1]}};
    memcpy(p.m, to_clip, sizeof p.m);
    return p;
}

/* Only `outside` means anything if that is beyond a cutting plane. */
typedef struct {
    int32_t x, y;
    int32_t outside; /* the bounds that it is beyond */
} Place;

static inline float in_clip_space(const Projector *p, const float at[4], int axis) {
    return p->m[0][axis] * at[0] + p->m[1][axis] * at[1] + p->m[2][axis] * at[2] + p->m[3][axis];
}

/* As transform_point and lens_project do. */
static inline Place place_of(const Projector *p, const float at[4]) {
    const float x = in_clip_space(p, at, 0), y = in_clip_space(p, at, 1),
                w = in_clip_space(p, at, 3), q = 1 / w;
    return (Place){
        whole_sixteenths(x * q * 16) - p->origin[0], whole_sixteenths(y * q * 16) - p->origin[1],
        (w <= p->near ? 1 : 0) | (w >= p->far ? 2 : 0) | (x <= 0 ? 4 : 0) |
            (x >= p->side * w ? 8 : 0) | (y <= 0 ? 16 : 0) | (y >= p->side * w ? 32 : 0) |
            (x < p->left * w ? 64 : 0) | (y < p->top * w ? 128 : 0) | (x > p->right * w ? 256 : 0) |
            (y > p->bottom * w ? 512 : 0) | (w < p->near + p->near ? Z_SATURATED : 0)};
}

/* Rounding may put a point a little beyond a side that the box's corners are not. */
Sight box_sight(const Lens *lens, const Matrix *to_clip, const Box *box) {
    const Projector p = projector_of(lens, to_clip);
    int32_t all = BEYOND_CUT | BEYOND_FRAME, any = p.right >= p.side || p.bottom >= p.side;
    for (int i = 0; i < 8; i++) {
        const Vec corner = box_corner(box, i);
        const Place place = place_of(&p, (const float[4]){corner[0], corner[1], corner[2]});
        all &= place.outside, any |= place.outside;
    }
    return all ? SIGHT_NONE : any ? SIGHT_PART : SIGHT_WHOLE;
}

/* A triangle's verdict has these above the bounds that any of its corners is beyond. */
enum { IS_KEPT = 1 << 11, IS_TURNED = 1 << 12, IS_CUT = 1 << 13, FACES_FRAME = 1 << 14 };

enum { MOST_VERTICES = 3 * BATCH_TRIANGLES, LANES = 16 };

typedef struct {
    _Alignas(64) float positions[3][BATCH_TRIANGLES][4]; /* by corner */
    const MeshShading *s;
    const uint32_t *indices;
    size_t triangles, kept_count, needed_count;
    int32_t verdicts[BATCH_TRIANGLES];
    uint16_t kept[BATCH_TRIANGLES + 1];
    uint32_t needed[MOST_VERTICES + 1]; /* twice a vertex's index, and 1 if it is turned */
    uint32_t numbers[MOST_VERTICES];    /* for the corners of whole triangles, among `needed` */
} TriangleBatch;

static size_t whole_vectors(size_t count) {
    return (count + LANES - 1) / LANES * LANES;
}

/* The last vector is filled with copies of the first triangle. */
static void fetch_positions(TriangleBatch *batch) {
    const PosedMesh *posed = &batch->s->posed;
    const char *first = posed->deformed ? (const void *)posed->deformed : posed->vertices;
    const size_t stride = posed->deformed ? sizeof *posed->deformed : sizeof *posed->vertices;
    const uint32_t *index = batch->indices;
    for (size_t n = 0, count = batch->triangles; n < count; n++) {
        /* The importer puts vertices in the order of their first use. */
        __builtin_prefetch(first + stride * index[0] + 2048);
        __builtin_prefetch(first + stride * index[2] + 2048);
#pragma GCC unroll 3
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(batch->positions[corner][n], first + stride * *index++, sizeof(Vec));
    }
    for (size_t n = batch->triangles; n < whole_vectors(batch->triangles); n++)
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(batch->positions[corner][n], batch->positions[corner][0], sizeof(Vec));
}

/* Whether there is a sample point between three coordinates. */
static inline int32_t spans_a_pixel(int32_t a, int32_t b, int32_t c) {
    return (((a + 15) ^ (b + 15)) | ((a + 15) ^ (c + 15))) >> 4 != 0;
}

/* True if a whole triangle faces the frame. `bounds` is a constant: those to test. */
static inline bool judge(TriangleBatch *batch, const Lens *lens, int32_t bounds) {
    const MeshShading *s = batch->s;
    const Projector p = projector_of(lens, &s->to_clip);
    const int32_t needs_cut = BEYOND_CUT | (s->cutting == CUT_ALWAYS ? Z_SATURATED : 0);
    const int32_t mirrored = s->mirrored, is_one_sided = s->sides == SIDES_FRONT,
                  turns = s->sides == SIDES_EACH, keeps_all = !s->drops_unseen;
    int32_t all = 0;
    for (size_t n = 0, count = whole_vectors(batch->triangles); n < count; n++) {
        const Place a = place_of(&p, batch->positions[0][n]),
                    b = place_of(&p, batch->positions[1][n]),
                    c = place_of(&p, batch->positions[2][n]);
        const float area =
            (float)((double)(b.x - a.x) * (c.y - a.y) - (double)(b.y - a.y) * (c.x - a.x));
        const int32_t outside = (a.outside | b.outside | c.outside) & bounds;
        const int32_t is_in_sight =
            (a.outside & b.outside & c.outside & bounds & (BEYOND_CUT | BEYOND_FRAME)) == 0;
        const int32_t is_cut = (outside & needs_cut) != 0, is_back = (area > 0) ^ mirrored;
        const int32_t faces = is_in_sight & ~is_cut & (area != 0) & ~(is_back & is_one_sided);
        const int32_t is_kept =
            (is_in_sight & is_cut) |
            (faces & (keeps_all | (spans_a_pixel(a.x, b.x, c.x) & spans_a_pixel(a.y, b.y, c.y))));
        all |= batch->verdicts[n] = outside | is_kept * IS_KEPT | (is_back & turns) * IS_TURNED |
                                    is_cut * IS_CUT | faces * FACES_FRAME;
    }
    size_t kept = 0;
#pragma GCC unroll 4
    for (size_t n = 0, count = all & IS_KEPT ? batch->triangles : 0; n < count; n++) {
        batch->kept[kept] = (uint16_t)n;
        kept += (batch->verdicts[n] & IS_KEPT) != 0;
    }
    batch->kept_count = kept;
    return all & FACES_FRAME;
}

/* A vertex is looked for where its lowest bits last led. Missing one only lists it twice. */
static void choose_vertices(TriangleBatch *batch) {
    enum { PLACES = 512 };
    uint32_t keys[PLACES], numbers[PLACES], count = 0, *number = batch->numbers;
    memset(keys, 255, sizeof keys);
    memset(numbers, 0, sizeof numbers);
    const uint32_t *indices = batch->indices;
    for (size_t i = 0, kept = batch->kept_count; i < kept; i++) {
        const size_t n = batch->kept[i];
        if (batch->verdicts[n] & IS_CUT)
            continue;
        const uint32_t turned = (batch->verdicts[n] & IS_TURNED) != 0;
#pragma GCC unroll 3
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t index = indices[3 * n + corner], key = 2 * index + turned,
                           place = index % PLACES, known = numbers[place];
            const bool is_new = keys[place] != key;
            batch->needed[count] = keys[place] = key;
            *number++ = numbers[place] = known ^ ((known ^ count) & -(uint32_t)is_new);
            count += is_new;
        }
    }
    batch->needed_count = count;
}

enum { FEW = 64 };

/* What a few vertices are made from. */
typedef struct {
    _Alignas(64) float positions[FEW][4], normals[FEW][4];
    float uvs[FEW][2];
    uint32_t colors[FEW];
} Sources;

static void fetch_sources(const PosedMesh *posed, const uint32_t *needed, size_t count,
                          Sources *out) {
    for (size_t i = 0; i < count; i++) {
        const ModelVertex *vertex = &posed->vertices[needed[i] / 2];
        const Deformed *deformed = posed->deformed ? &posed->deformed[needed[i] / 2] : NULL;
        const char *own = (const char *)vertex;
        memcpy(out->positions[i], deformed ? (const void *)&deformed->position : own, sizeof(Vec));
        memcpy(out->normals[i],
               deformed ? (const void *)&deformed->normal : own + offsetof(ModelVertex, normal),
               sizeof(Vec));
        memcpy(out->uvs[i], vertex->uv, sizeof vertex->uv);
        out->colors[i] = vertex->color;
    }
}

static void add_vertices(TriangleBatch *batch, const Lens *shared, Yield *out) {
    const size_t padded = whole_vectors(batch->needed_count);
    if ((out->failed |= !ARRAY_RESERVE(out->vertices, padded)))
        return;
    memset(batch->needed + batch->needed_count, 0,
           (padded - batch->needed_count) * sizeof(uint32_t));
    const MeshShading s = *batch->s;
    const Lens lens = *shared;
    const Projector p = projector_of(shared, &s.to_clip);
    for (size_t first = 0; first < padded; first += FEW) {
        const size_t count = padded - first < FEW ? padded - first : FEW;
        const uint32_t *needed = batch->needed + first;
        Vertex *made = out->vertices.items + first;
        Sources from;
        fetch_sources(&batch->s->posed, needed, count, &from);
        for (size_t i = 0; i < count; i++) {
            const float *at = from.positions[i], sign = needed[i] % 2 ? -1.0F : 1.0F;
            const float normal[] = {from.normals[i][0] * sign, from.normals[i][1] * sign,
                                    from.normals[i][2] * sign};
            const Vec clip = {in_clip_space(&p, at, 0), in_clip_space(&p, at, 1),
                              in_clip_space(&p, at, 2), in_clip_space(&p, at, 3)};
            made[i] = finished_vertex(&s, lens_project(&lens, clip), clip[3],
                                      shaded_color(&s, from.colors[i], normal),
                                      scrolled(&s, from.uvs[i][0], from.uvs[i][1]));
        }
    }
    out->vertices.count = batch->needed_count;
}

/* Runs of whole triangles, and between them those that are cut. */
static void add_triangles(const TriangleBatch *batch, const Lens *lens, Yield *out) {
    const uint32_t *numbers = batch->numbers;
    for (size_t i = 0; i < batch->kept_count; i++) {
        size_t count = 0;
        for (; i < batch->kept_count && !(batch->verdicts[batch->kept[i]] & IS_CUT); i++)
            count += 3;
        if ((out->failed |= !ARRAY_RESERVE(out->indices, count + 1)))
            return;
        memcpy(out->indices.items + out->indices.count, numbers, count * sizeof *numbers);
        out->indices.count += count;
        numbers += count;
        if (i < batch->kept_count)
            cut_triangle(lens, batch->s, batch->indices + 3 * (size_t)batch->kept[i],
                         (uint32_t)batch->verdicts[batch->kept[i]], out);
    }
}

WIDE(triangle_batch_make, (const Lens *lens, const MeshShading *s, size_t first, Yield *out),
     (lens, s, first, out)) {
    const size_t left = s->posed.mesh->indices.count / 3 - first;
    TriangleBatch batch;
    batch.s = s;
    batch.indices = s->posed.indices + 3 * first;
    batch.triangles = left < BATCH_TRIANGLES ? left : BATCH_TRIANGLES;
    fetch_positions(&batch);
    out->is_seen = s->is_in_bounds ? judge(&batch, lens, 0) : judge(&batch, lens, ~0);
    if (batch.kept_count == 0)
        return;
    choose_vertices(&batch);
    add_vertices(&batch, lens, out);
    add_triangles(&batch, lens, out);
}
