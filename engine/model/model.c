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

_Static_assert(COUNT_OF(tables) == MODEL_TABLES, "every table crosses from the importer");

static void set_table(Model *model, size_t i, Table table) {
    memcpy((char *)model + tables[i].offset, &table, sizeof table);
}

Bytes model_table(const Model *model, size_t number) {
    const Table table = table_of(model, number);
    return (Bytes){(const uint8_t *)table.items, table.count * tables[number].row_size};
}

void model_take_table(Model *model, size_t number, Buffer *bytes) {
    const size_t count = bytes->size / tables[number].row_size;
    set_table(model, number, (Table){(char *)bytes->data, count, count});
    *bytes = (Buffer){0};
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
            set_table(model, i, (Table){items, table.count, table.count});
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
        model->parts += 1 + node->meshes.count;
        for (uint32_t n = 0; n < node->meshes.count; n++)
            model->triangles += node_mesh(model, node, n)->indices.count / 3;
    }
}
