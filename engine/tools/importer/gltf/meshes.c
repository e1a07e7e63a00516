/* Primitives, with their skins and morph targets. */
#include "engine/tools/importer/gltf/draco_library.h"
#include "engine/tools/importer/gltf/gltf.h"

#include <stdio.h>
#include <stdlib.h>

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };
enum { MOST_JOINT_SETS = 8 };

typedef struct {
    const Gltf *g;
    Field attributes, draco_ids;
    DracoMesh *draco;
    ARRAY(void *) unpacked;
    SourceMesh mesh;
    Column joints[MOST_JOINT_SETS], weights[MOST_JOINT_SETS];
} Primitive;

/* One that does not have a row for each position is a warning, and is missing. */
static Column for_each_position(const Primitive *p, Column column, const Field *parent,
                                const char *name) {
    if (!column.width || column.count >= p->mesh.positions.count)
        return column;
    gltf_warn(parent, name, "it has %zu values for %zu positions, and is left out", column.count,
              p->mesh.positions.count);
    return (Column){0};
}

static Column attribute(Primitive *p, const char *name) {
    const Field accessor = gltf_item(p->g, GLTF_ACCESSORS, &p->attributes, name);
    const Field id = field_at(&p->draco_ids, name);
    if (!accessor.json || !id.json)
        return for_each_position(p, gltf_column(p->g, &accessor), &p->attributes, name);
    const Column column = gltf_draco_column(p->draco, &id, &accessor);
    need_memory(ARRAY_PUSH(p->unpacked, (void *)column.first));
    return column;
}

static Column attribute_of_set(Primitive *p, const char *sort, unsigned set) {
    char name[32];
    snprintf(name, sizeof name, "%s_%u", sort, set);
    return attribute(p, name);
}

static uint32_t index_at(const Column *indices, size_t n) {
    const double index = indices->width ? column_number(indices, n, 0) : (double)n;
    return index >= 0 && index < UINT32_MAX ? (uint32_t)index : UINT32_MAX;
}

static void read_corners(Primitive *p, const Field *primitive, size_t mode) {
    const Field accessor = gltf_item(p->g, GLTF_ACCESSORS, primitive, "indices");
    const Column indices = gltf_column(p->g, &accessor);
    const size_t count = accessor.json ? indices.count : p->mesh.positions.count;
    const size_t triangles = mode == TRIANGLES ? count / 3 : count < 3 ? 0 : count - 2;
    if (mode == TRIANGLES ? count % 3 : triangles == 0)
        gltf_warn(primitive, NULL, "its last %zu of %zu corners make no triangle", count % 3,
                  count);
    need_room_for_triangles(p->g->b, triangles);
    Corners *corners = &p->mesh.corners;
    need_memory(ARRAY_RESERVE(*corners, 3 * triangles));
    for (size_t t = 0; t < triangles; t++) {
        const size_t first = mode == TRIANGLES ? 3 * t : t, odd = mode == TRIANGLE_STRIP && t % 2;
        corners->items[corners->count++] =
            index_at(&indices, mode == TRIANGLE_FAN ? 0 : first + odd);
        corners->items[corners->count++] = index_at(&indices, first + !odd);
        corners->items[corners->count++] = index_at(&indices, first + 2);
    }
}

static void drop_stray_triangles(SourceMesh *mesh, const Field *primitive) {
    uint32_t *corners = mesh->corners.items;
    const size_t count = mesh->corners.count, limit = mesh->positions.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i += 3) {
        memmove(corners + kept, corners + i, 3 * sizeof *corners);
        kept +=
            corners[kept] < limit && corners[kept + 1] < limit && corners[kept + 2] < limit ? 3 : 0;
    }
    if (count && !kept)
        gltf_fail(primitive, "indices", "every triangle has one out of range, for %zu positions",
                  limit);
    if (kept < count)
        gltf_warn(primitive, "indices",
                  "%zu of %zu triangles have one out of range, for %zu positions, and are left out",
                  (count - kept) / 3, count / 3, limit);
    mesh->corners.count = kept;
}

static MorphTarget *read_targets(Primitive *p, const Field *primitive) {
    const Field list = field_at(primitive, "targets");
    p->mesh.target_count = (uint32_t)gltf_length(&list, NULL);
    MorphTarget *targets = allocate(p->mesh.target_count, sizeof *targets);
    for (size_t t = 0; t < p->mesh.target_count; t++) {
        const Field target = field_item(&list, t);
        for (int i = 0; i < 2; i++) {
            const char *name = i ? "NORMAL" : "POSITION";
            const Field accessor = gltf_item(p->g, GLTF_ACCESSORS, &target, name);
            *(i ? &targets[t].normals : &targets[t].positions) =
                for_each_position(p, gltf_column(p->g, &accessor), &target, name);
        }
        if (field_has(&target, "COLOR_0") || field_has(&target, "TEXCOORD_0"))
            leave_out("morphing of colours and UVs");
    }
    return targets;
}

static Slice bones_of(const Gltf *g, const Field *skin) {
    Made *made = gltf_made(g, GLTF_SKINS, skin);
    if (made->is_made)
        return made->rows;
    Model *model = &g->b->model;
    const Field joints = field_at(skin, "joints");
    const Field accessor = gltf_item(g, GLTF_ACCESSORS, skin, "inverseBindMatrices");
    const Column matrices = gltf_column(g, &accessor);
    const Slice bones = {(uint32_t)model->bones.count, (uint32_t)gltf_length(&joints, NULL)};
    if (accessor.json && (matrices.width != 16 || matrices.count < bones.count))
        gltf_fail(skin, "inverseBindMatrices", "expected %u matrices", bones.count);
    for (size_t j = 0; j < bones.count; j++) {
        const Field joint = field_item(&joints, j), node = gltf_item(g, GLTF_NODES, &joint, NULL);
        Bone bone = {IDENTITY, (uint32_t)gltf_made(g, GLTF_NODES, &node)->row};
        for (size_t i = 0; accessor.json && i < 16; i++) {
            const float value = (float)column_number(&matrices, j, i);
            if (!is_model_number(value))
                gltf_fail(&accessor, NULL, "matrix %zu has a number that is " NOT_A_MODEL_NUMBER,
                          j);
            if (i % 4 < 3)
                bone.from_mesh.columns[i / 4][i % 4] = value;
        }
        need_memory(ARRAY_PUSH(model->bones, bone));
    }
    *made = (Made){true, .rows = bones};
    return bones;
}

static void weigh(const void *primitive, uint32_t vertex, Influence *influence) {
    const Primitive *p = primitive;
    for (size_t set = 0; set < MOST_JOINT_SETS && p->joints[set].width; set++) {
        const Vec joints = column_at(&p->joints[set], vertex, (Vec){0});
        const Vec weights = column_at(&p->weights[set], vertex, (Vec){0});
        for (int i = 0; i < 4; i++)
            add_weight(influence, (uint32_t)clamp_float(joints[i], 0, 0x1p24F), weights[i]);
    }
}

static void read_skin(Primitive *p, const Field *skin) {
    for (unsigned set = 0; skin->json && set < MOST_JOINT_SETS; set++) {
        p->joints[set] = attribute_of_set(p, "JOINTS", set);
        p->weights[set] = attribute_of_set(p, "WEIGHTS", set);
    }
    if (!p->joints[0].width || !p->weights[0].width)
        return;
    p->mesh.bones = bones_of(p->g, skin);
    p->mesh.weigh = weigh;
    p->mesh.skin = p;
}

static void add_triangles(const Gltf *g, const Field *primitive, size_t mode, const Field *skin,
                          MeshRows *rows) {
    const Field extensions = gltf_extensions(primitive);
    const Field draco = field_at(&extensions, "KHR_draco_mesh_compression");
    const Field material = gltf_item(g, GLTF_MATERIALS, primitive, "material");
    const Look *look = gltf_look(g, &material);
    char place[64];
    snprintf(place, sizeof place, "meshes[%zu].primitives[%zu]", primitive->parent->parent->index,
             primitive->index);
    Primitive p = {g, field_at(primitive, "attributes"), field_at(&draco, "attributes"),
                   .mesh.place = place};
    SourceMesh *mesh = &p.mesh;
    if (draco.json)
        p.draco = gltf_unpack_draco(g, &draco, &mesh->corners);
    mesh->positions = attribute(&p, "POSITION");
    if (!draco.json)
        read_corners(&p, primitive, mode);
    drop_stray_triangles(mesh, primitive);
    mesh->normals = attribute(&p, "NORMAL");
    mesh->colors = attribute(&p, "COLOR_0");
    mesh->base_uvs = attribute_of_set(&p, "TEXCOORD", look->base.uv_set);
    if (look_glows(look))
        mesh->glow_uvs = attribute_of_set(&p, "TEXCOORD", look->glow.uv_set);
    mesh->targets = read_targets(&p, primitive);
    read_skin(&p, skin);
    draco_free(p.draco);
    add_mesh(g->b, mesh, look, rows);
    while (p.unpacked.count)
        free(p.unpacked.items[--p.unpacked.count]);
    free(p.unpacked.items);
    free((void *)mesh->targets);
    free(mesh->corners.items);
}

static void add_primitive(const Gltf *g, const Field *primitive, const Field *skin,
                          MeshRows *rows) {
    const size_t mode = (size_t)get_int(primitive, "mode", POINTS, TRIANGLE_FAN, TRIANGLES);
    gltf_check(primitive);
    const Field attributes = field_at(primitive, "attributes");
    if (mode < TRIANGLES)
        leave_out(mode == POINTS ? "points" : "lines");
    else if (!field_has(&attributes, "POSITION"))
        gltf_warn(primitive, NULL, "it has no positions, and is left out");
    else
        add_triangles(g, primitive, mode, skin, rows);
}

Slice gltf_mesh_list(const Gltf *g, const Field *node) {
    const Field mesh = gltf_item(g, GLTF_MESHES, node, "mesh");
    const Field skin = gltf_item(g, GLTF_SKINS, node, "skin");
    const size_t key[2] = {mesh.index, skin.index};
    Slice list;
    const json_t *known = json_object_getn(g->mesh_lists, (const char *)key, sizeof key);
    if (known)
        return *(Slice *)memcpy(&list, json_string_value(known), sizeof list);
    const Field primitives = field_at(&mesh, "primitives");
    MeshRows rows = {0};
    for (size_t i = 0, count = gltf_length(&primitives, NULL); i < count; i++) {
        const Field primitive = field_item(&primitives, i);
        add_primitive(g, &primitive, &skin, &rows);
    }
    list = add_mesh_list(g->b, &rows);
    need_memory(json_object_setn_new_nocheck(g->mesh_lists, (const char *)key, sizeof key,
                                             json_stringn_nocheck((char *)&list, sizeof list)) ==
                0);
    return list;
}
