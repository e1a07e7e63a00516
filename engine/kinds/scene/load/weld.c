/* Finding which triangles share edges, across the seams where UVs or normals split a vertex. */
#include "engine/kinds/scene/load/loader.h"

#include <stdlib.h>

/* The JSON object serves as a hash table. Returns the key's value, which is `fresh` if it is new,
 * or -1 if memory ran out. */
static int64_t intern(json_t *table, const void *key, size_t size, int64_t fresh) {
    json_t *known = json_object_getn(table, key, size);
    if (known)
        return json_integer_value(known);
    return json_object_setn_new_nocheck(table, key, size, json_integer(fresh)) == 0 ? fresh : -1;
}

static bool weld_mesh(const Model *model, const ModelMesh *mesh, Welded *out) {
    json_t *positions = json_object(), *edges = json_object();
    const uint32_t *indices = model->indices.items + mesh->indices.first;
    bool ok = true;
    for (uint32_t i = 0; ok && i < mesh->indices.count; i++) {
        /* Adding zero turns -0 into 0. */
        Vec at = vec_of(model->vertices.items[mesh->vertices.first + indices[i]].position) + 0.0F;
        int64_t vertex = intern(positions, &at, sizeof at, indices[i]);
        out[i].vertex = (uint32_t)vertex;
        ok = vertex >= 0;
    }
    for (uint32_t i = 0; ok && i < mesh->indices.count; i++) {
        uint32_t a = out[i].vertex, b = out[i - i % 3 + (i + 1) % 3].vertex;
        const uint32_t ends[2] = {a < b ? a : b, a < b ? b : a};
        int64_t edge = intern(edges, ends, sizeof ends, i + 1);
        out[i].edge = (int32_t)(a < b ? edge : -edge);
        ok = edge >= 0;
    }
    json_decref(positions);
    json_decref(edges);
    return ok;
}

void weld_asset(Loader *loader, const Field *field, Asset *asset) {
    if (!asset || asset->welded)
        return;
    const Model *model = &asset->model;
    Welded *welded = map_alloc(&loader->scene->map, field, model->indices.count, sizeof *welded);
    for (size_t i = 0; i < model->meshes.count && field_ok(field); i++)
        field_allocated(field, weld_mesh(model, &model->meshes.items[i],
                                         welded + model->meshes.items[i].indices.first));
    asset->welded = welded;
}
