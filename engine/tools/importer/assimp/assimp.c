/* Nodes and meshes. */
#include "engine/tools/importer/assimp/assimp.h"

#include "engine/tools/importer/polygon.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/version.h>
#include <stdio.h>
#include <stdlib.h>

const char *assimp_version(void) {
    static char text[48];
    snprintf(text, sizeof text, "Assimp %u.%u.%u", aiGetVersionMajor(), aiGetVersionMinor(),
             aiGetVersionPatch());
    return text;
}

void assimp_check_numbers(const void *floats, size_t count, const char *what) {
    if (!are_model_numbers(floats, count))
        fail("\"%.100s\" has a number that is " NOT_A_MODEL_NUMBER, what);
}

static Matrix matrix_of(const struct aiMatrix4x4 *m, const char *what) {
    assimp_check_numbers(m, 12, what);
    return (Matrix){{{m->a1, m->b1, m->c1, 0},
                     {m->a2, m->b2, m->c2, 0},
                     {m->a3, m->b3, m->c3, 0},
                     {m->a4, m->b4, m->c4, 1}}};
}

static double setting_of(const struct aiScene *scene, const char *key, double otherwise) {
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &all->mValues[i];
        if (strcmp(all->mKeys[i].data, key) == 0)
            return entry->mType == AI_INT32    ? *(const int32_t *)entry->mData
                   : entry->mType == AI_FLOAT  ? *(const float *)entry->mData
                   : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                               : otherwise;
    }
    return otherwise;
}

/* To metres, with Y up. Some versions of Assimp leave an FBX's own axes and unit, and some do not.
 */
static Matrix fbx_root(const struct aiScene *scene) {
    static const char *const keys[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const float unit = (float)(setting_of(scene, "UnitScaleFactor", 1) / 100);
    Matrix m = {.columns[3] = {0, 0, 0, 1}};
    for (int i = 0; i < 3; i++)
        m.columns[(int)clamp_float((float)setting_of(scene, keys[i][0], i), 0, 2)][i] =
            setting_of(scene, keys[i][1], 1) < 0 ? -unit : unit;
    assimp_check_numbers(&m, 16, "UnitScaleFactor");
    return m;
}

typedef ARRAY(const struct aiNode *) Nodes;

static void add_one_node(const Assimp *a, Nodes *nodes, const struct aiNode *node, int32_t parent) {
    const uint32_t row = add_node(a->b, node->mName.data, parent);
    ModelNode *ours = &a->b->model.nodes.items[row];
    ours->matrix = matrix_of(&node->mTransformation, node->mName.data);
    ours->has_matrix = true;
    if (!json_object_get(a->nodes, node->mName.data))
        json_object_set_new_nocheck(a->nodes, node->mName.data, json_integer(row));
    need_memory(ARRAY_PUSH(*nodes, node));
}

static void copy_influence(const void *influences, uint32_t vertex, Influence *out) {
    *out = ((const Influence *)influences)[vertex];
}

/* A vertex that follows no bone follows the mesh's node, which is made the last bone. */
static void read_skin(const Assimp *a, const struct aiMesh *mesh, uint32_t node, SourceMesh *out) {
    Model *model = &a->b->model;
    Influence *influences = allocate(mesh->mNumVertices, sizeof *influences);
    out->bones = (Slice){(uint32_t)model->bones.count, mesh->mNumBones + 1};
    for (uint32_t b = 0; b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        const json_t *row = json_object_get(a->nodes, bone->mName.data);
        if (!row)
            warn("%s follows \"%.100s\", which is not in the scene", out->place, bone->mName.data);
        const Bone ours = {matrix_of(&bone->mOffsetMatrix, bone->mName.data),
                           (uint32_t)json_integer_value(row)};
        need_memory(ARRAY_PUSH(model->bones, ours));
        for (unsigned w = 0; row && w < bone->mNumWeights; w++)
            if (bone->mWeights[w].mVertexId < mesh->mNumVertices)
                add_weight(&influences[bone->mWeights[w].mVertexId], b, bone->mWeights[w].mWeight);
    }
    need_memory(ARRAY_PUSH(model->bones, (Bone){IDENTITY, node}));
    for (unsigned v = 0; v < mesh->mNumVertices; v++)
        if (influences[v].weights[0] == 0)
            add_weight(&influences[v], mesh->mNumBones, 1);
    out->weigh = copy_influence;
    out->skin = influences;
}

static void read_faces(const struct aiMesh *mesh, SourceMesh *out) {
    if (mesh->mNumFaces == 0)
        leave_out("points");
    for (unsigned f = 0; mesh->mFaces && f < mesh->mNumFaces; f++) {
        const struct aiFace *face = &mesh->mFaces[f];
        for (unsigned i = 0; i < face->mNumIndices; i++)
            if (face->mIndices[i] >= mesh->mNumVertices)
                fail("%s: face %u names vertex %u, and there are only %u", out->place, f,
                     face->mIndices[i], mesh->mNumVertices);
        if (face->mNumIndices >= 3)
            cut_face(&out->positions, face->mIndices, face->mNumIndices, &out->corners);
        else if (face->mNumIndices > 0)
            leave_out(face->mNumIndices == 1 ? "points" : "lines");
    }
}

static Column uvs_of(const struct aiMesh *mesh, unsigned set) {
    const bool has_set = set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set];
    return float_column(mesh->mTextureCoords[has_set ? set : 0], mesh->mNumVertices, 3);
}

/* Without their alpha, which exporters fill with anything and viewers pass over. */
static Column colors_of(const struct aiMesh *mesh) {
    Column colors = float_column(mesh->mColors[0], mesh->mNumVertices, 3);
    colors.stride = sizeof **mesh->mColors;
    bool has_alpha = false;
    for (size_t v = 1; colors.width && v < colors.count; v++)
        has_alpha |= mesh->mColors[0][v].a != mesh->mColors[0][0].a;
    if (has_alpha)
        leave_out("vertices' alpha");
    return colors;
}

static void add_assimp_mesh(const Assimp *a, const struct aiMesh *mesh, uint32_t node,
                            MeshRows *rows) {
    if (!mesh->mVertices)
        return;
    char place[128];
    snprintf(place, sizeof place, "the mesh \"%.100s\"", mesh->mName.data);
    const Look *look = assimp_look(a, mesh->mMaterialIndex);
    SourceMesh source = {place,
                         .positions = float_column(mesh->mVertices, mesh->mNumVertices, 3),
                         .normals = float_column(mesh->mNormals, mesh->mNumVertices, 3),
                         .colors = colors_of(mesh),
                         .base_uvs = uvs_of(mesh, look->base.uv_set),
                         .glow_uvs = uvs_of(mesh, look->glow.uv_set)};
    read_faces(mesh, &source);
    if (mesh->mNumBones)
        read_skin(a, mesh, node, &source);
    if (mesh->mNumAnimMeshes)
        leave_out("morph targets");
    add_mesh(a->b, &source, look, rows);
    free(source.corners.items);
    free((void *)source.skin);
}

static void add_meshes(const Assimp *a, const Nodes *nodes) {
    const struct aiScene *scene = a->scene;
    MeshRows *made = allocate(scene->mNumMeshes, sizeof *made), rows = {0};
    for (uint32_t row = 0; row < nodes->count; row++) {
        for (unsigned n = 0; n < nodes->items[row]->mNumMeshes; n++) {
            const unsigned m = nodes->items[row]->mMeshes[n];
            if (m >= scene->mNumMeshes)
                fail("a node names mesh %u, and there are only %u", m, scene->mNumMeshes);
            if (made[m].count == 0)
                add_assimp_mesh(a, scene->mMeshes[m], row, &made[m]);
            for (size_t i = 0; i < made[m].count; i++)
                need_memory(ARRAY_PUSH(rows, made[m].items[i]));
        }
        a->b->model.nodes.items[row].meshes = add_mesh_list(a->b, &rows);
    }
    free(made);
}

static const struct aiScene *parse(Bytes content, FileType type) {
    static const char *const hints[] = {
        [FILE_COLLADA] = "dae", [FILE_FBX] = "fbx", [FILE_PLY] = "ply", [FILE_STL] = "stl"};
    /* Assimp would look for it without end. */
    if (type == FILE_PLY && !memmem(content.data, content.size, "end_header", 10))
        fail("the PLY header has no end_header; is the file cut short?");
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
        (const char *)content.data, (unsigned)content.size, 0, hints[type], settings);
    if (!scene || !scene->mRootNode)
        fail("it is %s that %s cannot read: %.600s; if Blender opens it, export it as glTF",
             file_type_phrase(type), assimp_version(), aiGetErrorString());
    return scene;
}

void import_with_assimp(Builder *b, Bytes content, FileType type) {
    const struct aiScene *scene =
        parse(type == FILE_COLLADA ? content : without_bom(content), type);
    const Assimp a = {b, scene, json_object(), allocate(scene->mNumMaterials, sizeof *a.looks),
                      allocate(scene->mNumTextures, sizeof *a.embedded)};
    Nodes nodes = {0};
    add_one_node(&a, &nodes, scene->mRootNode, NO_ROW);
    if (type == FILE_FBX)
        b->model.nodes.items[0].matrix = fbx_root(scene);
    for (size_t row = 0; row < nodes.count; row++)
        for (unsigned c = 0; c < nodes.items[row]->mNumChildren; c++)
            add_one_node(&a, &nodes, nodes.items[row]->mChildren[c], (int32_t)row);
    add_meshes(&a, &nodes);
    assimp_add_animations(&a);
    if (scene->mNumCameras)
        leave_out("the file's cameras");
    if (scene->mNumLights)
        leave_out("the file's lights");
    free(nodes.items);
}
