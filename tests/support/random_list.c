#include "tests/support/random_list.h"

#include "render/list/capture.h"
#include "render/support/integer.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Random r;
    DrawList *list;
    Image **images;
    bool plain;       /* mostly the states that scenes use, which the fast paths are for */
    uint32_t z_range; /* less one */
} Maker;

#define PICK(last) random_int(&m->r, 0, last)
#define ONE_IN(n) random_one_in(&m->r, n)

static Image *random_image(Maker *m) {
    int width = ONE_IN(2) ? 1 << PICK(7) : 1 + PICK(70);
    int height = ONE_IN(2) ? 1 << PICK(7) : 1 + PICK(70);
    Image *image = image_create(width, height, 1 + PICK(IMAGE_MAX_LEVELS - 1));
    if (!image)
        abort();
    for (int i = 0; i < image->offsets[image->levels]; i++)
        image->pixels[i] = random_word(&m->r) & (ONE_IN(6) ? 0x00ffffff : UINT32_MAX);
    return image;
}

static void random_wraps(Maker *m, Wrap wrap[2]) {
    for (int i = 0; i < 2; i++) {
        wrap[i].mode = PICK(m->plain ? WRAP_MIRROR : WRAP_REGION_REPEAT);
        wrap[i].low = PICK(40);
        wrap[i].high = wrap[i].mode == WRAP_REGION_CLAMP ? wrap[i].low + PICK(60) : PICK(40);
    }
}

static uint32_t random_source(Maker *m, bool on_frame) {
    DrawList *list = m->list;
    if (ONE_IN(12))
        return SURFACE_PREVIOUS;
    /* Not as arguments, whose order differs between compilers. */
    const int x = PICK(60) - 20, y = PICK(60) - 20, width = 1 + PICK(90), height = 1 + PICK(90);
    if (on_frame && ONE_IN(14))
        return capture_rect(list, x, y, width, height);
    if (on_frame && ONE_IN(14))
        return capture_scaled(list, width, height);
    return drawlist_texture(list, m->images[PICK(RANDOM_LIST_IMAGES - 1)]);
}

static TextureState random_texture(Maker *m, bool on_frame) {
    TextureState t = {.enabled = true, .surface = random_source(m, on_frame)};
    const Image *image = m->list->surfaces.items[t.surface].image;
    random_wraps(m, t.wrap);
    t.filter = !ONE_IN(3);
    t.min_filter = !ONE_IN(3);
    t.mip = PICK(MIP_LINEAR);
    t.max_level = image && ONE_IN(2) ? PICK(image->levels - 1) : 0;
    t.lod_k = ONE_IN(8) ? PICK(4095) - 2048 : PICK(96) - 32;
    t.lod_l = PICK(3);
    t.lod_fixed = ONE_IN(5);
    t.function = ONE_IN(2) ? TFX_MODULATE : PICK(TFX_HIGHLIGHT2);
    t.use_alpha = ONE_IN(2);
    return t;
}

static FogState random_fog(Maker *m) {
    FogState fog = {.mode = ONE_IN(2) ? FOG_VERTEX : PICK(FOG_DISTANCE)};
    fog.color = random_word(&m->r) & 0xffffff;
    float range = (float)m->z_range + 1;
    fog.scale = tame(random_float(&m->r, -300, 300) * (fog.mode == FOG_Z ? 1 / range : range / 8));
    fog.offset = tame(random_float(&m->r, -50, 300));
    fog.z_offset = tame(random_float(&m->r, -0.1F, 0.1F) * range);
    fog.low = random_float(&m->r, 0, 60);
    fog.high = ONE_IN(2) ? 255 : random_float(&m->r, 200, 255);
    return fog;
}

static void add_rare_states(Maker *m, DrawState *s) {
    if (ONE_IN(5)) {
        s->scissor.x0 = PICK(80) - 10;
        s->scissor.y0 = PICK(80) - 10;
        s->scissor.x1 = s->scissor.x0 + PICK(120);
        s->scissor.y1 = s->scissor.y0 + PICK(120);
    }
    s->skip_rows = ONE_IN(8) ? PICK(SKIP_ODD_ROWS) : SKIP_NO_ROWS;
    s->overlay = ONE_IN(8);
    s->antialias = ONE_IN(5) ? 1 + PICK(1) : ANTIALIAS_OFF;
    s->texture.saturates = ONE_IN(3);
    s->dest_alpha = ONE_IN(6) ? PICK(DEST_ALPHA_SET) : DEST_ALPHA_OFF;
    if (ONE_IN(6)) {
        s->z_texture.op = 1 + PICK(1);
        s->z_texture.surface = drawlist_texture(m->list, m->images[PICK(RANDOM_LIST_IMAGES - 1)]);
        s->z_texture.bias = random_word(&m->r) & 0xffffff;
        s->z_texture.mask = ONE_IN(2) ? 0xffffff : UINT32_MAX;
        random_wraps(m, s->z_texture.wrap);
    }
    s->blend.per_pixel = ONE_IN(6);
    s->output.dither = ONE_IN(6);
    for (int i = 0; i < 16; i++)
        s->output.dither_matrix[i] = PICK(7) - 4;
    s->output.wrap = ONE_IN(6);
    s->output.set_alpha_bit = ONE_IN(8);
    s->output.keep_bits = ONE_IN(8) ? random_word(&m->r) : 0;
}

static Draw random_draw(Maker *m, bool on_frame) {
    Draw draw = draw_plain(m->plain && !ONE_IN(8) ? PRIM_TRIANGLES + PICK(2) : PICK(PRIM_SPRITE));
    DrawState *s = &draw.state;
    draw.id = random_word(&m->r) & DRAW_MAX_ID;
    s->gouraud = !ONE_IN(4);
    s->stq = !ONE_IN(3);
    if (!ONE_IN(4))
        s->texture = random_texture(m, on_frame);
    if (ONE_IN(2))
        s->fog = random_fog(m);
    if (ONE_IN(m->plain ? 5 : 3)) {
        s->alpha_test.test = ONE_IN(2) ? TEST_GEQUAL : PICK(TEST_NOTEQUAL);
        s->alpha_test.reference = ONE_IN(6) ? 0 : PICK(255);
        s->alpha_test.fail = PICK(AFAIL_RGB_ONLY);
    }
    s->depth.test = m->plain || ONE_IN(2) ? TEST_GEQUAL : PICK(TEST_NOTEQUAL);
    s->depth.write = !ONE_IN(4);
    if (ONE_IN(m->plain ? 5 : 2))
        s->blend = ONE_IN(2) ? blend_mix()
                             : (BlendState){true, PICK(2), PICK(2), PICK(2), PICK(2), PICK(255)};
    if (!m->plain)
        add_rare_states(m, s);
    return draw;
}

static int random_coordinate(Maker *m, int centre, int reach, bool on_grid) {
    int value = centre + random_int(&m->r, -reach, reach);
    return clamp_int(on_grid ? value & ~15 : value, -COORDINATE_LIMIT, COORDINATE_LIMIT);
}

static void random_texture_coordinates(Maker *m, Vertex *v, bool stq, int wildness) {
    if (!stq) {
        int reach = wildness == 0 ? COORDINATE_LIMIT : wildness < 4 ? 60 : 2000;
        v->s = (float)random_int(&m->r, -reach, reach);
        v->t = (float)random_int(&m->r, -reach, reach);
        v->q = 1;
        return;
    }
    float values[3];
    for (int i = 0; i < 3; i++) {
        values[i] = random_float(&m->r, -1, 1);
        values[i] = tame(wildness == 0 ? ldexpf(values[i], PICK(70) - 35) : values[i]);
    }
    v->s = values[0];
    v->t = values[1];
    v->q = wildness < 2 ? values[2] : wildness < 4 ? 0.75F : fabsf(values[2]) + 0.03F;
}

static void add_vertices(Maker *m, const Draw *draw, int count) {
    static const int reaches[] = {
        12, 40, 120, 120, 500, 500, 2500, 2500, 16000, 60000, COORDINATE_LIMIT};
    int reach = reaches[PICK(count > 100 ? 4 : (int)COUNT_OF(reaches) - 1)], wildness = PICK(11);
    bool on_grid = ONE_IN(4), slivers = ONE_IN(6), level = ONE_IN(4), one_color = ONE_IN(5);
    Vertex v = {0}, centre = {0};
    for (int i = 0; i < count; i++) {
        if (i % 6 == 0) {
            centre.x = PICK(16 * m->list->width + 200) - 100;
            centre.y = PICK(16 * m->list->height + 200) - 100;
        }
        bool near_last = slivers && i % 3 == 2;
        v.x = random_coordinate(m, near_last ? v.x : centre.x, near_last ? 6 : reach, on_grid);
        v.y = random_coordinate(m, near_last ? v.y : centre.y, near_last ? 6 : reach, on_grid);
        if (i == 0 || !level)
            v.z = ONE_IN(10) ? m->z_range * (uint32_t)PICK(1) : random_word(&m->r) & m->z_range;
        if (i == 0 || !one_color)
            v.color = ONE_IN(10) ? UINT32_MAX * (uint32_t)PICK(1) : random_word(&m->r);
        v.fog = ONE_IN(5) ? 255 * (uint32_t)PICK(1) : (uint32_t)PICK(255);
        random_texture_coordinates(m, &v, draw->state.stq, wildness);
        if (!ARRAY_PUSH(m->list->vertices, v))
            abort();
    }
}

static void add_draw(Maker *m, Draw draw) {
    DrawList *list = m->list;
    int count = ONE_IN(40) ? 1500 : PICK(14);
    draw.first = (uint32_t)list->vertices.count;
    draw.count = (uint32_t)count;
    add_vertices(m, &draw, count);
    if (count < 100 && ONE_IN(3)) {
        uint32_t base = draw.first;
        draw.indexed = true;
        draw.first = (uint32_t)list->indices.count;
        for (int i = 0; i < count; i++)
            if (!ARRAY_PUSH(list->indices, base + (uint32_t)PICK(count - 1)))
                abort();
    }
    drawlist_add_draw(list, &draw);
}

/* Draws off screen, and then lays the result over the frame. */
static void add_detour(Maker *m) {
    TargetSetup setup = {1 + PICK(100), 1 + PICK(100), random_word(&m->r), PICK(99), ONE_IN(2)};
    size_t pass = capture_target(m->list, setup);
    for (int i = PICK(4); i > 0; i--)
        add_draw(m, random_draw(m, false));
    drawlist_resume(m->list, 0);
    Draw draw = random_draw(m, false);
    draw.state.texture = random_texture(m, false);
    draw.state.texture.surface = m->list->passes.items[pass].color;
    draw.state.texture.max_level = 0;
    add_draw(m, draw);
}

void random_list_make(RandomList *random, uint64_t seed) {
    Maker maker = {.r = {seed / 2}, .list = &random->list, .images = random->images}, *m = &maker;
    FrameSetup setup = {.width = 1 + PICK(199)};
    setup.height = 1 + PICK(109);
    m->r.state = ~seed << 20;
    m->plain = ONE_IN(2);
    m->z_range = ONE_IN(2) ? UINT32_MAX : UINT32_MAX >> PICK(30);
    setup.color_format = m->plain || ONE_IN(2) ? COLOR_32 : PICK(COLOR_16);
    setup.depth_format = m->plain || ONE_IN(2) ? DEPTH_Z32 : PICK(DEPTH_GX16_FAR);
    setup.clear_color = random_word(&m->r);
    setup.clear_depth = ONE_IN(4) ? random_word(&m->r) & m->z_range >> 1 : 0;
    *random = (RandomList){0};
    drawlist_begin(m->list, &setup);
    for (int i = 0; i < RANDOM_LIST_IMAGES; i++)
        m->images[i] = random_image(m);
    for (int i = PICK(16); i > 0; i--) {
        if (ONE_IN(20))
            add_detour(m);
        Draw draw = random_draw(m, true);
        do {
            add_draw(m, draw);
            draw.id ^= 1;
        } while (ONE_IN(4));
    }
}

void random_list_free(RandomList *random) {
    drawlist_free(&random->list);
    for (int i = 0; i < RANDOM_LIST_IMAGES; i++)
        image_release(random->images[i]);
}

bool canvases_agree(Canvas *expected, Canvas *actual, const DrawList *list,
                    const DrawOptions *options, Error *error) {
    static const char *const names[] = {"colour", "depth", "tag"};
    const bool wanted[] = {true, options->depth, options->tags};
    if (!canvas_draw(expected, list, options, error) || !canvas_draw(actual, list, options, error))
        return false;
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        if (!wanted[plane])
            continue;
        const Image *a = canvas_read(expected, plane, error),
                    *b = canvas_read(actual, plane, error);
        if (!a || !b)
            return false;
        for (int i = 0; i < list->width * list->height; i++)
            if (a->pixels[i] != b->pixels[i])
                return FAIL(error, ERROR_INTERNAL, "%s at (%d, %d) of %d x %d is %08x, not %08x",
                            names[plane], i % list->width, i / list->width, list->width,
                            list->height, b->pixels[i], a->pixels[i]);
    }
    return true;
}

bool canvases_agree_at_random(Canvas *expected, Canvas *actual, uint64_t first, uint64_t count,
                              Error *error) {
    for (uint64_t seed = first; seed < first + count; seed++) {
        RandomList random;
        random_list_make(&random, seed);
        DrawOptions options = {.depth = seed % 5 != 0, .tags = seed % 7 != 0};
        bool agree = canvases_agree(expected, actual, &random.list, &options, error);
        random_list_free(&random);
        if (!agree) {
            error_prefix(error, "seed %llu", (unsigned long long)seed);
            return false;
        }
    }
    return true;
}
