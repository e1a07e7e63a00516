/* Inline meshes and model files. Each is loaded once, however many objects use it. */
#include "engine/input/find.h"
#include "engine/input/json_table.h"
#include "engine/kinds/draw/state_json.h"
#include "engine/kinds/scene/load/loader.h"
#include "engine/model/import.h"

static const char *const alpha_mode_names[] = {"opaque", "mask", "blend", NULL};

static Asset *add_asset(Loader *loader, const Field *field) {
    Asset *asset = map_alloc(&loader->scene->map, field, 1, sizeof *asset);
    return asset && field_allocated(field, ARRAY_PUSH(loader->scene->assets, asset)) ? asset : NULL;
}

static void remember(const Loader *loader, const Field *field, json_t *names, const char *name) {
    json_t *number = json_integer((json_int_t)loader->scene->assets.count - 1);
    field_allocated(field, json_object_set_new_nocheck(names, name, number) == 0);
}

static Asset *recall(const Loader *loader, const json_t *names, const char *name) {
    json_t *number = json_object_get(names, name);
    return number ? loader->scene->assets.items[json_integer_value(number)] : NULL;
}

static void read_vertices(Model *model, const Field *mesh) {
    TableReader positions = table_open(field_at(mesh, "positions"), ANY_LENGTH);
    const size_t count = positions.count;
    TableReader colors = table_open(field_at(mesh, "colors"), count),
                normals = table_open(field_at(mesh, "normals"), count),
                uvs = table_open(field_at(mesh, "uvs"), count);
    uint32_t plain = get_color(mesh, "color", 0x80808080);
    for (size_t i = 0; i < count && field_ok(mesh); i++) {
        Field position = table_row(&positions, i), color = table_row(&colors, i),
              normal = table_row(&normals, i), uv = table_row(&uvs, i);
        ModelVertex vertex = {.color = get_color(&color, NULL, plain)};
        get_floats(&position, NULL, 3, vertex.position);
        get_floats(&normal, NULL, 3, vertex.normal);
        get_floats(&uv, NULL, 2, vertex.uv);
        Vec unit = normalized(vec_of(vertex.normal));
        memcpy(vertex.normal, &unit, sizeof vertex.normal);
        field_allocated(mesh, ARRAY_PUSH(model->vertices, vertex));
    }
    table_close(&positions);
    table_close(&colors);
    table_close(&normals);
    table_close(&uvs);
}

static void read_triangles(Model *model, const Field *mesh) {
    TableReader triangles = table_open(field_at(mesh, "triangles"), ANY_LENGTH);
    const size_t count = triangles.count;
    if (count > 0 && model->vertices.count == 0)
        field_fail(mesh, "positions", "there are none for the triangles to use");
    for (size_t i = 0; i < count && field_ok(mesh); i++) {
        Field triangle = table_row(&triangles, i);
        int corners[3] = {0};
        get_ints(&triangle, NULL, 3, 0, (int)model->vertices.count - 1, corners);
        for (int c = 0; c < 3; c++)
            field_allocated(mesh, ARRAY_PUSH(model->indices, (uint32_t)corners[c]));
    }
    table_close(&triangles);
}

static Material read_material(Loader *loader, Model *model, const Field *mesh) {
    Field name = field_at(mesh, "texture"), wrap = field_at(mesh, "wrap");
    Texture texture =
        name.json ? texture_set_get(&loader->textures, loader->source, &name, false) : (Texture){0};
    field_allocated(mesh, ARRAY_PUSH(model->images, texture.image));
    if (name.json && !field_has(mesh, "uvs"))
        field_fail(mesh, "uvs", "a mesh with a texture needs them");
    bool has_alpha = texture.has_alpha;
    for (size_t i = 0; i < model->vertices.count; i++)
        has_alpha |= model->vertices.items[i].color >> 31 == 0;
    Material material = {
        .opacity_picture = NO_ROW, .mip = MIP_LINEAR, .lit = field_has(mesh, "normals")};
    material.filter = material.min_filter = get_choice(mesh, "filter", filter_names, FILTER_LINEAR);
    for (size_t i = 0; i < 2; i++) {
        Field axis =
            json_is_array(wrap.json) && field_length(&wrap, 2, 2) ? field_item(&wrap, i) : wrap;
        material.wrap[i] = get_choice(&axis, NULL, wrap_names, WRAP_REPEAT);
    }
    material.alpha_mode =
        get_choice(mesh, "alpha_mode", alpha_mode_names, has_alpha ? ALPHA_BLEND : ALPHA_OPAQUE);
    material.cutoff = get_int(mesh, "alpha_ref", 0, 255, 64);
    material.sides = get_flag(mesh, "cull", false) ? SIDES_FRONT : SIDES_BOTH;
    return material;
}

static Asset *read_inline_mesh(Loader *loader, const Field *field) {
    field_is_object(field, "positions triangles",
                    "colors color normals uvs texture filter wrap alpha_mode alpha_ref cull");
    Asset *asset = field_ok(field) ? add_asset(loader, field) : NULL;
    if (!asset)
        return NULL;
    Model *model = &asset->model;
    read_vertices(model, field);
    read_triangles(model, field);
    Material material = read_material(loader, model, field);
    uint32_t index_count = (uint32_t)model->indices.count;
    ModelMesh mesh = {.vertices.count = (uint32_t)model->vertices.count,
                      .indices.count = index_count};
    ModelNode node = {
        .matrix = IDENTITY, .has_matrix = true, .parent = NO_ROW, .meshes = {index_count, 1}};
    field_allocated(field, ARRAY_PUSH(model->materials, material) &&
                               ARRAY_PUSH(model->meshes, mesh) && ARRAY_PUSH(model->indices, 0) &&
                               ARRAY_PUSH(model->nodes, node) && ARRAY_PUSH(model->text, 0));
    if (!field_ok(field))
        return NULL;
    model_finish(model);
    return asset;
}

void read_meshes(Loader *loader, const Field *meshes) {
    for (Field mesh = {0}; field_next_member(meshes, &mesh);)
        if (read_inline_mesh(loader, &mesh))
            remember(loader, &mesh, loader->meshes, mesh.key);
}

Asset *read_mesh(Loader *loader, const Field *field) {
    const char *name = json_string_value(field->json);
    Asset *asset = name ? recall(loader, loader->meshes, name) : read_inline_mesh(loader, field);
    if (name && !asset)
        field_fail_unknown(field, NULL, "mesh", name, loader->meshes);
    return asset;
}

Asset *read_model(Loader *loader, const Field *field) {
    const Source *source = loader->source;
    const char *name = get_string(field, NULL, "");
    Asset *asset = recall(loader, loader->models, name);
    if (asset || !field_ok(field) || !(asset = add_asset(loader, field)))
        return asset;
    Error error;
    bool is_own = strcmp(name, OWN_FILE) == 0;
    const File *file =
        is_own ? source->file : find_file(source->files, source->file->path, name, &error);
    if (!file || !model_import(&asset->model, source, file, &error)) {
        if (file && !is_own)
            error_prefix(&error, "%.300s", file->path);
        field_fail_with(is_own ? &(Field){.reader = field->reader} : field, NULL, &error);
        return NULL;
    }
    asset->in_metres = true;
    source->map->info.is_still = is_own && asset->model.animations.count > 0;
    remember(loader, field, loader->models, name);
    if (asset->model.triangles == 0)
        map_warn(source->map, "%.300s has no triangles", is_own ? "the model" : file->path);
    for (size_t i = 0; i < asset->model.animations.count; i++) {
        const Animation *animation = &asset->model.animations.items[i];
        json_object_set_new(source->map->info.animations,
                            model_text(&asset->model, animation->name),
                            json_real(animation->seconds));
    }
    return asset;
}
