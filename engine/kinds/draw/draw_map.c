#include "engine/kinds/draw/draw_map.h"

#include <stdlib.h>

/* One frame being built. */
typedef struct {
    const StoredFrame *frame;
    DrawList *list;
    size_t *passes; /* by target; 0 until its first use makes it */
} Replay;

static size_t pass_of_target(Replay *replay, size_t target) {
    if (!replay->passes[target])
        replay->passes[target] = capture_target(replay->list, replay->frame->targets[target]);
    return replay->passes[target];
}

static uint32_t surface_of(Replay *replay, const Sampled *sampled) {
    DrawList *list = replay->list;
    const int *box = sampled->box;
    switch (sampled->origin) {
    case FROM_IMAGE:
        return drawlist_texture(list, sampled->image);
    case FROM_TARGET: {
        size_t pass = pass_of_target(replay, sampled->target);
        return list->passes.items[pass].color;
    }
    case FROM_FRAME:
        return box[2] ? capture_rect(list, box[0], box[1], box[2], box[3])
                      : capture_rect(list, 0, 0, list->width, list->height);
    case FROM_SCALED:
        return capture_scaled(list, box[2], box[3]);
    default:
        return SURFACE_PREVIOUS;
    }
}

static void add_draw(const DrawMap *map, const StoredDraw *stored, Draw draw, DrawList *list) {
    const Vertex *vertices = map->vertices.items + stored->first_vertex;
    if (draw.indexed)
        drawlist_add_indexed(list, draw, vertices, stored->vertex_count,
                             map->indices.items + draw.first);
    else
        drawlist_add(list, draw, vertices, draw.count);
}

static void build(const Map *base, const View *view, DrawList *list) {
    const DrawMap *map = (const DrawMap *)base;
    const StoredFrame *frame = &map->frames[view->step];
    drawlist_begin(list, &(FrameSetup){view->width, view->height, map->color_format,
                                       map->depth_format, frame->clear_color, frame->clear_depth});
    Replay replay = {frame, list, calloc(frame->target_count + 1, sizeof(size_t))};
    list->failed |= !replay.passes;
    list->projection = map->projection;
    if (!list->failed && view->step == 0)
        list->surfaces.items[SURFACE_PREVIOUS].image = map->previous;
    for (size_t i = 0; i < frame->draw_count && !list->failed; i++) {
        const StoredDraw *stored = &map->draws.items[frame->first_draw + i];
        Draw draw = stored->draw;
        if (view_hides_draw(view, &draw))
            continue;
        if (view->off[OFF_FOG])
            draw.state.fog = (FogState){0};
        if (draw.state.texture.enabled)
            draw.state.texture.surface = surface_of(&replay, &stored->texture);
        if (draw.state.z_texture.op != ZTEX_DISABLE)
            draw.state.z_texture.surface = surface_of(&replay, &stored->z_texture);
        drawlist_resume(list, stored->target ? pass_of_target(&replay, stored->target - 1) : 0);
        add_draw(map, stored, draw, list);
    }
    free(replay.passes);
}

static bool check_view(const Map *base, View *view, Error *error) {
    const Image *previous = ((const DrawMap *)base)->previous;
    if (!view_turns_off_only_fog(view, base->info.kind, error))
        return false;
    if (previous && ((view->width && previous->width != view->width) ||
                     (view->height && previous->height != view->height)))
        return FAIL(error, ERROR_INVALID,
                    "width, height: this map brings its previous frame, so it is drawn at %d x %d",
                    previous->width, previous->height);
    return true;
}

static bool needs_previous(const Map *base, const View *view) {
    return ((const DrawMap *)base)->frames[view->step].reads_previous;
}

static void fill_frame(const Map *base, const View *view, MemoryFrame *frame) {
    const DrawMap *map = (const DrawMap *)base;
    memory_frame_copy(frame, map->frames[view->step].in_memory);
    frame->start = view->step == 0 ? map->memory : NULL;
}

static void free_map(Map *base) {
    const StoredFrame *frames = ((DrawMap *)base)->frames;
    for (int i = 0; frames && i < base->info.steps && frames[i].in_memory; i++)
        memory_frame_free(frames[i].in_memory);
    free(((DrawMap *)base)->draws.items);
    free(((DrawMap *)base)->vertices.items);
    free(((DrawMap *)base)->indices.items);
}

static const ListBuilder builder = {build, needs_previous};
static const MemoryPlayer player = {fill_frame};
static const MapKind kind = {"draw", sizeof(DrawMap), free_map, check_view, .builder = &builder};
const MapKind draw_in_memory_kind = {"draw", sizeof(DrawMap), free_map, check_view,
                                     .player = &player};
const MapFormat draw_json = {&kind, draw_map_load};
