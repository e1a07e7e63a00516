/* Shadow volumes.
 *
 * The faces turned from the light, swept along it, close a volume. In a small target that holds the
 * frame's Z, the volume's visible front faces count one up and its back faces one down, so texels
 * above the start lie in shadow. They are marked in a second target, which is laid over the frame.
 */
#include "engine/kinds/scene/triangles.h"
#include "render/list/capture.h"
#include "render/list/geometry.h"

#include <stdlib.h>

enum { COUNT_START = 128 };

/* Vertex 2n is the mesh's vertex n in the world, and 2n + 1 that swept along the light. */
typedef struct {
    ModelVertex *vertices;
    int32_t *edge_uses; /* by the faces that are swept; 0 unless it is on the silhouette */
    ARRAY(uint32_t) indices;
    Box box;
} Volume;

static bool faces_away(const Volume *volume, const Welded *corners, Vec light) {
    Vec at[3];
    for (int i = 0; i < 3; i++)
        at[i] = vec_of(volume->vertices[2 * (size_t)corners[i].vertex].position);
    return dot(cross(at[1] - at[0], at[2] - at[0]), light) > 0;
}

static bool add_faces(Volume *volume, const uint32_t two_triangles[6]) {
    if (!ARRAY_RESERVE(volume->indices, 6))
        return false;
    memcpy(volume->indices.items + volume->indices.count, two_triangles, 6 * sizeof(uint32_t));
    volume->indices.count += 6;
    return true;
}

static bool close_volume(Volume *volume, const Welded *welded, uint32_t count, Vec light) {
    bool ok = true;
    for (const Welded *c = welded; c < welded + count; c += 3) {
        if (!faces_away(volume, c, light))
            continue;
        uint32_t a = 2 * c[0].vertex, b = 2 * c[1].vertex, d = 2 * c[2].vertex;
        ok &= add_faces(volume, (uint32_t[]){a + 1, b + 1, d + 1, d, b, a});
        for (int i = 0; i < 3; i++)
            volume->edge_uses[abs(c[i].edge)] += c[i].edge > 0 ? 1 : -1;
    }
    for (uint32_t i = 0; i < count; i++) {
        int32_t *uses = &volume->edge_uses[abs(welded[i].edge)], way = welded[i].edge > 0 ? 1 : -1;
        uint32_t a = 2 * welded[i].vertex, b = 2 * welded[i - i % 3 + (i + 1) % 3].vertex;
        if (*uses * way > 0) {
            *uses -= way;
            ok &= add_faces(volume, (uint32_t[]){a, b, b + 1, a, b + 1, a + 1});
        }
    }
    return ok;
}

static void sweep_vertices(Volume *volume, const PosedMesh *posed, const Matrix *to_world,
                           Vec sweep) {
    for (uint32_t v = 0; v < 2 * posed->mesh->vertices.count; v++) {
        Vec at =
            transform_point(to_world, posed_position(posed, v / 2)) + (v % 2 ? sweep : (Vec){0});
        volume->vertices[v] = (ModelVertex){{at[0], at[1], at[2]}, rgba(1, 0, 0, 0)};
        box_add(&volume->box, at);
    }
}

static void add_counting_draws(Frame *frame, const Volume *volume, uint32_t vertex_count,
                               int alpha) {
    ModelMesh mesh = {.vertices.count = vertex_count,
                      .indices.count = (uint32_t)volume->indices.count};
    PosedMesh posed = {
        .mesh = &mesh, .vertices = volume->vertices, .indices = volume->indices.items};
    for (int back = 0; back < 2; back++) {
        MeshShading shading = {frame->lens.to_clip,  posed,           .darkest = 1, .brightest = 1,
                               .sides = SIDES_FRONT, .mirrored = back};
        Draw draw = draw_plain(PRIM_TRIANGLES);
        draw.state.gouraud = false;
        draw.state.depth.test = TEST_GREATER;
        draw.state.blend = (BlendState){true,
                                        back ? BLEND_ZERO : BLEND_SRC,
                                        back ? BLEND_SRC : BLEND_ZERO,
                                        BLEND_FIX,
                                        BLEND_DST,
                                        128};
        draw.state.output.wrap = true;
        if (frame_add_triangles(frame, &shading, &draw))
            frame_allocated(frame, ARRAY_PUSH(frame->shadows, (ShadowFaces){alpha, draw}));
    }
}

static void cast_mesh(Frame *frame, const Welded *welded, const PosedMesh *posed,
                      const Matrix *to_world, Vec sweep, int alpha) {
    const ModelMesh *mesh = posed->mesh;
    Volume volume = {calloc(2 * (size_t)mesh->vertices.count + 1, sizeof(ModelVertex)),
                     calloc((size_t)mesh->indices.count + 1, sizeof(int32_t)), .box = EMPTY_BOX};
    if (volume.vertices && volume.edge_uses) {
        sweep_vertices(&volume, posed, to_world, sweep);
        if (box_sight(&frame->lens, &frame->lens.to_clip, &volume.box) != SIGHT_NONE &&
            frame_allocated(frame, close_volume(&volume, welded + mesh->indices.first,
                                                mesh->indices.count, sweep)))
            add_counting_draws(frame, &volume, 2 * mesh->vertices.count, alpha);
    } else {
        frame->list->failed = true;
    }
    free(volume.vertices);
    free(volume.edge_uses);
    free(volume.indices.items);
}

void frame_cast_shadow(Frame *frame, const Object *object, const Placed *placed) {
    const Asset *asset = object->shadow.asset ? object->shadow.asset : object->asset;
    if (!asset || !frame_pose(frame, object, asset))
        return;
    Matrix to_world = asset_to_world(asset, placed);
    float length = object->shadow.length;
    if (length == 0) {
        Box box = EMPTY_BOX;
        frame_add_bounds(frame, &to_world, &box);
        length = box_is_empty(&box) ? 0 : 3 * (box.high[1] - box.low[1]);
    }
    Vec sweep = normalized(track_at(&frame->scene->shadow_direction, frame->view->step)) * length;
    int alpha = ((int)(256 * (placed->opacity * object->shadow.opacity)) + 1) >> 1;
    for (size_t node = 0; node < asset->model.nodes.count; node++) {
        if (asset == object->asset && part_is_hidden(frame, object, node))
            continue;
        PosedMesh posed;
        for (uint32_t n = 0; n < asset->model.nodes.items[node].meshes.count; n++) {
            if (!frame_pose_mesh(frame, node, n, &posed))
                return;
            Matrix m = multiply(&to_world, &posed.to_model);
            if (!asset->model.materials.items[posed.mesh->material].is_glow)
                cast_mesh(frame, asset->welded, &posed, &m, sweep, alpha);
        }
    }
}

/* The two targets, and the texels that any volume reaches. */
typedef struct {
    DrawList *list;
    Draw label;
    int width, height;
    size_t counts, marks; /* passes */
    Rect bounds;
} Targets;

/* Moves the draw's vertices from the frame to the targets. Each belongs to this draw alone. */
static void shrink(Targets *t, const Draw *draw) {
    DrawList *list = t->list;
    uint32_t first = UINT32_MAX, last = 0;
    for (uint32_t i = draw->first; i < draw->first + draw->count; i++) {
        first = list->indices.items[i] < first ? list->indices.items[i] : first;
        last = list->indices.items[i] > last ? list->indices.items[i] : last;
    }
    for (Vertex *v = list->vertices.items + first; v <= list->vertices.items + last; v++) {
        v->x = (int32_t)floor_div((int64_t)v->x * t->width, list->width) - 8;
        v->y = (int32_t)floor_div((int64_t)v->y * t->height, list->height) - 8;
        t->bounds =
            (Rect){min_int(t->bounds.x0, v->x >> 4), min_int(t->bounds.y0, v->y >> 4),
                   max_int(t->bounds.x1, (v->x >> 4) + 2), max_int(t->bounds.y1, (v->y >> 4) + 2)};
    }
}

static Draw labelled(const Targets *t, Draw draw) {
    draw.name = t->label.name;
    draw.layer = t->label.layer;
    draw.state.overlay = true;
    return draw;
}

/* A sprite of the given size in pixels, over the whole of a target as a texture. */
static void add_sprite(const Targets *t, Draw draw, int width, int height, uint32_t color) {
    Vertex corners[2] = {
        {.color = color, .q = 1},
        {16 * width, 16 * height, 0, color, (float)(16 * t->width), (float)(16 * t->height), 1}};
    drawlist_add(t->list, labelled(t, draw), corners, 2);
}

/* The count is read as a Z texture, so that the depth test can tell which are above the start. */
static void mark(Targets *t, int alpha) {
    DrawList *list = t->list;
    if (!t->marks)
        t->marks =
            capture_target(list, (TargetSetup){t->width, t->height, .clear_depth = COUNT_START});
    drawlist_resume(list, t->marks);
    Draw draw = draw_plain(PRIM_SPRITE);
    draw.state.scissor = t->bounds;
    draw.state.z_texture =
        (ZTextureState){ZTEX_REPLACE, list->passes.items[t->counts].color, .mask = 0xffffff};
    draw.state.depth.test = TEST_GREATER;
    add_sprite(t, draw, t->width, t->height, rgba(0, 0, 0, alpha));
}

static void count_group(Frame *frame, Targets *t, int alpha) {
    bool is_empty = true;
    for (size_t i = 0; i < frame->shadows.count; i++) {
        if (frame->shadows.items[i].alpha != alpha)
            continue;
        const Draw draw = labelled(t, frame->shadows.items[i].draw);
        drawlist_resume(t->list, t->counts);
        if (is_empty && t->marks)
            add_sprite(t, draw_plain(PRIM_SPRITE), t->width, t->height, COUNT_START);
        is_empty = false;
        drawlist_add_draw(t->list, &draw);
    }
    if (!is_empty)
        mark(t, alpha);
}

void frame_draw_shadows(Frame *frame, const Draw *label) {
    DrawList *list = frame->list;
    Targets t = {list, *label, (list->width + 1) / 2, (list->height * 4 + 6) / 7,
                 .bounds = {TARGET_MAX_SIDE, TARGET_MAX_SIDE, 0, 0}};
    for (size_t i = 0; i < frame->shadows.count; i++)
        shrink(&t, &frame->shadows.items[i].draw);
    t.bounds = rect_intersect(t.bounds, (Rect){0, 0, t.width, t.height});
    t.counts =
        capture_target(list, (TargetSetup){t.width, t.height, COUNT_START, .frame_depth = true});
    for (int alpha = 0; alpha <= 128 && !list->failed; alpha++) /* the highest wins an overlap */
        count_group(frame, &t, alpha);
    drawlist_resume(list, 0);
    if (list->failed)
        return;

    Draw draw = draw_plain(PRIM_SPRITE);
    draw.state.scissor = (Rect){
        (t.bounds.x0 - 1) * list->width / t.width, (t.bounds.y0 - 1) * list->height / t.height,
        (t.bounds.x1 + 1) * list->width / t.width, (t.bounds.y1 + 1) * list->height / t.height};
    draw.state.texture = (TextureState){true,
                                        list->passes.items[t.marks].color,
                                        {{WRAP_CLAMP}, {WRAP_CLAMP}},
                                        FILTER_LINEAR,
                                        .use_alpha = true};
    draw.state.blend = blend_mix();
    add_sprite(&t, draw, list->width, list->height, rgba(0, 0, 0, frame->scene->shadow_darkness));
}
