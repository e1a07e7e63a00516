#include "tests/support/interpreter.h"

#include "engine/gs/memory/pages.h"
#include "render/reference/pixel.h"
#include "render/support/integer.h"

#include <stdlib.h>

static void upload(const MemoryFrame *frame, const Transfer *t, uint32_t *memory) {
    for (int y = t->area.y0; y < t->area.y1; y++) {
        size_t nibble = t->first + (size_t)(y - t->area.y0) * t->pitch;
        for (int x = t->area.x0; x < t->area.x1; x++) {
            uint32_t pixel = 0;
            for (uint32_t bit = 0; bit < t->layout.bits; bit += 4, nibble++)
                pixel |= (uint32_t)(frame->stream.items[nibble / 2] >> nibble % 2 * 4 & 15) << bit;
            memory_write(memory, &t->layout, x, y, pixel, 0);
        }
    }
}

/* Where its nth pixel is, from the corner. */
static void place_in_copy(const MemoryCopy *c, int n, int *x, int *y) {
    const int width = c->area.x1 - c->area.x0, height = c->area.y1 - c->area.y0;
    *x = c->reverse_x ? width - 1 - n % width : n % width;
    *y = c->reverse_y ? height - 1 - n / width : n / width;
}

static void copy(const MemoryCopy *c, uint32_t *memory) {
    enum { BATCH = 128 };
    const int count = (c->area.x1 - c->area.x0) * (c->area.y1 - c->area.y0);
    for (int first = 0, x, y; first < count; first += BATCH) {
        uint32_t batch[BATCH];
        const int size = min_int(BATCH, count - first);
        for (int i = 0; i < size; i++) {
            place_in_copy(c, first + i, &x, &y);
            batch[i] = memory_read(memory, &c->from, c->area.x0 + x, c->area.y0 + y);
        }
        for (int i = 0; i < size; i++) {
            place_in_copy(c, first + i, &x, &y);
            memory_write(memory, &c->to, c->x + x, c->y + y, batch[i], ~layout_mask(&c->from));
        }
    }
}

/* A 32-bit entry has its low half in slot j, and its high half in slot j + 256. */
static void load_palette(const Transfer *t, uint32_t *memory) {
    uint32_t *slots = memory + MEMORY_WORDS;
    for (int i = t->area.x0; i < t->area.x1; i++) {
        const int swapped = (i & ~24) | (i & 8) << 1 | (i & 16) >> 1;
        const uint32_t entry = t->palette_is_row
                                   ? memory_read(memory, &t->layout, t->x + i, t->y)
                                   : memory_read(memory, &t->layout, swapped % 16, swapped / 16);
        const uint32_t moved = (uint32_t)i + 16 * t->palette.offset;
        if (t->palette.is_16_bit) {
            slots[moved % 512] = entry;
        } else {
            const uint32_t j = t->palette_size == 16 ? moved % 256 : (uint32_t)i;
            slots[j] = entry & 0xffff;
            slots[j + 256] = entry >> 16;
        }
    }
}

static uint32_t unpack_16(uint32_t pixel) {
    return rgba((int)(pixel & 31) << 3, (int)(pixel >> 5 & 31) << 3, (int)(pixel >> 10 & 31) << 3,
                (int)(pixel >> 15) << 7);
}

static uint32_t pack_16(uint32_t color) {
    return (uint32_t)(channel_of(color, 0) >> 3 | channel_of(color, 1) >> 3 << 5 |
                      channel_of(color, 2) >> 3 << 10 | channel_of(color, 3) >> 7 << 15);
}

static uint32_t expand_texel(uint32_t pixel, uint32_t bits, AlphaExpansion texa) {
    if (bits == 32)
        return pixel;
    const int alpha = bits == 16 && pixel >> 15           ? texa.ta1
                      : texa.black_is_clear && pixel == 0 ? 0
                                                          : texa.ta0;
    return ((bits == 16 ? unpack_16(pixel) : pixel) & 0xffffff) | rgba(0, 0, 0, alpha);
}

static uint32_t texel_at(const Texels *t, int level, int x, int y, const uint32_t *memory) {
    const Layout *layout = &t->levels[level];
    const uint32_t pixel = memory_read(memory, layout, x, y), *slots = memory + MEMORY_WORDS;
    if (layout->bits > 8)
        return expand_texel(pixel, layout->bits, t->alpha);
    if (t->palette.is_16_bit)
        return expand_texel(slots[(16 * t->palette.offset + pixel) % 512], 16, t->alpha);
    const uint32_t j =
        ((pixel | 16 * (t->palette.offset % 16)) + (t->palette.is_spread && pixel >= 8 ? 8 : 0)) %
        256;
    return slots[j] | slots[j + 256] << 16;
}

/* Every texel of every level. */
static Image *read_texture(const Texels *t, int levels, const uint32_t *memory) {
    Image *image = image_create(t->width, t->height, levels);
    if (!image)
        abort();
    uint32_t *next = image->pixels;
    for (int level = 0; level < levels; level++)
        for (int y = 0; y < image_level_side(t->height, level); y++)
            for (int x = 0; x < image_level_side(t->width, level); x++)
                *next++ = texel_at(t, level, x, y, memory);
    return image;
}

typedef struct {
    Fragment fragment;
    uint32_t z;     /* that memory had there before its primitive */
    uint32_t color; /* likewise */
} Noted;

typedef ARRAY(Noted) Fragments;

static void keep_fragment(void *fragments, const Fragment *fragment) {
    if (!ARRAY_PUSH(*(Fragments *)fragments, (Noted){*fragment}))
        abort();
}

static int by_row(const void *first, const void *second) {
    const Fragment *a = first, *b = second;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

typedef enum { BOTH_PLANES, Z_ALONE, COLOR_ALONE } Planes;

/* The pixel stages want surfaces, so they get 4 x 4 ones: all that dither can tell apart. */
static void draw_fragment(const MemoryDraw *op, const Image *texture, Noted n, Planes planes,
                          uint32_t *memory) {
    Fragment f = n.fragment;
    const int x = f.x, y = f.y;
    if (op->draw.state.skip_rows == (y % 2 ? SKIP_ODD_ROWS : SKIP_EVEN_ROWS))
        return;
    const bool is_16 = op->frame.bits == 16;
    const Pass formats = {.color_format = is_16                  ? COLOR_16
                                          : op->frame.bits == 24 ? COLOR_24
                                                                 : COLOR_32,
                          .depth_format = op->z.bits == 16   ? DEPTH_Z16
                                          : op->z.bits == 24 ? DEPTH_Z24
                                                             : DEPTH_Z32};
    uint32_t colors[16], depths[16];
    f.x %= 4;
    f.y %= 4;
    const uint32_t stored = planes == Z_ALONE ? n.color : memory_read(memory, &op->frame, x, y);
    colors[4 * f.y + f.x] = is_16 ? unpack_16(stored) : stored;
    depths[4 * f.y + f.x] = planes == BOTH_PLANES ? memory_read(memory, &op->z, x, y) : n.z;
    const HostPass pass = {
        .pass = &formats, .color = {colors, NULL, {0, 4}}, .depth = {depths, NULL, {0, 4}}};
    HostTexture textures[2] = {0};
    if (texture)
        textures[0] = (HostTexture){
            texture->pixels, texture->width, texture->height,
            surface_texel_rows(&(Surface){.width = texture->width, .image = texture})};
    const PixelTrace trace = pixel_shade(&pass, &op->draw, textures, &f);
    const uint32_t masked = op->draw.state.output.keep_bits;
    if (trace.wrote_z && planes != COLOR_ALONE)
        memory_write(memory, &op->z, x, y, trace.z, 0);
    if (trace.verdict == VERDICT_WRITTEN && planes != Z_ALONE)
        memory_write(memory, &op->frame, x, y,
                     is_16 ? pack_16(trace.color_after) : trace.color_after,
                     is_16 ? pack_16(masked) : masked);
}

static void draw_fragments(const MemoryDraw *op, const Image *texture, Fragments *all,
                           uint32_t *memory) {
    qsort(all->items, all->count, sizeof *all->items, by_row);
    const Rect cell =
        cell_at(&op->frame, TILE_HEIGHT, all->items->fragment.x, all->items->fragment.y);
    bool is_in_cell = true;
    for (Noted *n = all->items; n < all->items + all->count; n++) {
        const int x = n->fragment.x, y = n->fragment.y;
        is_in_cell &= rect_holds(cell, (Rect){x, y, x + 1, y + 1});
        n->z = memory_read(memory, &op->z, x, y);
        n->color = memory_read(memory, &op->frame, x, y);
    }
    for (Planes planes = is_in_cell ? Z_ALONE : BOTH_PLANES;
         planes <= (is_in_cell ? COLOR_ALONE : BOTH_PLANES); planes++)
        for (size_t i = 0; i < all->count; i++)
            draw_fragment(op, texture, all->items[i], planes, memory);
}

static bool takes_snapshot(const MemoryFrame *frame, const MemoryDraw *op, uint32_t n) {
    bool is_listed = n == 0 || !op->shares_snapshots;
    for (uint32_t i = 0; i < op->snapshot_count; i++)
        is_listed |= frame->snapshots.items[op->first_snapshot + i] == n;
    return is_listed;
}

static void draw_primitives(const MemoryFrame *frame, const MemoryDraw *op, uint32_t *memory) {
    /* Coverage looks in a list for the vertices, and for the size of the texture. */
    const DrawList list = {.surfaces = {&(Surface){.width = op->texels.width, op->texels.height}},
                           .vertices = {frame->vertices.items},
                           .indices = {frame->indices.items}};
    const Rect clip =
        rect_intersect(op->draw.state.scissor, (Rect){0, 0, MEMORY_SIDE, MEMORY_SIDE});
    Draw draw = op->draw;
    draw.state.texture.surface = 0;
    Image *texture = NULL;
    for (uint32_t n = 0; n < draw_primitive_count(&draw); n++) {
        if (draw.state.texture.enabled && takes_snapshot(frame, op, n)) {
            image_release(texture);
            texture = read_texture(&op->texels, draw.state.texture.max_level + 1, memory);
        }
        uint32_t corners[3];
        Fragments fragments = {0};
        draw_corners(&list, &draw, n, corners);
        coverage_scan(&list, &draw, corners, clip, keep_fragment, &fragments);
        if (fragments.count)
            draw_fragments(op, texture, &fragments, memory);
        free(fragments.items);
    }
    image_release(texture);
}

void interpret_op(const MemoryFrame *frame, const MemoryOp *op, Image *memory) {
    if (op->kind == OP_DRAW)
        draw_primitives(frame, &op->draw, memory->pixels);
    else if (op->kind == OP_UPLOAD)
        upload(frame, &op->transfer, memory->pixels);
    else if (op->kind == OP_COPY)
        copy(&op->copy, memory->pixels);
    else
        load_palette(&op->transfer, memory->pixels);
}

/* False where the circuit does not cover that pixel of the picture. An index is shown as red. */
static bool read_circuit(const Circuit *c, const Image *memory, int x, int y, uint32_t *color) {
    x += c->area.x0 - c->x;
    y += c->area.y0 - c->y;
    if (x < c->area.x0 || x >= c->area.x1 || y < c->area.y0 || y >= c->area.y1)
        return false;
    const uint32_t pixel = memory_read(memory->pixels, &c->layout, x, y);
    *color = c->layout.bits == 16   ? unpack_16(pixel)
             : c->layout.bits == 24 ? pixel | rgba(0, 0, 0, 128)
                                    : pixel;
    return true;
}

static uint32_t merge(const Display *display, uint32_t front, uint32_t back) {
    const int a = display->weight == MERGE_BY_PIXEL ? min_int(255, 2 * channel_of(front, 3))
                                                    : (int)display->weight;
    int out[3];
    for (int c = 0; c < 3; c++)
        out[c] = (a * channel_of(front, c) + (255 - a) * channel_of(back, c) + 127) / 255;
    return rgba(out[0], out[1], out[2], channel_of(display->alpha_from_back ? back : front, 3));
}

void interpret_display(const Display *display, const Image *memory, Image *picture) {
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            uint32_t color = display->background, front;
            read_circuit(&display->back, memory, x, y, &color);
            if (read_circuit(&display->front, memory, x, y, &front))
                color = merge(display, front, color);
            picture->pixels[y * picture->width + x] = color;
        }
    }
}
