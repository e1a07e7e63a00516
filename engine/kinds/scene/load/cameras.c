#include "engine/kinds/scene/frame.h"
#include "engine/kinds/scene/load/loader.h"

#include <stdlib.h>

static void add_camera(Loader *loader, const Field *field, const char *name, SceneCamera camera) {
    Scene *scene = loader->scene;
    json_t *names = scene->map.info.cameras;
    /* A model's cameras may share a name. */
    json_t *unique = json_object_get(names, name)
                         ? json_sprintf("%s %zu", name, scene->cameras.count)
                         : json_string(name);
    json_t *number = json_integer((json_int_t)scene->cameras.count);
    field_allocated(field, json_object_set_new(names, json_string_value(unique), number) == 0 &&
                               ARRAY_PUSH(scene->cameras, camera));
    json_decref(unique);
}

static void read_camera(Loader *loader, const Field *field) {
    SceneCamera camera = {.type = CAMERA_KEYED};
    field_is_object(field, "eye target", "up fov");
    camera.eye = read_track(loader, field, "eye", TRACK_VECTOR, (Vec){0});
    camera.target = read_track(loader, field, "target", TRACK_VECTOR, (Vec){0});
    camera.up = read_track(loader, field, "up", TRACK_VECTOR, (Vec){0});
    camera.fov = read_track(loader, field, "fov", TRACK_NUMBER, (Vec){CAMERA_DEFAULT_FOV});
    if (camera.fov.count == 0)
        get_number(field, "fov", CAMERA_MIN_FOV, CAMERA_MAX_FOV, 0);
    if (!camera.eye.count && !camera.target.count &&
        length_of(camera.target.constant - camera.eye.constant) == 0)
        field_fail(field, "target", "it is where the eye is, so the camera looks nowhere");
    add_camera(loader, field, field->key, camera);
}

static void add_found_cameras(Loader *loader, const Field *field) {
    static const struct {
        const char *name;
        Vec direction;
    } framings[] = {
        {"iso", {-1, -0.8F, -1}}, {"front", {0, 0, -1}}, {"side", {-1, 0, 0}}, {"top", {0, -1, 0}}};
    const Scene *scene = loader->scene;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Model *model =
            scene->objects.items[i].asset ? &scene->objects.items[i].asset->model : NULL;
        for (size_t c = 0; model && c < model->cameras.count; c++)
            add_camera(loader, field, model_text(model, model->cameras.items[c].name),
                       (SceneCamera){.type = CAMERA_OF_MODEL,
                                     .object = i,
                                     .of_model = &model->cameras.items[c]});
    }
    for (size_t i = 0; i < COUNT_OF(framings); i++)
        add_camera(loader, field, framings[i].name,
                   (SceneCamera){.type = CAMERA_FRAMING, .target.constant = framings[i].direction});
}

/* The game's near and far planes suit things from about a metre to a kilometre across. */
static float scale_that_suits(const Box *bounds) {
    float size = length_of(bounds->high - bounds->low), scale = 1;
    while (size > 0x1p17F * scale && scale < 0x1p20F)
        scale *= 2;
    while (size < 48 * scale && scale > 0x1p-20F)
        scale /= 2;
    return scale;
}

/* A camera with no target of its own looks as far as the middle of the scene. */
static Vec target_of(const Scene *scene, const View *view, const Lens *lens) {
    json_t *number =
        view->camera_name ? json_object_get(scene->map.info.cameras, view->camera_name) : NULL;
    const SceneCamera *camera = &scene->cameras.items[json_integer_value(number)];
    if (camera->type == CAMERA_KEYED)
        return track_at(&camera->target, view->step);
    float depth = dot(box_centre(&scene->bounds) - lens->eye, lens->forward);
    float least = length_of(scene->bounds.high - scene->bounds.low) / 16;
    return lens->eye + lens->forward * fmaxf(depth, least);
}

/* No pixel depends on this, so it may use libm. */
static bool find_camera(const Map *map, const View *view, Camera *camera) {
    *camera = view->camera;
    if (view->has_camera)
        return true;
    const Scene *scene = (const Scene *)map;
    DrawList list = {0};
    Frame frame = {scene, view, &list};
    frame.placed = calloc(scene->objects.count + 1, sizeof *frame.placed);
    if (!frame.placed)
        return false;
    frame_place_objects(&frame);
    frame_set_camera(&frame);
    const Lens *lens = &frame.lens;
    float fov = (float)(atan(view->width / 2.0 / lens->scale[0]) * 360 / M_PI);
    *camera = camera_looking(lens->eye, target_of(scene, view, lens), -lens->down, fov);
    free(frame.placed);
    pose_free(&frame.pose);
    return !list.failed;
}

void read_cameras(Loader *loader, const Field *document) {
    Scene *scene = loader->scene;
    scene->map.info.find_camera = find_camera;
    Field cameras = field_at(document, "cameras"), scale = field_at(document, "depth_scale");
    for (Field camera = {0}; field_next_member(&cameras, &camera);)
        read_camera(loader, &camera);
    bool is_automatic =
        json_is_string(scale.json) && strcmp(json_string_value(scale.json), "auto") == 0;
    if (field_ok(document) && (scene->cameras.count == 0 || is_automatic))
        field_allocated(document, scene_measure(scene));
    /* Nested scales can overflow, and an infinite box would make the camera NaN. */
    scene->bounds = (Box){vec_clamp(scene->bounds.low, -0x1p60F, 0x1p60F),
                          vec_clamp(scene->bounds.high, -0x1p60F, 0x1p60F)};
    if (box_is_empty(&scene->bounds) || length_of(scene->bounds.high - scene->bounds.low) == 0) {
        Vec centre = box_is_empty(&scene->bounds) ? (Vec){0} : scene->bounds.low;
        scene->bounds = (Box){centre - 100, centre + 100};
    }
    scene->depth_scale = is_automatic ? scale_that_suits(&scene->bounds)
                                      : (float)get_number(&scale, NULL, 0x1p-20, 0x1p20, 1);
    if (field_ok(document) && scene->cameras.count == 0)
        add_found_cameras(loader, &cameras);
}
