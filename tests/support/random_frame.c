#include "tests/support/random_frame.h"

#include "engine/gs/memory/pages.h"
#include "render/list/geometry.h"
#include "render/support/integer.h"
#include "tests/support/random.h"

#include <stdlib.h>

/* A frame picks again and again from a few of each, as a game's does, so that the planner's
 * batching and caching come into play. */
enum { TARGETS = 3, TEXTURES = 4, PALETTES = 4 };

enum { RGB_BITS = 0xffffff };

typedef struct {
    Random r;
    MemoryFrame *frame;
    uint32_t first_page, pages; /* where buffers start */
    Layout frames[TARGETS], depths[TARGETS];
    Texels textures[TEXTURES];
    Transfer palettes[PALETTES];
    int target; /* of the last draw */
} Maker;

/* No expression has two of these whose order matters: it differs between compilers. */
#define PICK(last) random_int(&m->r, 0, last)
#define ONE_IN(n) random_one_in(&m->r, n)
#define ONE_OF(array) (array)[PICK((int)COUNT_OF(array) - 1)]

static const Psm direct_formats[] = {PSM_CT32, PSM_CT32, PSM_CT24, PSM_CT16, PSM_CT16S,
                                     PSM_Z32,  PSM_Z24,  PSM_Z16,  PSM_Z16S};
static const Psm indexed_formats[] = {PSM_T8, PSM_T8, PSM_T4, PSM_T4, PSM_T8H, PSM_T4HL, PSM_T4HH};

static uint32_t random_page(Maker *m) {
    return (m->first_page + (uint32_t)PICK((int)m->pages - 1)) % MEMORY_PAGES * PAGE_BLOCKS;
}

static uint32_t random_width(Maker *m) {
    static const uint32_t widths[] = {1, 1, 1, 2, 2, 2, 2, 3, 4, 4, 0, 10, 32, 63};
    return ONE_OF(widths);
}

static Layout random_buffer(Maker *m) {
    const Psm psm = ONE_IN(2) ? ONE_OF(direct_formats) : ONE_OF(indexed_formats);
    uint32_t base = random_page(m);
    base += ONE_IN(2) ? (uint32_t)PICK(PAGE_BLOCKS - 1) : 0;
    return layout_of(psm, base, random_width(m));
}

/* Mostly one that the frame uses for something else. */
static Layout familiar_buffer(Maker *m) {
    switch (PICK(4)) {
    case 0:
        return ONE_OF(m->frames);
    case 1:
        return ONE_OF(m->depths);
    case 2:
        return ONE_OF(m->palettes).layout;
    case 3: {
        const Texels *texels = &ONE_OF(m->textures);
        return texels->levels[ONE_IN(3) ? PICK(IMAGE_MAX_LEVELS - 1) : 0];
    }
    default:
        return random_buffer(m);
    }
}

static PaletteUse random_palette_use(Maker *m) {
    PaletteUse use = {ONE_IN(3)};
    use.offset = ONE_IN(2) ? 0 : (uint32_t)PICK(31);
    return use;
}

static Transfer random_palette_load(Maker *m) {
    const PaletteUse use = random_palette_use(m);
    const bool is_row = ONE_IN(4), is_large = ONE_IN(2);
    const Psm psm = !use.is_16_bit ? PSM_CT32 : ONE_IN(2) ? PSM_CT16 : PSM_CT16S;
    const Layout place = random_buffer(m);
    const int x = is_row ? 16 * PICK(4) : 0, y = is_row ? PICK(70) : 0;
    return palette_load(layout_of(psm, place.base, is_row ? place.width : 1), use,
                        is_large ? 256 : 16, is_row, x, y);
}

static Texels random_texels(Maker *m) {
    Texels t = {{ONE_IN(3) ? ONE_OF(m->frames) : ONE_IN(8) ? ONE_OF(m->depths) : random_buffer(m)}};
    for (int k = 1; k < IMAGE_MAX_LEVELS; k++) {
        const Layout place = random_buffer(m);
        t.levels[k] = layout_of(t.levels[0].psm, place.base, place.width);
    }
    const bool is_large = ONE_IN(16);
    t.width = is_large ? 512 : 1 << PICK(7);
    t.height = is_large ? 256 : 1 << PICK(7);
    t.alpha.ta0 = PICK(255);
    t.alpha.ta1 = PICK(255);
    t.alpha.black_is_clear = ONE_IN(2);
    t.palette = ONE_IN(4) ? random_palette_use(m) : ONE_OF(m->palettes).palette;
    return t;
}

static void choose_buffers(Maker *m) {
    static const uint32_t spreads[] = {2, 6, 12, 40, 120};
    m->pages = ONE_OF(spreads);
    m->first_page = ONE_IN(3) ? MEMORY_PAGES - m->pages / 2 : (uint32_t)PICK(MEMORY_PAGES - 1);
    for (int i = 0; i < TARGETS; i++) {
        const Psm psm = ONE_OF(direct_formats), z = ONE_OF(direct_formats) & 15;
        const uint32_t width = random_width(m);
        m->frames[i] = i && ONE_IN(3) ? m->frames[0] : layout_of(psm, random_page(m), width);
        m->depths[i] = layout_of(psm_is_z(m->frames[i].psm) ? z : PSM_Z32 | z, random_page(m),
                                 m->frames[i].width);
    }
    for (int i = 0; i < PALETTES; i++)
        m->palettes[i] = random_palette_load(m);
    for (int i = 0; i < TEXTURES; i++)
        m->textures[i] = random_texels(m);
}

/* Mostly near a buffer's corner, and now and then near where coordinates wrap. */
static int random_place(Maker *m) {
    return ONE_IN(4)    ? 0
           : ONE_IN(24) ? MEMORY_SIDE - 1 - PICK(40)
           : ONE_IN(30) ? PICK(600)
                        : PICK(90);
}

static Rect random_area(Maker *m) {
    Rect area = {random_place(m)};
    area.y0 = random_place(m);
    const int shape = PICK(39);
    area.x1 = area.x0 + (shape == 0 ? 1 + PICK(4094) : shape < 8 ? 128 << PICK(1) : 1 + PICK(139));
    area.y1 = area.y0 + 1 +
              (shape == 0 || ONE_IN(4) ? PICK(2)
               : shape == 39           ? PICK(600)
                                       : PICK(70));
    return area;
}

static MemoryOp random_upload(Maker *m) {
    MemoryFrame *frame = m->frame;
    Transfer t = {TRANSFER_UPLOAD, familiar_buffer(m)};
    t.area = random_area(m);
    t.first = 2 * (uint32_t)frame->stream.count + (t.layout.bits == 4 && ONE_IN(2));
    t.pitch = (uint32_t)(t.area.x1 - t.area.x0) * t.layout.bits / 4;
    for (size_t left = t.pitch * (size_t)(t.area.y1 - t.area.y0) / 2 + 1; left; left--)
        if (!ARRAY_PUSH(frame->stream, (uint8_t)random_word(&m->r)))
            abort();
    return (MemoryOp){OP_UPLOAD, .transfer = t};
}

static MemoryOp random_copy(Maker *m) {
    MemoryCopy copy = {familiar_buffer(m)};
    copy.to = ONE_IN(2) ? copy.from : familiar_buffer(m);
    copy.area = random_area(m);
    const bool is_near = ONE_IN(2);
    copy.x = is_near ? (copy.area.x0 + PICK(8) - 4) & (MEMORY_SIDE - 1) : random_place(m);
    copy.y = is_near ? (copy.area.y0 + PICK(4) - 2) & (MEMORY_SIDE - 1) : random_place(m);
    copy.reverse_x = ONE_IN(2);
    copy.reverse_y = ONE_IN(2);
    return (MemoryOp){OP_COPY, .copy = copy};
}

static Wrap random_wrap(Maker *m, int side) {
    static const WrapMode modes[] = {WRAP_REPEAT, WRAP_REPEAT, WRAP_CLAMP, WRAP_REGION_CLAMP,
                                     WRAP_REGION_REPEAT};
    Wrap wrap = {ONE_OF(modes)};
    wrap.high = wrap.mode >= WRAP_REGION_CLAMP ? PICK(side - 1) : 0;
    wrap.low = PICK(wrap.mode == WRAP_REGION_REPEAT ? side - 1 : wrap.high);
    return wrap;
}

static void add_texture(Maker *m, MemoryDraw *op) {
    TextureState *t = &op->draw.state.texture;
    op->texels = ONE_OF(m->textures);
    op->texels.alpha.ta0 ^= ONE_IN(12);
    op->texels.palette.is_spread =
        op->texels.levels[0].bits == 4 && !op->texels.palette.is_16_bit && ONE_IN(6);
    op->draw.state.stq = ONE_IN(3);
    t->enabled = true;
    t->wrap[0] = random_wrap(m, op->texels.width);
    t->wrap[1] = random_wrap(m, op->texels.height);
    t->filter = ONE_IN(2);
    t->min_filter = ONE_IN(2);
    t->mip = PICK(MIP_LINEAR);
    t->max_level = ONE_IN(5) ? PICK(IMAGE_MAX_LEVELS - 1) : 0;
    t->lod_k = PICK(96) - 16;
    t->lod_l = PICK(3);
    t->lod_fixed = ONE_IN(2);
    t->function = ONE_IN(2) ? TFX_DECAL : PICK(TFX_HIGHLIGHT2);
    t->use_alpha = !ONE_IN(4);
    t->saturates = !ONE_IN(4);
}

static void add_stages(Maker *m, DrawState *s) {
    s->scissor = ONE_IN(5) ? random_area(m) : s->scissor;
    s->skip_rows = ONE_IN(10) ? PICK(SKIP_ODD_ROWS) : SKIP_NO_ROWS;
    s->antialias = ONE_IN(8) ? 1 + PICK(1) : ANTIALIAS_OFF;
    s->gouraud = !ONE_IN(4);
    if (ONE_IN(8))
        s->fog = (FogState){FOG_VERTEX, random_word(&m->r) & 0xffffff};
    s->alpha_test.test = ONE_IN(8) ? TEST_NEVER : ONE_IN(6) ? PICK(TEST_NOTEQUAL) : TEST_ALWAYS;
    s->alpha_test.reference = PICK(255);
    s->alpha_test.fail = PICK(AFAIL_RGB_ONLY);
    s->dest_alpha = ONE_IN(6) ? 1 + PICK(1) : DEST_ALPHA_OFF;
    s->depth.test = ONE_IN(2) ? TEST_ALWAYS : ONE_IN(2) ? TEST_GEQUAL : PICK(TEST_NOTEQUAL);
    s->depth.write = ONE_IN(2);
    s->blend = ONE_IN(3) ? blend_mix() : s->blend;
    s->blend.b = s->blend.enabled && ONE_IN(3) ? BLEND_ZERO : s->blend.b;
    s->output.dither = ONE_IN(8);
    for (int i = 0; s->output.dither && i < 16; i++)
        s->output.dither_matrix[i] = PICK(7) - 4;
    s->output.set_alpha_bit = ONE_IN(10);
    s->output.keep_bits = ONE_IN(8)   ? UINT32_MAX
                          : ONE_IN(8) ? RGB_BITS
                          : ONE_IN(6) ? random_word(&m->r)
                                      : 0;
}

/* U or V: near the vertex's own place, as in a copy of the frame; anywhere; or past saturating. */
static float random_texel(Maker *m, int manner, int place, int side) {
    return (float)(manner == 0  ? place + 40
                   : manner < 3 ? place + PICK(64) - 32
                   : manner < 7 ? PICK(16 * side + 64) - 32
                                : PICK(80000) - 40000);
}

static void add_vertices(Maker *m, MemoryDraw *op) {
    static const int reaches[] = {3, 3, 8, 8, 8, 20, 20, 60};
    const int corners = prim_corner_count(op->draw.prim), reach = 16 * ONE_OF(reaches),
              manner = PICK(7);
    const bool on_grid = ONE_IN(2), has_one_q = ONE_IN(2), is_opaque = ONE_IN(3);
    op->draw.first = (uint32_t)m->frame->vertices.count;
    op->draw.count = (uint32_t)(corners * (1 + PICK(4)));
    for (int i = 0, x = 0, y = 0; i < (int)op->draw.count; i++) {
        if (i == 0 || (i % corners == 0 && ONE_IN(3))) {
            x = 16 * random_place(m);
            y = 16 * random_place(m);
        }
        Vertex v = {.q = 1};
        v.x = (x + random_int(&m->r, -reach, reach)) & (on_grid ? ~15 : ~0);
        v.y = (y + random_int(&m->r, -reach, reach)) & (on_grid ? ~15 : ~0);
        v.z = random_word(&m->r);
        v.z >>= 8 * PICK(2);
        v.color = random_word(&m->r);
        v.color = !is_opaque   ? v.color
                  : manner % 2 ? 0x80808080
                               : (v.color & RGB_BITS) | 0x80000000;
        v.fog = (uint32_t)PICK(255);
        v.s = random_texel(m, manner, v.x, op->texels.width);
        v.t = random_texel(m, manner, v.y, op->texels.height);
        if (op->draw.state.stq) {
            v.q = has_one_q ? 0.75F : tame(random_float(&m->r, manner == 6 ? -1 : 0.05F, 2));
            v.s = tame(v.s * v.q / (float)(16 * op->texels.width));
            v.t = tame(v.t * v.q / (float)(16 * op->texels.height));
        }
        if (!ARRAY_PUSH(m->frame->vertices, v))
            abort();
    }
}

/* As a strip has them. */
static void share_vertices(Maker *m, Draw *draw) {
    const uint32_t first = draw->first, triangles = draw->count - 2;
    draw->indexed = true;
    draw->first = (uint32_t)m->frame->indices.count;
    draw->count = 3 * triangles;
    for (uint32_t i = 0; i < draw->count; i++)
        if (!ARRAY_PUSH(m->frame->indices, first + i / 3 + i % 3))
            abort();
}

static void share_snapshots(Maker *m, MemoryDraw *op) {
    op->shares_snapshots = true;
    op->first_snapshot = (uint32_t)m->frame->snapshots.count;
    for (uint32_t n = 1; n < draw_primitive_count(&op->draw); n++)
        if (ONE_IN(3))
            op->snapshot_count += ARRAY_PUSH(m->frame->snapshots, n);
}

static MemoryOp random_draw(Maker *m) {
    static const Prim prims[] = {PRIM_POINTS,    PRIM_LINES,  PRIM_TRIANGLES,
                                 PRIM_TRIANGLES, PRIM_SPRITE, PRIM_SPRITE};
    m->target = ONE_IN(4) ? PICK(TARGETS - 1) : m->target;
    MemoryDraw op = {draw_plain(ONE_OF(prims)), m->frames[m->target], m->depths[m->target]};
    op.draw.id = (uint32_t)m->frame->ops.count + 1;
    add_stages(m, &op.draw.state);
    if (!ONE_IN(3))
        add_texture(m, &op);
    add_vertices(m, &op);
    if (op.draw.prim == PRIM_TRIANGLES && ONE_IN(2))
        share_vertices(m, &op.draw);
    if (ONE_IN(2))
        share_snapshots(m, &op);
    return (MemoryOp){OP_DRAW, .draw = op};
}

static MemoryOp random_op(Maker *m) {
    const int kind = PICK(19);
    if (kind < 12)
        return random_draw(m);
    if (kind < 16)
        return (MemoryOp){OP_PALETTE,
                          .transfer = ONE_IN(6) ? random_palette_load(m) : ONE_OF(m->palettes)};
    return kind < 18 ? random_upload(m) : random_copy(m);
}

static Circuit random_circuit(Maker *m) {
    if (ONE_IN(4))
        return (Circuit){0};
    Circuit circuit = {ONE_IN(3) ? familiar_buffer(m) : ONE_OF(m->frames)};
    circuit.area = random_area(m);
    circuit.x = ONE_IN(2) ? 0 : PICK(RANDOM_FRAME_WIDTH + 8);
    circuit.y = ONE_IN(2) ? 0 : PICK(RANDOM_FRAME_HEIGHT + 8);
    return circuit;
}

static void fill(uint32_t *memory, const Layout *layout, Rect area, uint32_t value) {
    for (int y = area.y0; y < area.y1; y++)
        for (int x = area.x0; x < area.x1; x++)
            memory_write(memory, layout, x, y, value, 0);
}

/* Whether a primitive in several cells has colour where its own Z is: no order is promised for
 * that. It errs on the large side. `marks` is a zeroed memory for scratch, and is left so. */
static bool has_color_in_its_own_z(const MemoryFrame *frame, const MemoryDraw *op,
                                   uint32_t *marks) {
    const DrawState *state = &op->draw.state;
    const bool is_in_spare_byte = op->frame.bits == 32 && op->z.bits == 24 &&
                                  (state->output.keep_bits & RGB_BITS) == RGB_BITS;
    if (is_in_spare_byte || (!state->depth.write && state->depth.test == TEST_ALWAYS))
        return false;
    const Rect clip = rect_intersect(state->scissor, (Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE});
    const Vertex *v = frame->vertices.items;
    bool is_shared = false;
    for (uint32_t n = 0, c[3]; n < draw_primitive_count(&op->draw); n++) {
        draw_corners(&(DrawList){.indices = {frame->indices.items}}, &op->draw, n, c);
        const Rect box =
            rect_intersect(clip, primitive_bounds(&op->draw, v + c[0], v + c[1], v + c[2]));
        if (rect_is_empty(box) || rect_holds(cell_at(&op->frame, TILE_HEIGHT, box.x0, box.y0), box))
            continue;
        fill(marks, &op->z, box, UINT32_MAX);
        for (int y = box.y0; y < box.y1; y++)
            for (int x = box.x0; x < box.x1; x++)
                is_shared |= memory_read(marks, &op->frame, x, y) != 0;
        fill(marks, &op->z, box, 0);
    }
    return is_shared;
}

void random_frame_make(MemoryFrame *frame, uint64_t seed) {
    Maker maker = {.r = {seed / 2}, .frame = frame}, *m = &maker;
    choose_buffers(m);
    m->r.state = ~seed << 20;
    Display *display = &frame->display;
    display->front = random_circuit(m);
    display->back = random_circuit(m);
    display->background = random_word(&m->r);
    display->weight = ONE_IN(3) ? 255 : ONE_IN(2) ? MERGE_BY_PIXEL : (uint32_t)PICK(255);
    display->alpha_from_back = ONE_IN(3);
    uint32_t *marks = calloc(MEMORY_WORDS, sizeof *marks);
    if (!marks)
        abort();
    const int most = ONE_IN(20) ? 300 : 50;
    for (int left = 1 + PICK(most); left; left--) {
        const MemoryOp op = random_op(m);
        if (op.kind != OP_DRAW || !has_color_in_its_own_z(frame, &op.draw, marks))
            memory_frame_add(frame, &op);
    }
    free(marks);
}

Image *random_memory(uint64_t seed) {
    Random r = {seed};
    Image *memory = image_create(MEMORY_WIDTH, MEMORY_HEIGHT, 1);
    if (!memory)
        abort();
    memset(memory->pixels, 0, image_bytes(memory));
    for (int i = 0; i < MEMORY_WORDS + PALETTE_SLOTS; i++) {
        if (!random_one_in(&r, 16))
            memory->pixels[i] = random_word(&r) >> (i < MEMORY_WORDS ? 0 : 16);
        /* Some pages are opaque, so that palettes there are. */
        if (i < MEMORY_WORDS && i / (PAGE_BLOCKS * BLOCK_WORDS) % 5 == 0)
            memory->pixels[i] = (memory->pixels[i] & RGB_BITS) | 0x80000000;
    }
    return memory;
}
