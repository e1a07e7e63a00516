/* From Assimp's scene to the model's tables. */
#include "engine/importer/importer.h"
#include "engine/limits.h"

#include <stdlib.h>

static Slice add_bytes(Model *model, Bytes bytes) {
    need_memory(model->text.count + bytes.size < UINT32_MAX &&
                ARRAY_RESERVE(model->text, bytes.size + 1));
    Slice slice = {(uint32_t)model->text.count, (uint32_t)bytes.size};
    if (bytes.size)
        memcpy(model->text.items + slice.first, bytes.data, bytes.size);
    model->text.count += bytes.size + 1;
    model->text.items[model->text.count - 1] = 0;
    return slice;
}

uint32_t add_text(Model *model, const char *text) {
    return add_bytes(model, text_bytes(text)).first;
}

int32_t add_picture(Model *model, const char *name, Bytes content) {
    static json_t *rows; /* by name */
    rows = rows ? rows : json_object();
    json_t *known = content.size ? NULL : json_object_get(rows, name);
    if (known)
        return (int32_t)json_integer_value(known);
    need_memory(json_object_set_new_nocheck(rows, name,
                                            json_integer((json_int_t)model->pictures.count)) == 0);
    Picture picture = {add_text(model, name)};
    picture.content = add_bytes(model, content);
    need_memory(ARRAY_PUSH(model->pictures, picture));
    return (int32_t)model->pictures.count - 1;
}

Look default_look(void) {
    return (Look){.material = {.picture = NO_ROW,
                               .filter = FILTER_LINEAR,
                               .min_filter = FILTER_LINEAR,
                               .mip = MIP_LINEAR,
                               .cutoff = 64,
                               .sides = SIDES_EACH,
                               .lit = true},
                  .color = {1, 1, 1, 1},
                  .uv_matrix = {{1, 0, 0}, {0, 1, 0}}};
}

/* x^(5/12) is x^(1/4) times the cube root of x^(1/2); Newton's method finds that without pow. */
static double srgb_of(double linear) {
    if (linear <= 0.0031308)
        return 12.92 * linear;
    double root = sqrt(linear), fourth = sqrt(root), sixth = sqrt(fourth);
    for (int i = 0; i < 5; i++)
        sixth = (2 * sixth + root / (sixth * sixth)) / 3;
    return 1.055 * fourth * sixth - 0.055;
}

static uint32_t baked_color(const Look *look, struct aiColor4D of_vertex) {
    const float factors[] = {of_vertex.r, of_vertex.g, of_vertex.b, of_vertex.a};
    int out[4];
    for (int c = 0; c < 4; c++) {
        double value = clamp_float(look->color[c] * factors[c], 0, 1);
        out[c] =
            (int)(0.5 + (c == 3 ? 128 * value : 255 * (look->is_linear ? srgb_of(value) : value)));
    }
    return rgba(out[0], out[1], out[2], look->material.alpha_mode == ALPHA_OPAQUE ? 128 : out[3]);
}

static Vec vec_from(struct aiVector3D v) {
    return (Vec){v.x, v.y, v.z, 0};
}

static void store(float out[3], Vec v) {
    for (int i = 0; i < 3; i++)
        out[i] = v[i];
}

/* Exporters leave NaN in the normals of degenerate faces. */
static Vec unit_normal(Vec normal) {
    return isfinite(dot(normal, normal)) ? normalized(normal) : (Vec){0};
}

static Vec face_normal(Vec a, Vec b, Vec c) {
    return unit_normal(cross(b - a, c - a));
}

/* For each of our vertices, which of Assimp's it is. A mesh without normals is flat-shaded, so
 * its triangles share none. */
typedef ARRAY(uint32_t) Origins;

/* Vertices are put in the order of their first use, so that drawing reads memory straight through.
 */
static Origins add_triangles(Model *model, const struct aiMesh *mesh, bool unshared) {
    Origins origins = {0};
    uint32_t *numbers = allocate(mesh->mNumVertices, sizeof *numbers); /* one more than ours */
    for (unsigned f = 0; f < mesh->mNumFaces; f++) {
        for (unsigned i = 0; mesh->mFaces[f].mNumIndices == 3 && i < 3; i++) {
            uint32_t index = mesh->mFaces[f].mIndices[i];
            if (index >= mesh->mNumVertices)
                fail("a triangle names vertex %u of %u", index, mesh->mNumVertices);
            if (unshared || !numbers[index]) {
                need_memory(ARRAY_PUSH(origins, index));
                numbers[index] = (uint32_t)origins.count;
            }
            need_memory(ARRAY_PUSH(model->indices, numbers[index] - 1));
        }
    }
    for (uint32_t v = 0; !unshared && v < mesh->mNumVertices; v++)
        need_memory(numbers[v] || ARRAY_PUSH(origins, v));
    free(numbers);
    return origins;
}

static Vec normal_at(const struct aiVector3D *normals, const struct aiVector3D *positions,
                     const Origins *origins, size_t v, bool unshared) {
    if (!unshared)
        return normals ? unit_normal(vec_from(normals[origins->items[v]])) : (Vec){0};
    const uint32_t *corners = origins->items + v / 3 * 3;
    return face_normal(vec_from(positions[corners[0]]), vec_from(positions[corners[1]]),
                       vec_from(positions[corners[2]]));
}

static void add_vertices(Model *model, const struct aiMesh *mesh, const Look *look,
                         const Origins *origins, bool unshared) {
    const struct aiVector3D *uvs = mesh->mTextureCoords[look->uv_set];
    uint32_t plain = baked_color(look, (struct aiColor4D){1, 1, 1, 1});
    for (size_t v = 0; v < origins->count; v++) {
        uint32_t from = origins->items[v];
        ModelVertex vertex = {.color = mesh->mColors[0] ? baked_color(look, mesh->mColors[0][from])
                                                        : plain};
        store(vertex.position, vec_from(mesh->mVertices[from]));
        store(vertex.normal, normal_at(mesh->mNormals, mesh->mVertices, origins, v, unshared));
        /* Assimp's V runs upwards, and our pictures' rows downwards. */
        for (int i = 0; uvs && i < 2; i++)
            vertex.uv[i] = look->uv_matrix[i][0] * uvs[from].x +
                           look->uv_matrix[i][1] * (1 - uvs[from].y) + look->uv_matrix[i][2];
        need_memory(ARRAY_PUSH(model->vertices, vertex));
    }
}

static void add_morph_target(Model *model, const ModelMesh *ours, const struct aiMesh *mesh,
                             const struct aiAnimMesh *target, const Origins *origins,
                             bool unshared) {
    if (target->mNumVertices != mesh->mNumVertices)
        fail("a morph target has %u vertices for a mesh of %u", target->mNumVertices,
             mesh->mNumVertices);
    const struct aiVector3D *positions = target->mVertices ? target->mVertices : mesh->mVertices;
    const struct aiVector3D *normals = target->mNormals ? target->mNormals : mesh->mNormals;
    for (size_t v = 0; v < origins->count; v++) {
        const ModelVertex *base = &model->vertices.items[ours->vertices.first + v];
        MorphDelta delta;
        store(delta.position, vec_from(positions[origins->items[v]]) - vec_of(base->position));
        store(delta.normal,
              normal_at(normals, positions, origins, v, unshared) - vec_of(base->normal));
        need_memory(ARRAY_PUSH(model->deltas, delta));
    }
}

/* Where only some of an OBJ's faces have normals, Assimp gives the others zeros. */
static void fill_in_normals(Model *model, const ModelMesh *mesh) {
    ModelVertex *vertices = model->vertices.items + mesh->vertices.first;
    for (uint32_t i = 0; i < mesh->indices.count; i++) {
        const uint32_t *corners = model->indices.items + mesh->indices.first + i - i % 3;
        float *normal = vertices[corners[i % 3]].normal;
        if (dot(vec_of(normal), vec_of(normal)) == 0)
            store(normal, face_normal(vec_of(vertices[corners[0]].position),
                                      vec_of(vertices[corners[1]].position),
                                      vec_of(vertices[corners[2]].position)));
    }
}

/* Keeps the heaviest, first. */
static void add_weight(Influence *influence, uint32_t bone, float weight) {
    for (int i = 0; i < INFLUENCES; i++) {
        if (weight <= influence->weights[i])
            continue;
        uint32_t lighter_bone = influence->bones[i];
        float lighter = influence->weights[i];
        influence->bones[i] = bone;
        influence->weights[i] = weight;
        bone = lighter_bone;
        weight = lighter;
    }
}

static Bone bone_of(const struct aiBone *bone, json_t *node_numbers) {
    const struct aiMatrix4x4 *m = &bone->mOffsetMatrix;
    json_t *node = json_object_get(node_numbers, bone->mName.data);
    if (!node)
        fail("a skin has a joint that is not in the scene");
    return (Bone){{{{m->a1, m->b1, m->c1, 0},
                    {m->a2, m->b2, m->c2, 0},
                    {m->a3, m->b3, m->c3, 0},
                    {m->a4, m->b4, m->c4, 1}}},
                  (uint32_t)json_integer_value(node)};
}

static void add_skin(Model *model, const struct aiMesh *mesh, const Origins *origins,
                     json_t *node_numbers) {
    Influence *influences = allocate(mesh->mNumVertices, sizeof *influences);
    for (uint32_t b = 0; b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        need_memory(ARRAY_PUSH(model->bones, bone_of(bone, node_numbers)));
        for (unsigned w = 0; w < bone->mNumWeights; w++)
            if (bone->mWeights[w].mVertexId < mesh->mNumVertices)
                add_weight(&influences[bone->mWeights[w].mVertexId], b, bone->mWeights[w].mWeight);
    }
    for (size_t v = 0; v < origins->count; v++) {
        Influence influence = influences[origins->items[v]];
        float *weights = influence.weights, sum = weights[0] + weights[1] + weights[2] + weights[3];
        for (int i = 0; sum > 0 && i < INFLUENCES; i++)
            weights[i] /= sum;
        need_memory(ARRAY_PUSH(model->influences, influence));
    }
    free(influences);
}

static void add_mesh(Model *model, const struct aiMesh *mesh, const Look *look,
                     json_t *node_numbers) {
    ModelMesh ours = {.vertices.first = (uint32_t)model->vertices.count,
                      .indices.first = (uint32_t)model->indices.count,
                      .bones = {(uint32_t)model->bones.count, mesh->mNumBones},
                      .first_influence = (uint32_t)model->influences.count,
                      .first_delta = (uint32_t)model->deltas.count,
                      .morph_targets = mesh->mNumAnimMeshes,
                      .material = mesh->mMaterialIndex};
    bool unshared = !mesh->mNormals && look->material.lit;
    Origins origins = add_triangles(model, mesh, unshared);
    ours.vertices.count = (uint32_t)origins.count;
    ours.indices.count = (uint32_t)model->indices.count - ours.indices.first;
    add_vertices(model, mesh, look, &origins, unshared);
    for (unsigned t = 0; t < mesh->mNumAnimMeshes; t++)
        add_morph_target(model, &ours, mesh, mesh->mAnimMeshes[t], &origins, unshared);
    if (mesh->mNormals)
        fill_in_normals(model, &ours);
    if (mesh->mNumBones)
        add_skin(model, mesh, &origins, node_numbers);
    need_memory(ARRAY_PUSH(model->meshes, ours));
    free(origins.items);
}

/* Returns each name's number. The list of nodes is its own queue. */
static json_t *add_nodes(Model *model, const struct aiNode *root) {
    typedef struct {
        const struct aiNode *node;
        int32_t parent;
    } Visit;
    ARRAY(Visit) queue = {0};
    json_t *numbers = json_object();
    need_memory(ARRAY_PUSH(queue, (Visit){root, NO_ROW}));
    for (size_t i = 0; i < queue.count; i++) {
        const struct aiNode *node = queue.items[i].node;
        if (queue.count > LIMIT_OBJECTS)
            fail("the model has over %d nodes", LIMIT_OBJECTS);
        ModelNode ours = {.rest = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}},
                          .parent = queue.items[i].parent,
                          .name = add_text(model, node->mName.data),
                          .meshes = {(uint32_t)model->indices.count, node->mNumMeshes}};
        need_memory(ARRAY_PUSH(model->nodes, ours));
        json_object_set_new(numbers, node->mName.data, json_integer((json_int_t)i));
        for (unsigned m = 0; m < node->mNumMeshes; m++)
            need_memory(ARRAY_PUSH(model->indices, node->mMeshes[m]));
        for (unsigned c = 0; c < node->mNumChildren; c++)
            need_memory(ARRAY_PUSH(queue, (Visit){node->mChildren[c], (int32_t)i}));
    }
    free(queue.items);
    return numbers;
}

void add_geometry(Model *model, const struct aiScene *scene, const Look *looks) {
    json_t *node_numbers = add_nodes(model, scene->mRootNode);
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        need_memory(ARRAY_PUSH(model->materials, looks[i].material));
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        if (mesh->mMaterialIndex >= scene->mNumMaterials || !mesh->mVertices)
            fail("a mesh has no positions or no material");
        add_mesh(model, mesh, &looks[mesh->mMaterialIndex], node_numbers);
    }
}
