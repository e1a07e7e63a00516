#include "render/list/capture.h"

/* A sprite over a whole target that maps its pixels' centres onto the frame. */
static void add_stretch(DrawList *list, Draw draw, int width, int height) {
    Vertex corners[2] = {
        {.x = -8, .y = -8, .q = 1},
        {.x = 16 * width - 8,
         .y = 16 * height - 8,
         .s = (float)(16 * list->width),
         .t = (float)(16 * list->height),
         .q = 1},
    };
    drawlist_add(list, draw, corners, 2);
}

static Draw frame_sprite(Filter filter) {
    Draw draw = draw_plain(PRIM_SPRITE);
    draw.state.texture = (TextureState){.enabled = true,
                                        .surface = SURFACE_COLOR,
                                        .wrap = {{.mode = WRAP_CLAMP}, {.mode = WRAP_CLAMP}},
                                        .filter = filter,
                                        .function = TFX_DECAL,
                                        .use_alpha = true};
    return draw;
}

static uint32_t begin_capture(DrawList *list, Surface surface) {
    uint32_t number = drawlist_add_surface(list, surface);
    drawlist_add_pass(list, (Pass){.color = number, .clear = true, .internal = true});
    return number;
}

uint32_t capture_rect(DrawList *list, int x, int y, int width, int height) {
    size_t current = list->passes.count - 1;
    uint32_t surface = begin_capture(list, (Surface){SURFACE_IS_COPY, width, height, x, y, NULL});
    Vertex corners[2] = {
        {.x = -16 * x, .y = -16 * y, .q = 1},
        {.x = 16 * (list->width - x),
         .y = 16 * (list->height - y),
         .s = (float)(16 * list->width),
         .t = (float)(16 * list->height),
         .q = 1},
    };
    drawlist_add(list, frame_sprite(FILTER_NEAREST), corners, 2);
    drawlist_resume(list, current);
    return surface;
}

uint32_t capture_scaled(DrawList *list, int width, int height) {
    size_t current = list->passes.count - 1;
    uint32_t surface = begin_capture(list, (Surface){SURFACE_IS_SCALED, width, height, 0, 0, NULL});
    add_stretch(list, frame_sprite(FILTER_LINEAR), width, height);
    drawlist_resume(list, current);
    return surface;
}

size_t capture_target(DrawList *list, TargetSetup setup) {
    Surface surface = {.role = SURFACE_IS_TARGET, .width = setup.width, .height = setup.height};
    Pass pass = {.has_depth = true,
                 .clear = true,
                 .clear_color = setup.clear_color,
                 .clear_depth = setup.clear_depth,
                 .internal = setup.frame_depth};
    pass.color = drawlist_add_surface(list, surface);
    pass.depth = drawlist_add_surface(list, surface);
    drawlist_add_pass(list, pass);
    if (setup.frame_depth) {
        Draw draw = draw_plain(PRIM_SPRITE);
        draw.state.z_texture = (ZTextureState){.op = ZTEX_REPLACE,
                                               .surface = SURFACE_DEPTH,
                                               .wrap = {{.mode = WRAP_CLAMP}, {.mode = WRAP_CLAMP}},
                                               .mask = UINT32_MAX};
        draw.state.depth.write = true;
        draw.state.output.keep_bits = UINT32_MAX;
        add_stretch(list, draw, setup.width, setup.height);
        pass.clear = pass.internal = false;
        drawlist_add_pass(list, pass);
    }
    return list->passes.count - 1;
}
