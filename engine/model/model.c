#include "engine/model/model.h"

#include <stdlib.h>

/* Any ARRAY, seen without its type. */
typedef ARRAY(char) Table;

#define TABLE(name)                                                                                \
    { offsetof(Model, name), sizeof(*((Model *)NULL)->name.items) }

static const struct {
    size_t offset, row_size;
} tables[] = {
    TABLE(nodes),    TABLE(meshes),  TABLE(vertices),  TABLE(indices),  TABLE(influences),
    TABLE(deltas),   TABLE(bones),   TABLE(materials), TABLE(pictures), TABLE(animations),
    TABLE(channels), TABLE(cameras), TABLE(numbers),   TABLE(text),
};

static Table table_of(const Model *model, size_t i) {
    Table table;
    memcpy(&table, (const char *)model + tables[i].offset, sizeof table);
    return table;
}

void model_write(const Model *model, Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        Table table = table_of(model, i);
        buffer_append(out, &table.count, sizeof table.count);
        buffer_append(out, table.items, table.count * tables[i].row_size);
    }
}

bool model_read(Model *model, Bytes bytes) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        Table table = {0};
        if (bytes.size < sizeof table.count)
            return false;
        memcpy(&table.count, bytes.data, sizeof table.count);
        bytes = (Bytes){bytes.data + sizeof table.count, bytes.size - sizeof table.count};
        if (table.count > bytes.size / tables[i].row_size)
            return false;
        size_t size = table.count * tables[i].row_size;
        table.items = malloc(size + 1);
        if (!table.items)
            return false;
        table.capacity = table.count;
        memcpy(table.items, bytes.data, size);
        memcpy((char *)model + tables[i].offset, &table, sizeof table);
        bytes = (Bytes){bytes.data + size, bytes.size - size};
    }
    return model_is_sound(model);
}

size_t model_bytes(const Model *model) {
    size_t bytes = sizeof *model;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        bytes += table_of(model, i).capacity * tables[i].row_size;
    return bytes;
}

void model_free(Model *model) {
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        free(table_of(model, i).items);
    free(model->images.items);
}

const Animation *model_find_animation(const Model *model, const char *name) {
    for (size_t i = 0; name && i < model->animations.count; i++)
        if (strcmp(model_text(model, model->animations.items[i].name), name) == 0)
            return &model->animations.items[i];
    return NULL;
}

static float texel_density(const Model *model, const ModelMesh *mesh, const Image *image) {
    const ModelVertex *vertices = model->vertices.items + mesh->vertices.first;
    const uint32_t *index = model->indices.items + mesh->indices.first;
    double area = 0, uv_area = 0;
    for (uint32_t i = 0; i < mesh->indices.count; i += 3) {
        const ModelVertex *a = &vertices[index[i]], *b = &vertices[index[i + 1]],
                          *c = &vertices[index[i + 2]];
        Vec origin = vec_of(a->position);
        area += length_of(cross(vec_of(b->position) - origin, vec_of(c->position) - origin));
        uv_area += fabsf((b->uv[0] - a->uv[0]) * (c->uv[1] - a->uv[1]) -
                         (b->uv[1] - a->uv[1]) * (c->uv[0] - a->uv[0]));
    }
    return area > 0 ? (float)sqrt(uv_area * image->width * image->height / area) : 0;
}

/* Arrays grow with room to spare, which for a scene of many small meshes is most of its memory. */
static void shrink_tables(Model *model) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        Table table = table_of(model, i);
        char *items = table.count ? realloc(table.items, table.count * tables[i].row_size) : NULL;
        if (items)
            memcpy((char *)model + tables[i].offset, &(Table){items, table.count, table.count},
                   sizeof table);
    }
}

void model_finish(Model *model) {
    shrink_tables(model);
    for (size_t i = 0; i < model->meshes.count; i++) {
        ModelMesh *mesh = &model->meshes.items[i];
        const Image *image = model_image(model, &model->materials.items[mesh->material]);
        mesh->texel_density = image ? texel_density(model, mesh, image) : 0;
        mesh->box = EMPTY_BOX;
        for (uint32_t v = 0; v < mesh->vertices.count; v++)
            box_add(&mesh->box, vec_of(model->vertices.items[mesh->vertices.first + v].position));
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        model->pieces += 1 + node->meshes.count;
        for (uint32_t n = 0; n < node->meshes.count; n++)
            model->triangles += node_mesh(model, node, n)->indices.count / 3;
    }
}
