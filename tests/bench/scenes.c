#include "tests/bench/scenes.h"

#include "tests/support/bundled_map.h"
#include "tests/support/random.h"

#include <stdio.h>

enum { WIDTH = 512, HEIGHT = 448, TEXTURE_SIDE = 256, GRID_LAYERS = 3, BLENDED_LAYERS = 100 };

/* The frame's corner, half a pixel from its first sample. Layers that end there need no clipping.
 */
enum { ORIGIN = -8 };

static const struct {
    const char *name;
    int cells; /* along each side of a layer */
} built_in[] = {
    [SCENE_96] = {"grid-96", 4},        [SCENE_4704] = {"grid-4704", 28},
    [SCENE_38400] = {"grid-38400", 80}, [SCENE_BLENDED] = {"blended-100"},
    [SCENE_FIELD] = {"field"},
};

/* Squares, ramps and a little grain, so that a texel read from the wrong place shows. */
static Image *make_texture(void) {
    Random r = {1};
    Image *image = image_create(TEXTURE_SIDE, TEXTURE_SIDE, 1);
    for (int i = 0; image && i < TEXTURE_SIDE * TEXTURE_SIDE; i++) {
        int x = i % TEXTURE_SIDE, y = i / TEXTURE_SIDE, grain = random_int(&r, 0, 31);
        image->pixels[i] = rgba(((x ^ y) & 32 ? 200 : 40) + grain, x * 3 / 4 + grain, y, 128);
    }
    return image;
}

static Draw textured(Scene *scene, Prim prim) {
    Draw draw = draw_plain(prim);
    draw.state.texture = (TextureState){.enabled = true,
                                        .surface = drawlist_texture(&scene->list, scene->texture),
                                        .filter = FILTER_LINEAR,
                                        .min_filter = FILTER_LINEAR};
    return draw;
}

static uint32_t random_tint(Random *r, int alpha) {
    int red = random_int(r, 80, 128), green = random_int(r, 80, 128);
    return rgba(red, green, random_int(r, 80, 128), alpha);
}

/* A plane that fills the frame and leans away towards the top. Inner vertices are moved a little,
 * so that edges do not line up with tiles. */
static Vertex grid_vertex(Random *r, int layer, int cells, int column, int row) {
    int reach = 16 * HEIGHT / cells / 5;
    Vertex v = {.x = ORIGIN + 16 * WIDTH * column / cells, .y = ORIGIN + 16 * HEIGHT * row / cells};
    v.x += column % cells ? random_int(r, -reach, reach) : 0;
    v.y += row % cells ? random_int(r, -reach, reach) : 0;
    float across = (float)v.x / (16 * WIDTH), down = (float)v.y / (16 * HEIGHT);
    v.q = 0.5F + 0.5F * down;
    v.s = tame(1.5F * across + 0.3F * (float)layer * v.q);
    v.t = tame(2 * down);
    v.z = (uint32_t)(((float)layer + v.q) * 0x1p22F);
    v.color = random_tint(r, 128);
    v.fog = (uint32_t)(255 * v.q);
    return v;
}

static void add_grid(Scene *scene, Random *r, int layer, int cells) {
    DrawList *list = &scene->list;
    uint32_t base = (uint32_t)list->vertices.count, stride = (uint32_t)cells + 1;
    for (int row = 0; row <= cells; row++)
        for (int column = 0; column <= cells; column++)
            list->failed |= !ARRAY_PUSH(list->vertices, grid_vertex(r, layer, cells, column, row));

    Draw draw = textured(scene, PRIM_TRIANGLES);
    draw.state.stq = draw.indexed = true;
    draw.state.fog = (FogState){.mode = FOG_VERTEX, .color = rgba(128, 192, 240, 0)};
    draw.state.depth = (DepthState){TEST_GEQUAL, true};
    draw.first = (uint32_t)list->indices.count;
    draw.count = 6 * (uint32_t)(cells * cells);
    const uint32_t corners[6] = {0, 1, stride, 1, stride + 1, stride};
    for (uint32_t i = 0; i < draw.count; i++) {
        uint32_t cell = i / 6, corner = base + cell + cell / (uint32_t)cells + corners[i % 6];
        list->failed |= !ARRAY_PUSH(list->indices, corner);
    }
    drawlist_add_draw(list, &draw);
}

/* The texture stretched over the frame, bilinear, tinted and a quarter opaque. */
static void add_blended_layer(Scene *scene, Random *r) {
    Draw draw = textured(scene, PRIM_STRIP);
    draw.state.blend = blend_mix();
    uint32_t color = random_tint(r, 32);
    int u = random_int(r, 0, 16 * TEXTURE_SIDE), v = random_int(r, 0, 16 * TEXTURE_SIDE);
    Vertex corners[4];
    for (int i = 0; i < 4; i++) {
        int right = i % 2, bottom = i / 2;
        corners[i] = (Vertex){ORIGIN + 16 * WIDTH * right,
                              ORIGIN + 16 * HEIGHT * bottom,
                              .color = color,
                              .s = (float)(u + 16 * TEXTURE_SIDE * right),
                              .t = (float)(v + 16 * TEXTURE_SIDE * bottom),
                              .q = 1};
    }
    drawlist_add(&scene->list, draw, corners, 4);
}

static bool make_synthetic(Scene *scene, int cells, Error *error) {
    Random r = {2};
    scene->texture = make_texture();
    if (!scene->texture)
        return error_no_memory(error);
    drawlist_begin(&scene->list, &(FrameSetup){.width = WIDTH, .height = HEIGHT});
    for (int layer = 0; layer < (cells ? GRID_LAYERS : BLENDED_LAYERS); layer++) {
        if (cells)
            add_grid(scene, &r, layer, cells);
        else
            add_blended_layer(scene, &r);
    }
    return !scene->list.failed || error_no_memory(error);
}

int scene_count(const Settings *settings) {
    return SCENE_BUILT_IN_COUNT + settings->model_count;
}

/* A model is named by its folder and file, as many are called scene.gltf. */
void scene_name(const Settings *settings, int number, char name[64]) {
    if (number < SCENE_BUILT_IN_COUNT) {
        snprintf(name, 64, "%s", built_in[number].name);
        return;
    }
    const char *path = settings->models[number - SCENE_BUILT_IN_COUNT];
    const char *start = path + strlen(path);
    for (int slashes = 0; start > path && (start[-1] != '/' || slashes++ == 0);)
        start--;
    snprintf(name, 64, "%s", start);
}

bool scene_make(Scene *scene, const Settings *settings, int number, View view, Error *error) {
    *scene = (Scene){0};
    scene_name(settings, number, scene->name);
    if (number < SCENE_FIELD)
        return make_synthetic(scene, built_in[number].cells, error);
    scene->map = number == SCENE_FIELD
                     ? bundled_load(scene->name, error)
                     : map_load_file(settings->models[number - SCENE_BUILT_IN_COUNT], NULL, error);
    scene->view = view;
    scene->view.is_only_drawn = true;
    return scene->map && map_check_view(scene->map, &scene->view, error) &&
           map_build(scene->map, &scene->view, &scene->list, error);
}

bool scene_build(const Scene *scene, Pool *pool, DrawList *out, Error *error) {
    View view = scene->view;
    view.pool = pool;
    return map_build(scene->map, &view, out, error);
}

void scene_free(Scene *scene) {
    drawlist_free(&scene->list);
    image_release(scene->texture);
    map_release(scene->map);
}

size_t scene_primitive_count(const Scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->list.draws.count; i++)
        count += draw_primitive_count(&scene->list.draws.items[i]);
    return count;
}
