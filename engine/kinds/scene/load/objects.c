#include "engine/input/limits.h"
#include "engine/kinds/scene/load/loader.h"
#include "render/support/integer.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const blend_names[] = {"mix", "add", "subtract", "cover", NULL};
static const char *const billboard_names[] = {"off", "full", "upright", NULL};

static bool *switch_of(Object *object, ActionType which) {
    return &object->switches[which - ACTION_Z_WRITE];
}

static MapObject new_label(Loader *loader, const Field *field, const char *name) {
    Map *map = &loader->scene->map;
    uint32_t id = (uint32_t)map->info.objects.count + 1;
    return (MapObject){id, map_add_object(map, field, id, name)};
}

/* A child starts as its parent is, in all but its place and its shape. */
static Object inherit(Loader *loader, const Field *field) {
    Object object = {.parent = NO_ROW,
                     .layer = layer_named(loader, "objects"),
                     .task = TASK_SCENE,
                     .switches = {true, true, true}};
    const char *name = get_string(field, "parent", NULL);
    json_t *numbers = name ? json_object_get(loader->objects, name) : NULL;
    if (name && !numbers)
        field_fail_unknown(field, "parent", "earlier object", name, loader->objects);
    if (!numbers)
        return object;
    object.parent =
        (int32_t)json_integer_value(json_array_get(numbers, json_array_size(numbers) - 1));
    const Object *parent = &loader->scene->objects.items[object.parent];
    object.label = parent->label;
    object.layer = parent->layer;
    object.task = parent->task;
    *switch_of(&object, ACTION_FOG_SWITCH) = parent->switches[ACTION_FOG_SWITCH - ACTION_Z_WRITE];
    object.fog_per_pixel = parent->fog_per_pixel;
    object.tint_rate = parent->tint_rate;
    object.tint = parent->tint;
    object.shadow = parent->shadow.asset ? (Shadow){0} : parent->shadow;
    return object;
}

/* A child is part of its parent in the id buffer, whatever it is called. */
static void read_name(Loader *loader, Object *object, const Field *field) {
    char label[32];
    snprintf(label, sizeof label, "object %zu", field->index);
    const char *name = get_string(field, "name", label);
    if (object->parent == NO_ROW && !(object->parts && !field_has(field, "name")))
        object->label = new_label(loader, field, name);
    object->namesake = (uint32_t)field->index;
    if (!field_has(field, "name"))
        return;
    object->own_name = map_string(&loader->scene->map, field, name);
    json_object_set(loader->scene->map.info.hideable, name, json_true());
    if (!json_object_get(loader->objects, name))
        json_object_set_new(loader->objects, name, json_array());
    json_t *numbers = json_object_get(loader->objects, name);
    field_allocated(field,
                    json_array_append_new(numbers, json_integer((json_int_t)field->index)) == 0);
    object->namesake = (uint32_t)json_integer_value(json_array_get(numbers, 0));
}

static void read_parts(Loader *loader, Object *object, const Field *field) {
    const Model *model = &object->asset->model;
    const char *prefix = get_string(field, "name", NULL);
    MapObject *parts = map_alloc(&loader->scene->map, field, model->nodes.count, sizeof *parts);
    for (size_t i = 0; i < model->nodes.count && field_ok(field); i++) {
        const ModelNode *node = &model->nodes.items[i];
        const size_t owner = node->is_instance ? (size_t)node->parent : i;
        char name[512];
        snprintf(name, sizeof name, "%s%s%s", prefix ? prefix : "", prefix ? "/" : "",
                 model_text(model, model->nodes.items[owner].name));
        if (node->meshes.count && !parts[owner].id)
            parts[owner] = new_label(loader, field, name);
        parts[i] = parts[owner];
    }
    object->parts = parts;
}

static json_t *animations_of(const Model *model) {
    json_t *names = json_object();
    for (size_t i = 0; i < model->animations.count; i++)
        json_object_set(names, model_text(model, model->animations.items[i].name), json_true());
    return names;
}

static json_t *read_animation_names(const Model *model, const Field *field) {
    json_t *known = field->json ? animations_of(model) : NULL,
           *names = animations_read(field, known);
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        if (!json_object_get(known, json_object_iter_key(at)))
            field_fail_unknown(field, NULL, "animation", json_object_iter_key(at), known);
    json_decref(known);
    return names;
}

static void read_playback(Loader *loader, Object *object, const Field *field) {
    const Model *model = &object->asset->model;
    const bool is_plain = json_is_string(field->json) || json_is_array(field->json);
    if (!is_plain)
        field_is_object(field, "name", "start speed loop");
    const Field names = field_at(field, is_plain ? NULL : "name");
    Playback *play = &object->playback;
    play->names = read_animation_names(model, &names);
    play->start = (float)get_int(field, "start", -LIMIT_STEPS, LIMIT_STEPS, 0);
    play->speed = (float)get_number(field, "speed", 0.001, 1000, 1);
    play->loop = get_flag(field, "loop", true);
    for (size_t i = 0; i < model->animations.count; i++) {
        const Animation *animation = &model->animations.items[i];
        /* Without any of its own, the object plays whichever a shot asks for. */
        float end =
            play->start + animation->seconds * (float)loader->scene->map.info.rate / play->speed;
        if (!play->names || json_object_get(play->names, model_text(model, animation->name)))
            loader->last_step =
                max_int(loader->last_step, (int)ceilf(fminf(end - 0.01F, LIMIT_STEPS - 1)));
    }
}

static void read_asset(Loader *loader, Object *object, const Field *field) {
    Field model = field_at(field, "model"), mesh = field_at(field, "mesh"),
          play = field_at(field, "animation");
    object->asset = model.json ? read_model(loader, &model) : read_mesh(loader, &mesh);
    if (!object->asset)
        return;
    object->shape = SHAPE_MODEL;
    loader->triangles += object->asset->model.triangles;
    loader->parts += object->asset->model.parts;
    read_playback(loader, object, &play);
    get_floats(field, "scroll", 2, object->scroll);
    if (get_flag(field, "parts", false))
        read_parts(loader, object, field);
}

static void read_sprite(Loader *loader, Object *object, const Field *sprite) {
    Field texture = field_at(sprite, "texture");
    field_is_object(sprite, "size", "texture color");
    object->shape = SHAPE_SPRITE;
    if (texture.json)
        object->picture = texture_set_get(&loader->textures, loader->source, &texture, false).image;
    object->size = read_track(loader, sprite, "size", TRACK_PAIR, (Vec){0});
    object->color = read_track(loader, sprite, "color", TRACK_COLOR, (Vec){128, 128, 128, 128});
    if (object->parent == NO_ROW)
        object->layer = layer_named(loader, "effects");
    *switch_of(object, ACTION_Z_WRITE) = *switch_of(object, ACTION_FOG_SWITCH) = false;
}

static void read_plate(Loader *loader, Object *object, const Field *plate) {
    Field color = field_at(plate, "color"), depth = field_at(plate, "depth");
    if (!field_is_object(plate, "color depth", ""))
        return;
    object->picture = texture_set_get(&loader->textures, loader->source, &color, false).image;
    Texture z = texture_set_get(&loader->textures, loader->source, &depth, true);
    if (!object->picture || !z.image)
        field_fail(object->picture ? &depth : &color, NULL, "the file is missing");
    else if (z.image->width != object->picture->width || z.image->height != object->picture->height)
        field_fail(&depth, NULL, "it is %d x %d, but the colour is %d x %d", z.image->width,
                   z.image->height, object->picture->width, object->picture->height);
    object->shape = SHAPE_PLATE;
    object->depth = z.image;
    object->z_mask = z.z_mask;
    object->fog_per_pixel = true;
    *switch_of(object, ACTION_FOG_SWITCH) = false;
}

static void read_shape(Loader *loader, Object *object, const Field *field) {
    Field sprite = field_at(field, "sprite"), plate = field_at(field, "plate");
    int assets = field_has(field, "model") + field_has(field, "mesh");
    if (assets + (sprite.json != NULL) + (plate.json != NULL) > 1)
        field_fail(field, NULL, "an object has only one of model, mesh, sprite and plate");
    else if (assets)
        read_asset(loader, object, field);
    else if (sprite.json)
        read_sprite(loader, object, &sprite);
    else if (plate.json)
        read_plate(loader, object, &plate);
    static const char *const for_assets[] = {"animation", "scroll", "parts"};
    for (size_t i = 0; !assets && i < COUNT_OF(for_assets); i++)
        if (field_has(field, for_assets[i]))
            field_fail(field, for_assets[i], "only a model or a mesh takes this");
}

static void read_own_fog(Object *object, const Field *fog) {
    bool *on = switch_of(object, ACTION_FOG_SWITCH);
    if (!json_is_object(fog->json)) {
        *on = get_flag(fog, NULL, *on);
        return;
    }
    field_is_object(fog, "", "rate color per_pixel");
    *on = true;
    object->tint_rate = (float)get_number(fog, "rate", 0, 100, 0);
    object->tint = get_color(fog, "color", 0) & 0xffffff;
    object->fog_per_pixel = get_flag(fog, "per_pixel", object->fog_per_pixel);
}

static void read_shadow(Loader *loader, Object *object, const Field *field) {
    Shadow *shadow = &object->shadow;
    Field mesh = field_at(field, "mesh");
    if (field->json) {
        shadow->on = json_is_object(field->json) ? field_is_object(field, "", "mesh length opacity")
                                                 : get_flag(field, NULL, false);
        shadow->asset = mesh.json ? read_mesh(loader, &mesh) : NULL;
        shadow->length = (float)get_number(field, "length", 0, FIELD_MAX_NUMBER, 0);
        shadow->opacity = (float)get_number(field, "opacity", 0, 1, 1);
    }
    if (shadow->on && field_ok(field))
        weld_asset(loader, field, shadow->asset ? shadow->asset : object->asset);
}

static Object read_object(Loader *loader, const Field *field) {
    field_is_object(
        field, "",
        "name parent model mesh sprite plate position rotation scale opacity layer task "
        "fog z_write visible blend billboard animation scroll shadow parts");
    Field fog = field_at(field, "fog"), shadow = field_at(field, "shadow");
    Object object = inherit(loader, field);
    read_shape(loader, &object, field);
    read_name(loader, &object, field);
    object.position = read_track(loader, field, "position", TRACK_VECTOR, (Vec){0});
    object.rotation = read_track(loader, field, "rotation", TRACK_VECTOR, (Vec){0});
    object.scale = read_track(loader, field, "scale", TRACK_SCALE, (Vec){1, 1, 1});
    object.opacity = read_track(loader, field, "opacity", TRACK_NUMBER, (Vec){1});
    object.layer = read_layer(loader, field, "layer", object.layer);
    object.task = get_int(field, "task", 0, 255, object.task);
    object.blend = get_choice(field, "blend", blend_names, BLEND_TYPE_MIX);
    object.billboard = json_is_boolean(field_at(field, "billboard").json)
                           ? get_flag(field, "billboard", false)
                           : get_choice(field, "billboard", billboard_names, BILLBOARD_OFF);
    *switch_of(&object, ACTION_Z_WRITE) =
        get_flag(field, "z_write", *switch_of(&object, ACTION_Z_WRITE));
    *switch_of(&object, ACTION_VISIBLE) = get_flag(field, "visible", true);
    read_own_fog(&object, &fog);
    read_shadow(loader, &object, &shadow);
    return object;
}

void read_objects(Loader *loader, const Field *objects) {
    size_t count = field_length(objects, 0, LIMIT_OBJECTS);
    for (size_t i = 0; i < count && field_ok(objects); i++) {
        Field field = field_item(objects, i);
        Object object = read_object(loader, &field);
        if (!field_allocated(objects, ARRAY_PUSH(loader->scene->objects, object)))
            json_decref(object.playback.names);
        Error error;
        if (loader->triangles > LIMIT_TRIANGLES || loader->parts > LIMIT_OBJECTS) {
            error_set(&error, ERROR_TOO_LARGE,
                      "a scene has at most %d triangles, and %d nodes and meshes", LIMIT_TRIANGLES,
                      LIMIT_OBJECTS);
            field_fail_with(objects, NULL, &error);
        }
    }
}
