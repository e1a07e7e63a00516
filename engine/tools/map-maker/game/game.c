/* `lighthouse`: a dump that works the GS as a game does. Each frame sends its paletted textures
 * through one slot, draws off screen, adds a bloom and a counter, and copies that to the display.
 */
#include "engine/kinds/dump/export/writer.h"
#include "engine/tools/map-maker/game/art.h"
#include "engine/tools/map-maker/maps.h"
#include "engine/tools/map-maker/noise.h"

enum { WIDTH = 512, HEIGHT = 448, STEPS = 12, ORIGIN = 1024, STRIP = 32, BLOOM = 4 };
/* In pages. */
enum {
    DISPLAY_AT = 0,
    FRAME_AT = 112,
    Z_AT = 224,
    BLOOM_AT = 336,
    TEXTURE_AT = 400,
    PALETTE_AT = 404
};

static const Vec haze = {236, 170, 130}, white = {128, 128, 128};

typedef struct {
    DumpWriter writer;
    int step;
} Game;

static void target(Game *g, int page, int width, int height, Psm psm) {
    writer_set(&g->writer, FRAME, bits_at(page, 0) | bits_at(width / 64, 16) | bits_at(psm, 24));
    writer_set(&g->writer, SCISSOR, bits_at(width - 1, 16) | bits_at(height - 1, 48));
}

static void test_depth(Game *g, bool tests, bool writes) {
    writer_set(&g->writer, TEST, bits_at(1, 16) | bits_at(tests ? 2 : 1, 17));
    writer_set(&g->writer, ZBUF, Z_AT | bits_at(PSM_Z24 & 15, 24) | bits_at(!writes, 32));
}

static void send_art(Game *g, ArtName name, bool is_smooth) {
    const Art art = art_paint(name, g->step);
    const int side = art.psm == PSM_T8 ? 16 : 8;
    DumpWriter *w = &g->writer;
    writer_upload(w, layout_of(art.psm, PAGE_BLOCKS * TEXTURE_AT, 2), 1 << art.log_width,
                  1 << art.log_height, art.indices);
    writer_upload(w, layout_of(PSM_CT32, PAGE_BLOCKS * PALETTE_AT, 1), side, side == 16 ? 16 : 2,
                  art.palette);
    writer_write(w, TEX0,
                 bits_at(PAGE_BLOCKS * TEXTURE_AT, 0) | bits_at(2, 14) | bits_at(art.psm, 20) |
                     bits_at(art.log_width, 26) | bits_at(art.log_height, 30) | bits_at(1, 34) |
                     bits_at(PAGE_BLOCKS * PALETTE_AT, 37) | bits_at(1, 61));
    writer_set(w, TEX1, bits_at(is_smooth, 5) | bits_at(is_smooth, 6));
    writer_set(w, CLAMP, 0);
}

static void sample_buffer(Game *g, int page, int width, int height, bool is_smooth) {
    DumpWriter *w = &g->writer;
    writer_write(w, TEXFLUSH, 0);
    writer_set(w, TEX0,
               bits_at((uint64_t)PAGE_BLOCKS * page, 0) | bits_at(width / 64, 14) | bits_at(9, 26) |
                   bits_at(9, 30));
    writer_set(w, TEX1, bits_at(is_smooth, 5) | bits_at(is_smooth, 6));
    writer_set(w, CLAMP, 2 | bits_at(2, 2) | bits_at(width - 1, 14) | bits_at(height - 1, 34));
}

/* Each is 0 for the source's colour, 1 for the stored one and 2 for nothing. `fix` is 0 for alpha.
 */
static void blend(Game *g, int a, int b, int fix, int d) {
    writer_set(&g->writer, ALPHA,
               bits_at(a, 0) | bits_at(b, 2) | bits_at(fix ? 2 : 0, 4) | bits_at(d, 6) |
                   bits_at(fix, 32));
}

static uint64_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static VertexRegisters on_screen(float x, float y, Vec color, int u, int v) {
    return (VertexRegisters){
        (uint16_t)(16 * (ORIGIN + x)), (uint16_t)(16 * (ORIGIN + y)), .uv = (uint32_t)(u | v << 16),
        rgba((int)color[0], (int)color[1], (int)color[2], 128) | float_bits(1) << 32};
}

/* The camera circles the island. */
static VertexRegisters in_world(const Game *g, Vec at, Vec color, float s, float t) {
    const float turn = 20 + 2 * (float)g->step, sine = sine_of(turn), cosine = cosine_of(turn);
    const float across = at[0] * cosine - at[2] * sine - 3,
                away = 26 - (at[0] * sine + at[2] * cosine), q = 1 / away;
    VertexRegisters v =
        on_screen(WIDTH / 2.0F + 480 * across * q, 250 - 520 * (at[1] - 5) * q, color, 0, 0);
    v.z = (uint32_t)(4e7F * q);
    v.fog = (uint32_t)(255 * ramp(away, 190, 10));
    v.st = float_bits(s * q) | float_bits(t * q) << 32;
    v.rgbaq = (uint32_t)v.rgbaq | float_bits(q) << 32;
    return v;
}

static void quad(Game *g, uint64_t attributes, const VertexRegisters corners[4]) {
    writer_write(&g->writer, PRIM, GS_STRIP | attributes);
    writer_primitive(&g->writer, corners, 4);
}

static void sprite(Game *g, uint64_t attributes, Rect to, Rect sixteenths, Vec color) {
    writer_set(&g->writer, PRIM, GS_SPRITE | 1 << FST | attributes);
    writer_primitive(
        &g->writer,
        (VertexRegisters[]){
            on_screen((float)to.x0, (float)to.y0, color, sixteenths.x0, sixteenths.y0),
            on_screen((float)to.x1, (float)to.y1, color, sixteenths.x1, sixteenths.y1)},
        2);
}

static void draw_sky(Game *g) {
    const Vec colors[] = {{28, 36, 96}, {120, 88, 140}, haze, haze};
    const float rows[] = {0, 140, 250, HEIGHT};
    test_depth(g, false, true);
    for (int i = 0; i < 3; i++)
        quad(g, 1 << IIP,
             (VertexRegisters[]){on_screen(0, rows[i], colors[i], 0, 0),
                                 on_screen(WIDTH, rows[i], colors[i], 0, 0),
                                 on_screen(0, rows[i + 1], colors[i + 1], 0, 0),
                                 on_screen(WIDTH, rows[i + 1], colors[i + 1], 0, 0)});
}

/* Bands that face the camera, each as wide as the view. */
static void draw_sea(Game *g) {
    const float turn = 20 + 2 * (float)g->step;
    send_art(g, ART_WATER, true);
    for (int band = 0; band < 8; band++) {
        VertexRegisters corners[4];
        for (int i = 0; i < 4; i++) {
            const int row = band + i / 2;
            const float away = 12 + 3 * (float)(row * row);
            const Vec at = around(turn, 26 - away, 0) +
                           around(turn + 90, 3 + (i % 2 ? 0.6F : -0.6F) * away, 0);
            corners[i] = in_world(g, at, white, at[0] / 14, at[2] / 14);
        }
        quad(g, 1 << TME | 1 << FGE, corners);
    }
}

typedef struct {
    float radius, height;
} Ring;

/* A shape that is turned about an upright axis, lit from the sunset. */
static void draw_turned(Game *g, uint64_t attributes, Vec centre, const Ring *rings, int count,
                        float roughness, Vec color) {
    enum { SIDES = 12 };
    for (int n = 0; n < SIDES * (count - 1); n++) {
        VertexRegisters corners[4];
        for (int i = 0; i < 4; i++) {
            const int side = n % SIDES + i % 2, level = n / SIDES + i / 2;
            const float angle = 360 * ratio(side, SIDES),
                        bump = 1 + roughness * roll_in(level, side % SIDES, -1, 1);
            corners[i] =
                in_world(g, centre + around(angle, rings[level].radius * bump, rings[level].height),
                         color * (0.75F + 0.35F * cosine_of(angle + 30)), 3 * ratio(side, SIDES),
                         rings[level].height / 4);
        }
        quad(g, attributes | 1 << IIP | 1 << FGE, corners);
    }
}

static void draw_island(Game *g) {
    send_art(g, ART_ROCK, true);
    draw_turned(g, 1 << TME, (Vec){0}, (Ring[]){{6.5F, -0.3F}, {5, 1.2F}, {3.2F, 2.3F}, {0, 2.6F}},
                4, 0.18F, white);
    draw_turned(g, 1 << TME, (Vec){10, 0, -3}, (Ring[]){{2.2F, -0.3F}, {1.2F, 1.6F}, {0, 2.1F}}, 3,
                0.25F, white);
    send_art(g, ART_TOWER, true);
    draw_turned(g, 1 << TME, (Vec){0}, (Ring[]){{1.9F, 2}, {1.2F, 11}}, 2, 0, white);
    draw_turned(g, 0, (Vec){0},
                (Ring[]){{1.2F, 10.7F}, {1.8F, 11.1F}, {1.8F, 11.4F}, {0.9F, 11.4F}}, 4, 0,
                (Vec){70, 66, 84});
    draw_turned(g, 0, (Vec){0}, (Ring[]){{0.9F, 11.4F}, {0.9F, 12.8F}}, 2, 0, (Vec){230, 220, 150});
    draw_turned(g, 0, (Vec){0}, (Ring[]){{1.4F, 12.8F}, {0, 14}}, 2, 0, (Vec){150, 44, 44});
}

static void draw_lamp(Game *g) {
    const VertexRegisters lamp = in_world(g, (Vec){0, 12.1F, 0}, white, 0, 0);
    const int x = lamp.x / 16 - ORIGIN, y = lamp.y / 16 - ORIGIN,
              size = 70 + (int)(14 * sine_of(30 * (float)g->step));
    send_art(g, ART_GLOW, true);
    test_depth(g, false, false);
    blend(g, 0, 2, 0, 1);
    sprite(g, 1 << TME | 1 << ABE, (Rect){x - size, y - size, x + size, y + size},
           (Rect){0, 0, 16 * 64, 16 * 64}, white);
}

/* The frame is shrunk, loses all but its brightest, and is added back. */
static void add_bloom(Game *g) {
    const Rect small = {0, 0, WIDTH / BLOOM, HEIGHT / BLOOM};
    target(g, BLOOM_AT, small.x1, small.y1, PSM_CT32);
    sample_buffer(g, FRAME_AT, WIDTH, HEIGHT, true);
    sprite(g, 1 << TME, small, (Rect){32, 32, 16 * WIDTH + 32, 16 * HEIGHT + 32}, white);
    blend(g, 1, 0, 128, 2);
    sprite(g, 1 << ABE, small, (Rect){0}, (Vec){170, 170, 170});
    target(g, FRAME_AT, WIDTH, HEIGHT, PSM_CT32);
    sample_buffer(g, BLOOM_AT, small.x1, small.y1, true);
    blend(g, 0, 2, 64, 1);
    sprite(g, 1 << TME | 1 << ABE, (Rect){0, 0, WIDTH, HEIGHT},
           (Rect){2, 2, 16 * small.x1 + 2, 16 * small.y1 + 2}, white);
}

static void draw_counter(Game *g) {
    send_art(g, ART_DIGITS, false);
    blend(g, 0, 1, 0, 1);
    for (int place = 0; place < 2; place++) {
        const int u = 16 * DIGIT_CELL * (place ? g->step % 10 : g->step / 10), x = 444 + 20 * place;
        sprite(g, 1 << TME | 1 << ABE, (Rect){x, 20, x + 20, 52},
               (Rect){u, 0, u + 16 * 5, 16 * DIGIT_CELL}, white);
    }
}

static void present(Game *g) {
    target(g, DISPLAY_AT, WIDTH, HEIGHT, PSM_CT24);
    sample_buffer(g, FRAME_AT, WIDTH, HEIGHT, false);
    for (int x = 0; x < WIDTH; x += STRIP)
        sprite(g, 1 << TME, (Rect){x, 0, x + STRIP, HEIGHT},
               (Rect){16 * x + 8, 8, 16 * (x + STRIP) + 8, 16 * HEIGHT + 8}, white);
    writer_show(&g->writer, layout_of(PSM_CT24, PAGE_BLOCKS * DISPLAY_AT, WIDTH / 64), WIDTH,
                HEIGHT, g->step % 2);
}

/* It starts from power-on, which spares the daemon a state of 4 MiB. */
void make_game(Buffer *dump) {
    writer_start_file(dump, (Bytes){0}, NULL);
    Game g = {{dump, {[PRMODECONT] = 1}}};
    writer_set(&g.writer, XYOFFSET, bits_at(16 * ORIGIN, 0) | bits_at(16 * ORIGIN, 32));
    writer_set(&g.writer, COLCLAMP, 1);
    writer_set(&g.writer, FOGCOL, rgba((int)haze[0], (int)haze[1], (int)haze[2], 0));
    for (; g.step < STEPS; g.step++) {
        target(&g, FRAME_AT, WIDTH, HEIGHT, PSM_CT32);
        draw_sky(&g);
        test_depth(&g, true, true);
        draw_sea(&g);
        draw_island(&g);
        draw_lamp(&g);
        add_bloom(&g);
        draw_counter(&g);
        present(&g);
    }
}
