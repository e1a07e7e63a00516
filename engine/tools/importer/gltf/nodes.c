/* The scene's tree: its nodes, breadth first, and their cameras and instances. */
#include "engine/tools/importer/gltf/gltf.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const Gltf *g;
    size_t count;          /* of the file's nodes */
    size_t *parents;       /* by those: one more than its parent's number, or 0 */
    ARRAY(size_t) numbers; /* by row */
    size_t with_children;  /* how many rows have had theirs added */
} Tree;

static Field node_numbered(const Tree *tree, size_t number) {
    return field_item(&tree->g->lists[GLTF_NODES], number);
}

typedef struct {
    char text[48];
} Label;

static const char *name_of(const Field *node, const Field *part, const char *sort, size_t number,
                           Label *label) {
    const char *name = gltf_text(field_has(node, "name") ? node : part, "name");
    snprintf(label->text, sizeof label->text, "%s %zu", sort, number);
    return name && *name ? name : label->text;
}

static void place(Tree *tree, const Field *node, int32_t parent) {
    const Gltf *g = tree->g;
    Made *made = gltf_made(g, GLTF_NODES, node);
    if (made->is_made)
        fail("nodes[%zu] is in the scene twice; a node has one parent at most", node->index);
    const Field mesh = gltf_item(g, GLTF_MESHES, node, "mesh");
    Label label;
    const uint32_t row = add_node(g->b, name_of(node, &mesh, "node", node->index, &label), parent);
    *made = (Made){true, .row = (int32_t)row};
    need_memory(ARRAY_PUSH(tree->numbers, node->index));
    ModelNode *ours = &g->b->model.nodes.items[row];
    Trs *rest = &ours->rest;
    rest->position = gltf_vector(node, "translation", 3, rest->position);
    rest->rotation = quaternion_normalized(gltf_vector(node, "rotation", 4, rest->rotation));
    rest->scale = gltf_vector(node, "scale", 3, rest->scale);
    float matrix[16] = {0};
    ours->has_matrix = gltf_floats(node, "matrix", 16, matrix);
    memcpy(&ours->matrix, matrix, sizeof matrix);
}

static Field listed_node(const Tree *tree, const Field *list, size_t i) {
    const Field item = field_item(list, i);
    return gltf_needed_item(tree->g, GLTF_NODES, &item, NULL);
}

static void place_list(Tree *tree, const Field *owner, const char *key, int32_t parent) {
    const Field list = field_at(owner, key);
    for (size_t i = 0, count = gltf_length(&list, NULL); i < count; i++) {
        const Field node = listed_node(tree, &list, i);
        place(tree, &node, parent);
    }
}

static void place_descendants(Tree *tree) {
    for (; tree->with_children < tree->numbers.count; tree->with_children++) {
        const Field node = node_numbered(tree, tree->numbers.items[tree->with_children]);
        place_list(tree, &node, "children", (int32_t)tree->with_children);
    }
}

static void find_parents(Tree *tree) {
    tree->parents = allocate(tree->count, sizeof *tree->parents);
    for (size_t n = 0; n < tree->count; n++) {
        const json_t *children = json_object_get(node_numbered(tree, n).json, "children");
        for (size_t i = 0; i < json_array_size(children); i++) {
            const double child = json_number_value(json_array_get(children, i));
            if (child >= 0 && child < (double)tree->count)
                tree->parents[(size_t)child] = n + 1;
        }
    }
}

/* A file with no scenes shows all that it has. */
static void place_scene(Tree *tree) {
    const Gltf *g = tree->g;
    const Field chosen = gltf_item(g, GLTF_SCENES, &g->root, "scene");
    const Field scene = chosen.json ? chosen : field_item(&g->lists[GLTF_SCENES], 0);
    place_list(tree, &scene, "nodes", NO_ROW);
    for (size_t n = 0; !scene.json && n < tree->count; n++) {
        const Field node = node_numbered(tree, n);
        if (!tree->parents[n])
            place(tree, &node, NO_ROW);
    }
    place_descendants(tree);
}

/* Some exporters leave a skeleton out of the scene that its mesh is in. */
static void place_joints(Tree *tree, const Field *skin) {
    const Field joints = field_at(skin, "joints");
    for (size_t i = 0, count = gltf_length(&joints, NULL); i < count; i++) {
        const Field joint = listed_node(tree, &joints, i);
        if (gltf_made(tree->g, GLTF_NODES, &joint)->is_made)
            continue;
        size_t top = joint.index;
        for (size_t steps = 0; steps < tree->count && tree->parents[top]; steps++)
            top = tree->parents[top] - 1;
        const Field root = node_numbered(tree, top);
        place(tree, &root, NO_ROW);
        place_descendants(tree);
    }
}

static Slice add_rest_weights(const Gltf *g, const Field *node, const ModelNode *ours) {
    Model *model = &g->b->model;
    const Field mesh = gltf_item(g, GLTF_MESHES, node, "mesh");
    const Field list = field_at(field_has(node, "weights") ? node : &mesh, "weights");
    Slice weights = {(uint32_t)model->numbers.count};
    for (uint32_t n = 0; n < ours->meshes.count; n++)
        if (node_mesh(model, ours, n)->morph_targets > weights.count)
            weights.count = node_mesh(model, ours, n)->morph_targets;
    for (size_t i = 0; i < weights.count; i++) {
        const Field weight = field_item(&list, i);
        need_memory(ARRAY_PUSH(model->numbers, gltf_number(&weight, NULL, 0)));
    }
    return weights;
}

static void add_camera(const Gltf *g, const Field *node, uint32_t row) {
    Model *model = &g->b->model;
    const Field camera = gltf_item(g, GLTF_CAMERAS, node, "camera");
    const Field lens = field_at(&camera, "perspective");
    if (camera.json && !lens.json)
        warn("an orthographic camera is left out");
    if (!lens.json)
        return;
    Label label;
    ModelCamera ours = {
        add_text(g->b, name_of(node, &camera, "camera", model->cameras.count, &label)), row};
    ours.y_fov = clamp_float(gltf_number(&lens, "yfov", 0.8F), 0.001F, 3.1F);
    ours.aspect = clamp_float(gltf_number(&lens, "aspectRatio", 0), 0, 4096);
    need_memory(ARRAY_PUSH(model->cameras, ours));
}

/* Each copy becomes a child, which takes over the node's meshes. */
static void add_instances(const Gltf *g, const Field *attributes, uint32_t row) {
    static const char *const keys[] = {"TRANSLATION", "ROTATION", "SCALE"};
    Model *model = &g->b->model;
    Column columns[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        const Field accessor = gltf_item(g, GLTF_ACCESSORS, attributes, keys[i]);
        columns[i] = gltf_column(g, &accessor);
        if (accessor.json && count && columns[i].count != count)
            gltf_fail(attributes, keys[i], "it has %zu values, not %zu", columns[i].count, count);
        count = accessor.json ? columns[i].count : count;
    }
    if (field_has(attributes, "_COLOR_0"))
        leave_out("instances' own colours");
    for (size_t n = 0; n < count; n++) {
        const uint32_t child = add_node(g->b, "", (int32_t)row);
        ModelNode *ours = &model->nodes.items[child];
        Vec *parts[] = {&ours->rest.position, &ours->rest.rotation, &ours->rest.scale};
        for (size_t i = 0; i < 3; i++) {
            *parts[i] = columns[i].count ? column_at(&columns[i], n, *parts[i]) : *parts[i];
            for (int axis = 0; axis < 4; axis++)
                if (!is_model_number((*parts[i])[axis]))
                    gltf_fail(attributes, keys[i], "it has a number that is " NOT_A_MODEL_NUMBER);
        }
        ours->rest.rotation = quaternion_normalized(ours->rest.rotation);
        ours->is_instance = true;
        ours->meshes = model->nodes.items[row].meshes;
        ours->weights = model->nodes.items[row].weights;
    }
    if (count)
        model->nodes.items[row].meshes.count = 0;
}

static void fill(const Gltf *g, const Field *node, uint32_t row) {
    const Field extensions = gltf_extensions(node);
    const Field instancing = field_at(&extensions, "EXT_mesh_gpu_instancing");
    const Field attributes = field_at(&instancing, "attributes");
    ModelNode *ours = &g->b->model.nodes.items[row];
    ours->meshes = gltf_mesh_list(g, node);
    ours->weights = add_rest_weights(g, node, ours);
    add_camera(g, node, row);
    if (ours->meshes.count)
        add_instances(g, &attributes, row);
}

void gltf_add_nodes(const Gltf *g) {
    Tree tree = {g, json_array_size(g->lists[GLTF_NODES].json)};
    find_parents(&tree);
    place_scene(&tree);
    const size_t shown = tree.numbers.count;
    for (size_t row = 0; row < shown; row++) {
        const Field node = node_numbered(&tree, tree.numbers.items[row]);
        const Field skin = gltf_item(g, GLTF_SKINS, &node, "skin");
        place_joints(&tree, &skin);
    }
    /* In the file's order, which is that of its cameras. */
    for (size_t n = 0; n < tree.count; n++) {
        const Field node = node_numbered(&tree, n);
        const Made *made = gltf_made(g, GLTF_NODES, &node);
        if (made->is_made && (size_t)made->row < shown)
            fill(g, &node, (uint32_t)made->row);
    }
    free(tree.parents);
    free(tree.numbers.items);
}
