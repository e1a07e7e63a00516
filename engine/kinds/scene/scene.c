/* One step of a scene: its tasks, and then its layers. */
#include "engine/kinds/scene/frame.h"
#include "engine/kinds/scene/load.h"

#include <stdlib.h>

/* A cutscene's first step and its last two show no scene, and the very last has no effects. */
static bool shows_scene(const Scene *scene, int step) {
    return !scene->is_cutscene || (step >= 1 && step <= scene->script.last_frame);
}

static bool runs_effects(const Scene *scene, int step) {
    return step <= scene->script.last_frame + 1;
}

static bool begin_frame(Frame *frame) {
    frame->placed = calloc(frame->scene->objects.count + 1, sizeof *frame->placed);
    if (frame_allocated(frame, frame->placed != NULL))
        frame_place_objects(frame);
    return frame->placed != NULL;
}

static void end_frame(Frame *frame) {
    free(frame->placed);
    free(frame->packets.items);
    free(frame->shadows.items);
    free(frame->queue.items);
    pose_free(&frame->pose);
}

static void build(const Map *map, const View *view, DrawList *list) {
    const Scene *scene = (const Scene *)map;
    Frame frame = {scene, view, list};
    drawlist_begin(list, &(FrameSetup){view->width, view->height});
    if (!list->failed && begin_frame(&frame)) {
        list->passes.items[0].clear_color = frame_set_camera(&frame);
        list->projection = frame.lens.projection;
        if (shows_scene(scene, view->step)) {
            frame_send_objects(&frame);
            frame_send_shades(&frame);
        }
        if (runs_effects(scene, view->step))
            frame_send_effects(&frame);
        frame_draw_layers(&frame);
    }
    end_frame(&frame);
}

bool scene_measure(Scene *scene) {
    DrawList list = {0};
    Frame frame = {scene, &(View){0}, &list};
    if (begin_frame(&frame))
        scene->bounds = frame_bounds(&frame);
    end_frame(&frame);
    return !list.failed;
}

static bool needs_previous(const Map *map, const View *view) {
    const Scene *scene = (const Scene *)map;
    return runs_effects(scene, view->step) && !view->off[OFF_FEEDBACK] &&
           script_effects_at(&scene->script, view->step)->on[ACTION_FEEDBACK] &&
           !layer_is_hidden(scene, view, scene->effect_layers[ACTION_FEEDBACK]);
}

static void free_scene(Map *map) {
    Scene *scene = (Scene *)map;
    for (size_t i = 0; i < scene->assets.count; i++)
        model_free(&scene->assets.items[i]->model);
    for (size_t i = 0; i < scene->objects.count; i++)
        json_decref(scene->objects.items[i].playback.names);
    free(scene->layers.items);
    free(scene->assets.items);
    free(scene->objects.items);
    free(scene->lights.items);
    free(scene->cameras.items);
    free(scene->zones.items);
    free(scene->shades.items);
    script_free(&scene->script);
}

static const ListBuilder builder = {build, needs_previous};
static const MapKind kind = {"scene", sizeof(Scene), free_scene, .builder = &builder};
const MapFormat scene_json = {&kind, scene_load};
