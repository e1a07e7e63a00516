#include "engine/importer/importer.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <strings.h>

/* Assimp is given all the material files as one. */
typedef struct {
    Buffer text;
    json_t *folders; /* by material: the path up to its file's name */
} Libraries;

static Bytes trimmed(const uint8_t *start, const uint8_t *end) {
    while (start < end && *start <= ' ')
        start++;
    while (start < end && end[-1] <= ' ')
        end--;
    return (Bytes){start, (size_t)(end - start)};
}

static Bytes after(Bytes text, size_t skipped) {
    return trimmed(text.data + skipped, text.data + text.size);
}

/* Takes the next line from `rest`, without the space around it. */
static Bytes take_line(Bytes *rest) {
    size_t length = 0;
    while (length < rest->size && rest->data[length] != '\n' && rest->data[length] != '\r')
        length++;
    Bytes line = trimmed(rest->data, rest->data + length);
    *rest = after(*rest, length);
    return line;
}

static void append_line(Buffer *text, Bytes line) {
    buffer_append(text, line.data, line.size);
    buffer_append(text, "\n", 1);
}

static void add_materials(Libraries *libraries, Bytes content, const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr("/\\", path[length - 1]))
        length--;
    for (Bytes rest = without_bom(content); rest.size;) {
        Bytes line = take_line(&rest);
        append_line(&libraries->text, line);
        if (length == 0 || !bytes_start_with(line, "newmtl"))
            continue;
        Bytes name = after(line, strlen("newmtl"));
        json_object_setn_new_nocheck(libraries->folders, (const char *)name.data, name.size,
                                     json_stringn_nocheck(path, length));
    }
}

/* The file is fetched here, where a missing one can be named. */
static void add_library(Libraries *libraries, Bytes name) {
    if (name.size >= 2 && name.data[0] == '"' && name.data[name.size - 1] == '"')
        name = (Bytes){name.data + 1, name.size - 2};
    char *path = strndup((const char *)name.data, name.size);
    Buffer content = {0};
    need_memory(path != NULL);
    if (request_file(path, &content))
        add_materials(libraries, buffer_bytes(&content), path);
    else
        warn("material file %s", (const char *)content.data);
    buffer_free(&content);
    free(path);
}

static bool ends_in_mtl(const uint8_t *text, size_t size) {
    size -= size > 0 && text[size - 1] == '"';
    return size >= 4 && strncasecmp((const char *)text + size - 4, ".mtl", 4) == 0;
}

/* Spaces part the names on a line, but exporters also leave them inside a name. */
static void add_libraries(Libraries *libraries, Bytes names) {
    while (names.size) {
        size_t length = 0;
        while (length < names.size &&
               (names.data[length] > ' ' || !ends_in_mtl(names.data, length)))
            length++;
        add_library(libraries, (Bytes){names.data, length});
        names = after(names, length);
    }
}

/* Assimp takes a comment after a face for more of its corners. Names may hold a #. */
static Bytes without_comment(Bytes line) {
    const uint8_t *mark = memchr(line.data, '#', line.size);
    return mark && strchr("vflp", line.data[0]) ? trimmed(line.data, mark) : line;
}

static void offer_obj(Bytes content, Libraries *libraries) {
    Buffer text = {0};
    buffer_printf(&text, "mtllib model.mtl\n");
    buffer_printf(&libraries->text, "# all of the model's materials\n");
    for (Bytes rest = content; rest.size;) {
        Bytes line = take_line(&rest);
        if (bytes_start_with(line, "mtllib"))
            add_libraries(libraries, after(line, strlen("mtllib")));
        else
            append_line(&text, without_comment(line));
    }
    need_memory(!text.failed && !libraries->text.failed);
    offer_file("model.obj", buffer_bytes(&text));
    offer_file("model.mtl", buffer_bytes(&libraries->text));
}

/* Exporters differ on whether a path starts at the material's file or at the model. */
static int32_t picture_of(Model *model, const struct aiMaterial *material, const char *path,
                          const Libraries *libraries) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    const char *folder = json_string_value(json_object_get(libraries->folders, name.data));
    Buffer beside = {0}, content = {0};
    buffer_printf(&beside, "%s%s", folder ? folder : "", path);
    need_memory(!beside.failed);
    if (folder && request_file((const char *)beside.data, &content))
        path = (const char *)beside.data;
    int32_t row = add_picture(model, path, (Bytes){0});
    buffer_free(&beside);
    buffer_free(&content);
    return row;
}

static Look look_of(Model *model, const struct aiMaterial *material, const Libraries *libraries) {
    Look look = default_look();
    struct aiString path;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    struct aiColor4D color;
    /* Exporters leave Kd at any value under a texture, and viewers show the texture as it is. */
    if (aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &path, NULL, NULL, NULL, NULL,
                             modes, NULL) == aiReturn_SUCCESS)
        look.material.picture = picture_of(model, material, path.data, libraries);
    else if (aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS)
        memcpy(look.color, (float[]){color.r, color.g, color.b}, 3 * sizeof(float));
    for (int i = 0; i < 2; i++)
        look.material.wrap[i] = modes[i] == aiTextureMapMode_Clamp ? WRAP_CLAMP : WRAP_REPEAT;
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &look.color[3], NULL);
    if (look.color[3] < 1)
        look.material.alpha_mode = ALPHA_BLEND;
    else if (aiGetMaterialTextureCount(material, aiTextureType_OPACITY))
        look.material.alpha_mode = ALPHA_MASK;
    return look;
}

void import_obj(Model *model, Bytes content) {
    Libraries libraries = {.folders = json_object()};
    offer_obj(without_bom(content), &libraries);
    const struct aiScene *scene = assimp_import("model.obj");
    Look *looks = allocate(scene->mNumMaterials, sizeof *looks);
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        looks[i] = look_of(model, scene->mMaterials[i], &libraries);
    add_geometry(model, scene, looks);
    free(looks);
}
