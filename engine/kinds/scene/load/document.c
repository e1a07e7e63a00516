/* A scene's top level, with its surroundings: lights, fog, zones, shades and shadows. */
#include "engine/input/limits.h"
#include "engine/kinds/scene/load/loader.h"

json_t *bare_model_scene(void) {
    return json_pack("{sssss[iii]s[{sssb}]}", "kind", "scene", "depth_scale", "auto", "background",
                     72, 84, 104, "objects", "model", OWN_FILE, "parts", true);
}

static Zone read_surroundings(Loader *loader, const Field *field, Zone zone) {
    Field fog = field_at(field, "fog");
    if (fog.json)
        zone.fog = read_fog(&fog, "near far");
    if (fog.json && zone.fog.on)
        zone.background = zone.fog.color | rgba(0, 0, 0, 128);
    zone.background = get_color(field, "background", zone.background);
    get_color(field, "ambient", 0); /* refuses keys */
    zone.ambient = read_track(loader, field, "ambient", TRACK_COLOR, zone.ambient).constant;
    return zone;
}

static void read_zones(Loader *loader, const Field *zones) {
    Scene *scene = loader->scene;
    for (size_t i = 0, count = field_length(zones, 0, SIZE_MAX); i < count && field_ok(zones);
         i++) {
        Field field = field_item(zones, i);
        field_is_object(&field, "min max", "name fog background ambient");
        get_string(&field, "name", NULL);
        Zone zone = read_surroundings(loader, &field, scene->outside);
        zone.box = EMPTY_BOX;
        for (int end = 0; end < 2; end++) {
            float corner[3] = {0};
            get_floats(&field, end ? "max" : "min", 3, corner);
            box_add(&zone.box, vec_of(corner));
        }
        field_allocated(zones, ARRAY_PUSH(scene->zones, zone));
    }
}

/* After every light of its priority or higher. */
static void add_light(Scene *scene, const Field *field, Light light) {
    if (!field_allocated(field, ARRAY_PUSH(scene->lights, light)))
        return;
    Light *at = &scene->lights.items[scene->lights.count - 1];
    for (; at > scene->lights.items && at[-1].priority < light.priority; at--)
        at[0] = at[-1];
    *at = light;
}

static Light read_light(Loader *loader, const Field *field) {
    static const char *const types[] = {"distant", "point", "omni", NULL};
    field_is_object(field, "type", NULL);
    Light light = {.is_distant = get_choice(field, "type", types, 0) == 0};
    if (light.is_distant)
        field_is_object(field, "type direction", "color intensity priority");
    else
        field_is_object(field, "type position", "color intensity start end priority");
    light.place = read_track(loader, field, light.is_distant ? "direction" : "position",
                             TRACK_VECTOR, (Vec){0});
    light.color = read_track(loader, field, "color", TRACK_COLOR, (Vec){255, 255, 255});
    light.intensity = read_track(loader, field, "intensity", TRACK_NUMBER, (Vec){1});
    light.start = (float)get_number(field, "start", 0, FIELD_MAX_NUMBER, 0);
    light.end = (float)get_number(field, "end", 0, FIELD_MAX_NUMBER, 0);
    light.priority = get_int(field, "priority", -1000, 1000, light.is_distant ? -1 : 0);
    return light;
}

/* Without `lights`: one from above and in front, and a weaker one that keeps far sides apart. */
static void read_lights(Loader *loader, const Field *lights) {
    enum { MOST_LIGHTS = 4096 };
    static const Vec directions[] = {{-0.3F, -0.75F, -0.6F}, {0.8F, -0.1F, 0.5F}};
    for (size_t i = 0; !lights->json && i < COUNT_OF(directions); i++)
        add_light(loader->scene, lights,
                  (Light){track_constant(directions[i]), track_constant((Vec){255, 255, 255}),
                          track_constant((Vec){i ? 0.25F : 0.625F}), true});
    for (size_t i = 0, count = field_length(lights, 0, MOST_LIGHTS); i < count; i++) {
        Field light = field_item(lights, i);
        add_light(loader->scene, lights, read_light(loader, &light));
    }
}

static void read_shades(Loader *loader, const Field *shades) {
    enum { MOST_SHADES = 16 };
    for (size_t i = 0, count = field_length(shades, 0, MOST_SHADES); i < count; i++) {
        Field field = field_item(shades, i);
        field_is_object(&field, "depth", "size alpha layer");
        Shade shade = {.size = {256, 128}};
        shade.depth = (float)get_number(&field, "depth", 0, FIELD_MAX_NUMBER, 0);
        get_ints(&field, "size", 2, 1, TARGET_MAX_SIDE, shade.size);
        shade.alpha = get_int(&field, "alpha", 0, 255, 0x48);
        shade.layer = read_layer(loader, &field, "layer", layer_named(loader, "system"));
        field_allocated(shades, ARRAY_PUSH(loader->scene->shades, shade));
    }
}

/* They fall along the first distant light, or else straight down. */
static void read_shadows(Loader *loader, const Field *shadows) {
    Scene *scene = loader->scene;
    field_is_object(shadows, "", "direction darkness layer");
    scene->shadow_direction =
        read_track(loader, shadows, "direction", TRACK_VECTOR, (Vec){0, -1, 0});
    for (size_t i = scene->lights.count; i-- > 0 && !field_has(shadows, "direction");)
        if (scene->lights.items[i].is_distant)
            scene->shadow_direction = scene->lights.items[i].place;
    scene->shadow_darkness = get_int(shadows, "darkness", 0, 128, scene->is_cutscene ? 0x20 : 0x30);
    scene->shadow_layer = read_layer(loader, shadows, "layer", layer_named(loader, "shadows"));
}

static void read_length(Loader *loader, const Field *document) {
    Scene *scene = loader->scene;
    Field cutscene = field_at(document, "cutscene");
    if (field_is_object(&cutscene, "last_frame", "") && field_has(document, "steps"))
        field_fail(document, "steps", "a cutscene's length is its last_frame plus 3");
    int steps = get_int(document, "steps", 1, LIMIT_STEPS, loader->last_step + 1);
    scene->script.last_frame = get_int(&cutscene, "last_frame", 1, LIMIT_STEPS - 3, steps - 1);
    scene->map.info.steps = scene->script.last_frame + (scene->is_cutscene ? 3 : 1);
    if (field_ok(document))
        field_allocated(document, script_prepare(&scene->script, scene->map.info.steps));
}

static void read_textures(Loader *loader, const Field *textures) {
    loader->textures.may_be_missing = true;
    texture_set_read(&loader->textures, loader->source, textures);
}

static void read_document(Loader *loader, const Field *document) {
    static const struct {
        const char *key;
        void (*read)(Loader *loader, const Field *field);
    } parts[] = {
        {"layers", read_layers},   {"textures", read_textures}, {"meshes", read_meshes},
        {"objects", read_objects}, {"lights", read_lights},     {"zones", read_zones},
        {"shades", read_shades},   {"shadows", read_shadows},   {NULL, read_cameras},
        {NULL, read_script},       {NULL, read_length},
    };
    Scene *scene = loader->scene;
    field_is_object(document, "kind",
                    MAP_COMMON_KEYS
                    " steps cutscene background fog ambient zones lights cameras clipping "
                    "depth_scale layers textures meshes objects shades shadows effects cues notes");
    scene->is_cutscene = field_has(document, "cutscene");
    scene->clips_as_the_game =
        get_choice(document, "clipping", (const char *[]){"cut", "console", NULL}, 0);
    scene->outside = read_surroundings(
        loader, document, (Zone){.ambient = {120, 120, 120}, .background = rgba(0, 0, 0, 128)});
    for (size_t i = 0; i < COUNT_OF(parts) && field_ok(document); i++) {
        Field part = field_at(document, parts[i].key);
        parts[i].read(loader, &part);
    }
}

void scene_load(const Source *source, const Field *document) {
    Scene *scene = (Scene *)source->map;
    Loader loader = {scene,
                     source,
                     .layers = json_object(),
                     .meshes = json_object(),
                     .models = json_object(),
                     .objects = json_object()};
    read_document(&loader, document);
    scene->map.info.bytes =
        scene->objects.capacity * sizeof(Object) + scene->script.noises.capacity * sizeof(Noise);
    for (size_t i = 0; i < scene->assets.count; i++)
        scene->map.info.bytes += model_bytes(&scene->assets.items[i]->model);
    if (field_ok(document))
        outline_scene(scene, document->json);
    texture_set_free(&loader.textures);
    json_decref(loader.layers);
    json_decref(loader.meshes);
    json_decref(loader.models);
    json_decref(loader.objects);
}
