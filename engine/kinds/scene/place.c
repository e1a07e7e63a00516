/* Where everything is at a step: objects, their poses and switches, the camera and its zone. */
#include "engine/kinds/scene/frame.h"

/* A task sees what the effect task's cues did in this step only if it runs after it. */
static bool runs_after_cues(const Frame *frame, int task) {
    return task > frame->scene->effect_task;
}

static bool has_acted(const Frame *frame, const Event *event, bool after_cues) {
    return event->step < frame->view->step + after_cues;
}

/* Each action is noted once for its name, however many objects share that. */
static void note_cues(Frame *frame) {
    const Script *script = &frame->scene->script;
    for (size_t e = 0; e < script->events.count; e++) {
        const Action *action = script->events.items[e].action;
        if (action->type < ACTION_Z_WRITE || action->type == ACTION_FOG)
            continue;
        for (int after = 0; after < 2; after++)
            if (has_acted(frame, &script->events.items[e], after))
                frame->placed[action->object].cued[after][action->type - ACTION_Z_WRITE] =
                    (Cued){true, action->on};
    }
}

static void set_switches(const Frame *frame, const Object *object, Placed *placed) {
    const Cued *cued = frame->placed[object->namesake].cued[runs_after_cues(frame, object->task)];
    for (int i = 0; i < SWITCH_COUNT; i++)
        placed->switches[i] = cued[i].is_set ? cued[i].on : object->switches[i];
}

void frame_place_objects(Frame *frame) {
    const Scene *scene = frame->scene;
    int step = frame->view->step;
    note_cues(frame);
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        Placed *placed = &frame->placed[i];
        set_switches(frame, object, placed);
        placed->to_world =
            placement(track_at(&object->position, step), track_at(&object->rotation, step),
                      track_at(&object->scale, step));
        placed->opacity = clamp_float(track_at(&object->opacity, step)[0], 0, 1);
        placed->hidden = !placed_has(placed, ACTION_VISIBLE) ||
                         view_hides(frame->view, HIDES_OBJECT, object->own_name) ||
                         view_hides(frame->view, HIDES_OBJECT, object->label.name);
        if (object->parent == NO_ROW)
            continue;
        const Placed *parent = &frame->placed[object->parent];
        placed->to_world = multiply(&parent->to_world, &placed->to_world);
        placed->opacity *= parent->opacity;
        placed->hidden |= parent->hidden;
    }
}

static bool has_any(const Model *model, const json_t *names) {
    for (size_t i = 0; names && i < model->animations.count; i++)
        if (json_object_get(names, model_text(model, model->animations.items[i].name)))
            return true;
    return false;
}

/* Each animation loops by its own length. Where two move one thing, the later in the file wins. */
bool frame_pose(Frame *frame, const Object *object, const Asset *asset) {
    const Model *model = &asset->model;
    const Playback play =
        asset == object->asset ? object->playback : (Playback){.speed = 1, .loop = true};
    const json_t *names =
        has_any(model, frame->view->animations) ? frame->view->animations : play.names;
    const float seconds =
        ((float)frame->view->step - play.start) * play.speed / (float)frame->scene->map.info.rate;
    if (!frame_allocated(frame, pose_begin(&frame->pose, model)))
        return false;
    for (size_t i = 0; names && i < model->animations.count; i++) {
        const Animation *animation = &model->animations.items[i];
        const bool has_looped = play.loop && seconds > animation->seconds && animation->seconds > 0;
        if (json_object_get(names, model_text(model, animation->name)))
            pose_play(&frame->pose, animation,
                      has_looped ? fmodf(seconds, animation->seconds) : seconds);
    }
    pose_finish(&frame->pose);
    return true;
}

bool frame_pose_mesh(Frame *frame, size_t node, uint32_t n, PosedMesh *posed) {
    enum { MESHES_BETWEEN_CHECKS = 64 };
    if (++frame->meshes_posed % MESHES_BETWEEN_CHECKS == 0)
        frame->list->failed |= !job_check(&(Error){0});
    return !frame->list->failed && frame_allocated(frame, pose_mesh(&frame->pose, node, n, posed));
}

Matrix asset_to_world(const Asset *asset, const Placed *placed) {
    Matrix m = placed->to_world;
    for (int i = 0; asset->in_metres && i < 3; i++)
        m.columns[i] *= 100;
    return m;
}

/* In degrees, by bisection. */
static float fov_with_half_tangent(float wanted) {
    float low = 0.01F, high = CAMERA_MAX_FOV;
    for (int i = 0; i < 32; i++) {
        float middle = (low + high) / 2;
        *(tangent(radians_of(middle) / 2) < wanted ? &low : &high) = middle;
    }
    return high;
}

/* A model's camera keeps its vertical angle, and looks down its node's -Z. */
static Camera camera_of_model(Frame *frame, const SceneCamera *camera) {
    const Object *object = &frame->scene->objects.items[camera->object];
    Matrix m = asset_to_world(object->asset, &frame->placed[camera->object]);
    if (frame_pose(frame, object, object->asset))
        m = multiply(&m, &frame->pose.matrices.items[camera->of_model->node]);
    Vec eye = m.columns[3];
    float half = tangent(camera->of_model->y_fov / 2) * (float)frame->view->aspect;
    return camera_looking(eye, eye - normalized(m.columns[2]) * (1000 + length_of(eye)),
                          normalized(m.columns[1]), fov_with_half_tangent(half));
}

static Camera chosen_camera(Frame *frame) {
    const Scene *scene = frame->scene;
    const View *view = frame->view;
    if (view->has_camera)
        return view->camera;
    json_t *number =
        view->camera_name ? json_object_get(scene->map.info.cameras, view->camera_name) : NULL;
    const SceneCamera *camera = &scene->cameras.items[json_integer_value(number)];
    if (camera->type == CAMERA_OF_MODEL)
        return camera_of_model(frame, camera);
    if (camera->type == CAMERA_FRAMING)
        return camera_framing(&scene->bounds, camera->target.constant, view);
    return camera_looking(
        track_at(&camera->eye, view->step), track_at(&camera->target, view->step),
        track_at(&camera->up, view->step),
        clamp_float(track_at(&camera->fov, view->step)[0], 0.01F, CAMERA_MAX_FOV));
}

static const Zone *zone_at(const Scene *scene, Vec point) {
    for (size_t i = 0; i < scene->zones.count; i++) {
        const Zone *zone = &scene->zones.items[i];
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= point[axis] >= zone->box.low[axis] && point[axis] <= zone->box.high[axis];
        if (inside)
            return zone;
    }
    return &scene->outside;
}

uint32_t frame_set_camera(Frame *frame) {
    const Scene *scene = frame->scene;
    Camera camera = chosen_camera(frame);
    camera.fov = frame->view->fov > 0 ? frame->view->fov : camera.fov;
    frame->lens = lens_of(&camera, frame->view, scene->depth_scale);
    const Zone *zone = zone_at(scene, frame->lens.eye);
    const FogSetting *fog = &zone->fog;
    for (size_t e = 0; e < scene->script.events.count; e++) {
        const Event *event = &scene->script.events.items[e];
        if (event->action->type == ACTION_FOG &&
            has_acted(frame, event, runs_after_cues(frame, TASK_SCENE)))
            fog = &event->action->fog;
    }
    frame->fog = fog_by_depth(fog);
    frame->ambient = zone->ambient / 255;
    return zone->background;
}

void frame_add_bounds(Frame *frame, const Matrix *to_world, Box *bounds) {
    const Model *model = frame->pose.model;
    for (size_t node = 0; node < model->nodes.count; node++) {
        for (uint32_t n = 0; n < model->nodes.items[node].meshes.count; n++) {
            PosedMesh posed;
            if (!frame_pose_mesh(frame, node, n, &posed))
                return;
            Matrix m = multiply(to_world, &posed.to_model);
            for (uint32_t i = 0; i < posed.mesh->indices.count; i++)
                box_add(bounds, transform_point(&m, posed_position(&posed, posed.indices[i])));
        }
    }
}

Box frame_bounds(Frame *frame) {
    Box bounds = EMPTY_BOX;
    for (size_t i = 0; i < frame->scene->objects.count; i++) {
        const Object *object = &frame->scene->objects.items[i];
        if (object->shape == SHAPE_SPRITE)
            box_add(&bounds, frame->placed[i].to_world.columns[3]);
        if (object->shape != SHAPE_MODEL || !frame_pose(frame, object, object->asset))
            continue;
        Matrix to_world = asset_to_world(object->asset, &frame->placed[i]);
        frame_add_bounds(frame, &to_world, &bounds);
    }
    return bounds;
}
