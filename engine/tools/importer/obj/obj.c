/* From an OBJ's lists to a model: a node for each object, and a mesh for each run of faces. */
#include "engine/tools/importer/obj/obj.h"

#include "engine/tools/importer/polygon.h"

#include <stdio.h>
#include <stdlib.h>

static void check_lists(const Obj *obj) {
    static const char *const names[OBJ_LISTS] = {"vertex", "UV", "normal", "colour"};
    for (ObjList list = 0; list < OBJ_LISTS; list++) {
        const ObjMention highest = obj->highest[list];
        char text[128];
        snprintf(text, sizeof text, "line %zu: a face names %s %u, and there are only %zu",
                 highest.line, names[list], highest.number, obj_count(obj, list));
        if (highest.number > obj_count(obj, list) && list == OBJ_POSITION)
            fail("%s", text);
        if (highest.number > obj_count(obj, list))
            warn("%s", text);
    }
}

/* Colours run to 1, or if any is well past that, to 255; and likewise alphas. Alphas that are all 0
 * are padding. */
static void scale_colors(Obj *obj) {
    float *channels = obj->lists[OBJ_COLOR].items, most[2] = {0};
    const size_t count = obj->lists[OBJ_COLOR].count;
    for (size_t i = 0; i < count; i++)
        most[i % 4 == 3] = fmaxf(most[i % 4 == 3], channels[i]);
    for (size_t i = 0; i < count; i++) {
        const bool is_alpha = i % 4 == 3;
        channels[i] /= most[is_alpha] > 2 ? 255 : 1;
        channels[i] = is_alpha && (most[1] == 0 || isnan(channels[i])) ? 1 : channels[i];
    }
}

/* Which of a run's vertices have each position: the latest, and from each the one before. */
typedef struct {
    uint32_t *latest; /* by position: one more than its number over all runs, or 0 */
    uint32_t first;   /* the number of this run's first vertex */
    ARRAY(ObjCorner) vertices;
    ARRAY(uint32_t) earlier;
} Sharing;

/* Missing a match only lists a vertex twice, so the search is short. */
static uint32_t vertex_of(Sharing *s, const ObjCorner *corner) {
    uint32_t *latest = &s->latest[corner->in[OBJ_POSITION] - 1], at = *latest;
    for (int tries = 0; tries < 8 && at > s->first; tries++) {
        const uint32_t vertex = at - 1 - s->first;
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it was pushed */
        if (memcmp(&s->vertices.items[vertex], corner, sizeof *corner) == 0)
            return vertex;
        at = s->earlier.items[vertex];
    }
    need_memory(ARRAY_PUSH(s->earlier, *latest) && ARRAY_PUSH(s->vertices, *corner));
    *latest = s->first + (uint32_t)s->vertices.count;
    return (uint32_t)s->vertices.count - 1;
}

/* A row for each of the run's vertices, which is `otherwise` where that has none. The column is
 * missing if none has any. */
static Column gather(const Obj *obj, const Sharing *s, ObjList list, Vec otherwise) {
    const size_t width = obj_width(list), count = obj_count(obj, list);
    float *rows = count ? allocate(s->vertices.count, width * sizeof *rows) : NULL;
    bool has_any = false;
    for (size_t v = 0; rows && v < s->vertices.count; v++) {
        const uint32_t *in = s->vertices.items[v].in;
        const uint32_t place = list == OBJ_COLOR && !in[list] ? in[OBJ_POSITION] : in[list];
        const float *given =
            place && place <= count ? obj->lists[list].items + (place - 1) * width : NULL;
        given = given && list == OBJ_COLOR && isnan(*given) ? NULL : given;
        memcpy(rows + v * width, given ? (const void *)given : &otherwise, width * sizeof *rows);
        has_any |= given != NULL;
    }
    if (!has_any)
        free(rows);
    return float_column(has_any ? rows : NULL, s->vertices.count, (unsigned)width);
}

static int by_number(const void *number, const void *mention) {
    const uint32_t a = *(const uint32_t *)number, b = ((const ObjMention *)mention)->number;
    return (a > b) - (a < b);
}

/* One that no face uses does no harm. */
static void check_positions(const Obj *obj, const Sharing *s) {
    for (size_t v = 0; obj->invalid_positions.count && v < s->vertices.count; v++) {
        const ObjMention *invalid =
            bsearch(&s->vertices.items[v].in[OBJ_POSITION], obj->invalid_positions.items,
                    obj->invalid_positions.count, sizeof *invalid, by_number);
        if (invalid)
            fail("line %zu: the vertex has a number that is " NOT_A_MODEL_NUMBER, invalid->line);
    }
}

static bool has_alpha(const Column *colors) {
    bool has = false;
    for (size_t v = 0; colors->width && v < colors->count; v++)
        has |= column_number(colors, v, 3) < 1;
    return has;
}

typedef struct {
    Builder *b;
    const Obj *obj;
    Sharing sharing;
} Assembly;

/* Sets the mesh's colours too, as what has none from its material or its vertex is grey. */
static Look look_of(Assembly *a, const ObjRun *run, SourceMesh *mesh) {
    const MtlMaterial *material =
        run->material ? mtl_find(&a->obj->mtl, run->material, run->material_line) : NULL;
    const float plain =
        material && (material->has_diffuse || material->diffuse_map.name) ? 1 : MTL_GREY;
    Look look = mtl_look(a->b, material);
    mesh->colors = gather(a->obj, &a->sharing, OBJ_COLOR, (Vec){plain, plain, plain, 1});
    if (!mesh->colors.width)
        look.base.color *= (Vec){plain, plain, plain, 1};
    if (has_alpha(&mesh->colors))
        look.base.material.alpha_mode = ALPHA_BLEND;
    add_look(a->b, &look);
    return look;
}

static void add_run(Assembly *a, size_t number, MeshRows *rows) {
    const Obj *obj = a->obj;
    const ObjRun *run = &obj->runs.items[number];
    const ObjRun end = number + 1 < obj->runs.count ? run[1]
                                                    : (ObjRun){.first_face = obj->face_sizes.count,
                                                               .first_corner = obj->corners.count};
    Sharing *s = &a->sharing;
    s->first += (uint32_t)s->vertices.count;
    s->vertices.count = s->earlier.count = 0;
    uint32_t *vertices = allocate(end.first_corner - run->first_corner, sizeof *vertices);
    for (size_t i = run->first_corner; i < end.first_corner; i++)
        vertices[i - run->first_corner] = vertex_of(s, &obj->corners.items[i]);
    check_positions(obj, s);

    char place[48];
    snprintf(place, sizeof place, "the mesh at line %zu", run->line);
    SourceMesh mesh = {place, .positions = gather(obj, s, OBJ_POSITION, (Vec){0}),
                       .normals = gather(obj, s, OBJ_NORMAL, (Vec){0})};
    mesh.base_uvs = mesh.glow_uvs = gather(obj, s, OBJ_UV, (Vec){0});
    for (size_t f = run->first_face, at = 0; f < end.first_face; at += obj->face_sizes.items[f++])
        cut_face(&mesh.positions, vertices + at, obj->face_sizes.items[f], &mesh.corners);
    free(vertices);
    const Look look = look_of(a, run, &mesh);
    add_mesh(a->b, &mesh, &look, rows);
    const void *made[] = {mesh.positions.first, mesh.normals.first, mesh.base_uvs.first,
                          mesh.colors.first, mesh.corners.items};
    for (size_t i = 0; i < COUNT_OF(made); i++)
        free((void *)made[i]);
}

static void add_objects(Builder *b, const Obj *obj) {
    Assembly a = {b, obj, {allocate(obj_count(obj, OBJ_POSITION), sizeof(uint32_t))}};
    MeshRows *rows = allocate(obj->objects.count, sizeof *rows);
    for (size_t i = 0; i < obj->runs.count; i++)
        add_run(&a, i, &rows[obj->runs.items[i].object]);
    for (size_t i = 0; i < obj->objects.count; i++) {
        if (rows[i].count == 0)
            continue;
        const uint32_t node = add_node(b, obj->objects.items[i], NO_ROW);
        b->model.nodes.items[node].meshes = add_mesh_list(b, &rows[i]);
    }
    free(rows);
    free(a.sharing.latest);
    free(a.sharing.vertices.items);
    free(a.sharing.earlier.items);
}

void import_obj(Builder *b, Bytes content, bool only_needs) {
    Obj obj = {0};
    obj_parse(&obj, content, only_needs);
    if (only_needs) {
        mtl_list_needs(b, &obj.mtl);
        return;
    }
    check_lists(&obj);
    scale_colors(&obj);
    if (obj.runs.count == 0)
        leave_out("points");
    add_objects(b, &obj);
    for (ObjList list = 0; list < OBJ_LISTS; list++)
        free(obj.lists[list].items);
    free(obj.corners.items);
    free(obj.face_sizes.items);
}
