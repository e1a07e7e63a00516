/* The container, and the document as a whole. */
#include "engine/tools/importer/gltf/gltf.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static Bytes chunk_at(Bytes file, size_t offset) {
    uint32_t size = 0;
    if (file.size - offset >= CHUNK_HEADER)
        memcpy(&size, file.data + offset, sizeof size);
    if (file.size - offset < (size_t)CHUNK_HEADER + size)
        fail("the chunk at byte %zu runs past the end of the file; is it cut short?", offset);
    return (Bytes){file.data + offset + CHUNK_HEADER, size};
}

/* Gives its JSON. */
static Bytes open_glb(Bytes file, Bytes *binary) {
    if (file.size < GLB_HEADER)
        fail("the file ends at byte %zu, within its header; is it cut short?", file.size);
    if (file.data[4] != 2)
        fail("this is GLB version %d; only version 2 is read", file.data[4]);
    const Bytes text = chunk_at(file, GLB_HEADER);
    const size_t next = (GLB_HEADER + CHUNK_HEADER + text.size + 3) / 4 * 4;
    if (next < file.size)
        *binary = chunk_at(file, next);
    return (Bytes){text.data, strnlen((const char *)text.data, text.size)};
}

static void open_lists(Gltf *g) {
    static const char *const keys[GLTF_LISTS] = {
        "accessors", "animations", "buffers",  "bufferViews", "cameras", "images",  "materials",
        "meshes",    "nodes",      "samplers", "scenes",      "skins",   "textures"};
    for (GltfList list = 0; list < GLTF_LISTS; list++) {
        g->lists[list] = field_at(&g->root, keys[list]);
        g->made[list] = allocate(gltf_length(&g->lists[list], NULL) + 1, sizeof(Made));
    }
}

static void ask_for_all(const Gltf *g, GltfList list, Sought sought) {
    for (size_t i = 0; i < json_array_size(g->lists[list].json); i++) {
        const Field item = field_item(&g->lists[list], i);
        const char *uri = json_text(item.json, "uri"), *name = NULL;
        if (uri && !is_data_uri(uri))
            gltf_uri(&item, &name);
        if (name)
            ask_for(sought, "", name);
    }
}

void import_gltf(Builder *b, Bytes content, bool only_needs) {
    Error error;
    Reader reader = {&error};
    Gltf g = {b, .mesh_lists = json_object()};
    const Bytes text = bytes_start_with(content, "glTF") ? open_glb(content, &g.binary) : content;
    g.root = field_root(json_parse_gltf(text, &error), &reader);
    if (!g.root.json)
        gltf_stop(&g.root);
    const char *version = json_text(json_object_get(g.root.json, "asset"), "version");
    if (!version || version[0] != '2')
        fail("only glTF 2 is read, and this file's asset.version is %.20s",
             version ? version : "missing");
    open_lists(&g);
    if (only_needs) {
        ask_for_all(&g, GLTF_BUFFERS, SOUGHT_BUFFER);
        ask_for_all(&g, GLTF_IMAGES, SOUGHT_PICTURE);
        return;
    }
    gltf_check_extensions(&g);
    gltf_add_nodes(&g);
    gltf_add_animations(&g);
}
