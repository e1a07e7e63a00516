/* Gives the list's surfaces places in local memory, and sends its passes. */
#include "engine/kinds/dump/export/export.h"

#include "engine/kinds/dump/export/draw.h"
#include "render/list/lifetimes.h"
#include "render/support/integer.h"

#include <stdlib.h>

typedef struct {
    bool is_placed;
    uint32_t page, psm;
    bool is_flat; /* a Z buffer that holds `flat_z` everywhere */
    uint32_t flat_z;
} Place;

typedef struct {
    const DrawList *list;
    DumpWriter writer;
    size_t *last_pass;             /* by surface */
    Place *places;                 /* by surface */
    uint32_t owners[MEMORY_PAGES]; /* one more than the surface that has each page */
    const Pass *pass;
    Objections objections;
} Exporter;

/* Scenes and draw maps have no use for this surface, so its number stands for a spare Z buffer. */
enum { SPARE = SURFACE_MEMORY };

static Surface surface_of(const Exporter *e, uint32_t number) {
    Surface s = e->list->surfaces.items[number == SPARE ? e->pass->color : number];
    if (s.image)
        s = (Surface){s.role, s.image->width, s.image->height, .image = s.image,
                      .last_level = s.image->levels - 1};
    return s;
}

static uint32_t pages_across(const Surface *s, int level) {
    return (uint32_t)(image_level_side(s->width, level) + 63) / 64;
}

static uint32_t pages_before(const Surface *s, int level) {
    uint32_t pages = 0;
    for (int k = 0; k < level; k++)
        pages += pages_across(s, k) * ((uint32_t)(image_level_side(s->height, k) + 31) / 32);
    return pages;
}

static Layout layout_at(const Exporter *e, uint32_t number, uint32_t psm, int level) {
    const Surface s = surface_of(e, number);
    return layout_of(psm, PAGE_BLOCKS * (e->places[number].page + pages_before(&s, level)),
                     pages_across(&s, level));
}

/* Targets go once their last pass is over. Images can be sent again, and go if `images_too`. */
static void free_pages(Exporter *e, bool images_too) {
    for (uint32_t page = 0; page < MEMORY_PAGES; page++) {
        const uint32_t number = e->owners[page] - 1;
        if (!e->owners[page] || number == SURFACE_COLOR || number == SPARE)
            continue;
        if (e->list->passes.items + e->last_pass[number] < e->pass ||
            (images_too && e->list->surfaces.items[number].image)) {
            e->places[number].is_placed = false;
            e->owners[page] = 0;
        }
    }
}

/* Images fill memory from the top, so that they leave no gaps between the targets. */
static bool take_pages(Exporter *e, uint32_t number, uint32_t count, bool from_top) {
    for (uint32_t i = 0, run = 0; i < MEMORY_PAGES; i++) {
        const uint32_t page = from_top ? MEMORY_PAGES - 1 - i : i;
        run = e->owners[page] ? 0 : run + 1;
        if (run < count)
            continue;
        e->places[number] = (Place){true, from_top ? page : page + 1 - count, PSM_CT32};
        for (uint32_t k = 0; k < count; k++)
            e->owners[e->places[number].page + k] = number + 1;
        return true;
    }
    return false;
}

static void place(Exporter *e, uint32_t number) {
    const Surface s = surface_of(e, number);
    const uint32_t count = pages_before(&s, s.last_level + 1);
    if (e->objections.fault || e->places[number].is_placed)
        return;
    if (max_int(s.width, s.height) > MEMORY_SIDE) {
        e->objections.fault = "a buffer or a texture is over 2048 pixels a side";
        return;
    }
    for (int attempt = 0; !take_pages(e, number, count, s.image); attempt++) {
        if (attempt == 2) {
            e->objections.fault =
                "its buffers and texture need more than the 4 MiB of local memory";
            return;
        }
        free_pages(e, attempt == 1);
    }
    for (int k = 0; s.image && k <= s.last_level; k++)
        writer_upload(&e->writer, layout_at(e, number, PSM_CT32, k), image_level_side(s.width, k),
                      image_level_side(s.height, k), s.image->pixels + s.image->offsets[k]);
}

/* A 24-bit buffer is cleared, sampled and shown with its top byte. */
static uint32_t whole_format(uint32_t psm) {
    return psm & ~1U;
}

/* The draw, over the pass's buffers and with no texture yet. */
static MemoryDraw op_of(const Exporter *e, const Draw *draw) {
    const Pass *pass = e->pass;
    const Surface target = surface_of(e, pass->color);
    MemoryDraw op = {*draw, layout_at(e, pass->color, e->places[pass->color].psm, 0)};
    op.z = pass->has_depth ? layout_at(e, pass->depth, e->places[pass->depth].psm, 0) : op.frame;
    op.draw.state.scissor =
        rect_intersect(draw->state.scissor, (Rect){0, 0, target.width, target.height});
    return op;
}

static void send(Exporter *e, const DrawList *vertices, MemoryDraw op, bool drops_top_byte) {
    const TextureState *texture = &op.draw.state.texture;
    if (texture->enabled)
        place(e, texture->surface);
    if (texture->enabled && !e->objections.fault) {
        const Surface s = surface_of(e, texture->surface);
        const uint32_t psm = whole_format(e->places[texture->surface].psm) | drops_top_byte;
        op.texels = (Texels){.width = s.width, .height = s.height, .alpha = {0, 128}};
        for (int k = 0; k <= texture->max_level; k++)
            op.texels.levels[k] = layout_at(e, texture->surface, psm, k);
    }
    if (!e->objections.fault)
        export_draw(&e->writer, vertices, &op, &e->objections);
}

static void fill(Exporter *e, MemoryDraw op, uint32_t color, uint32_t z) {
    const Rect box = op.draw.state.scissor;
    Vertex corners[2] = {{16 * box.x0, 16 * box.y0}, {16 * box.x1, 16 * box.y1, z, color}};
    op.draw = (Draw){{box, .depth = op.draw.state.depth}, PRIM_SPRITE, .count = 2};
    op.frame.psm = whole_format(op.frame.psm);
    op.z.psm = whole_format(op.z.psm);
    send(e, &(DrawList){.vertices = {corners, 2}}, op, false);
}

static void clear(Exporter *e) {
    static const uint32_t color_formats[] = {PSM_CT32, PSM_CT24, PSM_CT16},
                          z_formats[] = {PSM_Z32, PSM_Z24, PSM_Z16};
    const Pass *pass = e->pass;
    if (pass->has_depth && pass->depth_format > DEPTH_Z16) {
        e->objections.fault = "the GS has no gx16 depth formats";
        return;
    }
    place(e, pass->color);
    e->places[pass->color].psm = color_formats[pass->color_format];
    if (pass->has_depth) {
        place(e, pass->depth);
        e->places[pass->depth] = (Place){true, e->places[pass->depth].page,
                                         z_formats[pass->depth_format], true, pass->clear_depth};
    }
    Draw draw = draw_plain(PRIM_SPRITE);
    draw.state.depth.write = pass->has_depth;
    fill(e, op_of(e, &draw), pass->clear_color, pass->clear_depth);
}

/* The draw's Z texture, drawn as colour into a Z buffer. */
static MemoryDraw z_as_color(MemoryDraw op, Layout buffer) {
    const DrawState *was = &op.draw.state;
    const ZTextureState z = was->z_texture;
    op.frame = buffer;
    op.draw.state = (DrawState){
        was->scissor, was->skip_rows, .stq = was->stq,
        .texture = {
            true, z.surface, {z.wrap[0], z.wrap[1]}, .function = TFX_DECAL, .use_alpha = true}};
    return op;
}

/* The GS only tests a vertex's Z as greater than a buffer's. A texel is greater than a flat Z where
 * the complement of that Z is greater than the texel's, which a blend from white gives. */
static void test_z_texture(Exporter *e, MemoryDraw op) {
    enum { WHITE = 0xffffff };
    place(e, SPARE);
    const Layout spare = layout_at(e, SPARE, PSM_Z24, 0);
    MemoryDraw complement = z_as_color(op, spare);
    complement.draw.state.blend =
        (BlendState){true, BLEND_DST, BLEND_SRC, BLEND_FIX, BLEND_ZERO, 128};
    fill(e, complement, WHITE, 0);
    send(e, e->list, complement, true);
    uint32_t numbers[3];
    Vertex corners[3];
    draw_corners(e->list, &op.draw, 0, numbers);
    for (int i = 0; i < 3; i++) {
        corners[i] = e->list->vertices.items[numbers[i]];
        corners[i].z = WHITE - e->places[e->pass->depth].flat_z;
    }
    op.z = spare;
    op.draw.indexed = false;
    op.draw.first = 0;
    op.draw.count = (uint32_t)prim_corner_count(op.draw.prim);
    send(e, &(DrawList){.vertices = {corners, 3}}, op, false);
    for (uint32_t page = 0; page < MEMORY_PAGES; page++)
        e->owners[page] = e->owners[page] == SPARE + 1 ? 0 : e->owners[page];
    e->places[SPARE].is_placed = false;
}

/* The GS has no Z textures, but it can do the two things that shadows use them for. */
static void send_with_z_texture(Exporter *e, MemoryDraw op) {
    const DrawState state = op.draw.state;
    const Place *depth = &e->places[e->pass->depth];
    const bool is_24_bit = state.z_texture.mask != UINT32_MAX;
    const bool is_plain =
        state.z_texture.op == ZTEX_REPLACE && state.z_texture.bias == 0 && !state.texture.enabled &&
        !state.antialias && state.alpha_test.test == TEST_ALWAYS && !state.dest_alpha &&
        depth->psm == PSM_Z32 && !(e->places[state.z_texture.surface].psm & PSM_CT16);
    if (is_plain && state.depth.test == TEST_ALWAYS) {
        op.draw.state.depth.write = false;
        if (state.output.keep_bits != UINT32_MAX)
            send(e, e->list, op, false);
        if (state.depth.write)
            send(e, e->list, z_as_color(op, op.z), is_24_bit);
    } else if (is_plain && is_24_bit && !state.depth.write && depth->is_flat &&
               depth->flat_z >> 24 == 0 && draw_primitive_count(&op.draw) == 1) {
        test_z_texture(e, op);
    } else {
        e->objections.fault = "the GS has no Z textures";
    }
}

static bool send_pass(Exporter *e, size_t *number, Error *doubt, Error *error) {
    const Pass *pass = e->pass;
    if (pass->clear)
        clear(e);
    if (e->objections.fault)
        return FAIL(error, ERROR_INVALID, "this step does not fit the GS: %s", e->objections.fault);
    for (uint32_t i = 0; i < pass->draw_count; i++, *number += !pass->internal) {
        const Draw *draw = &e->list->draws.items[pass->first_draw + i];
        if (draw->state.z_texture.op == ZTEX_DISABLE)
            send(e, e->list, op_of(e, draw), false);
        else
            send_with_z_texture(e, op_of(e, draw));
        e->places[pass->depth].is_flat &= !draw->state.depth.write;
        const char *reason = e->objections.fault ? e->objections.fault
                             : *doubt->text      ? NULL
                                                 : e->objections.doubt;
        if (reason)
            error_set(e->objections.fault ? error : doubt, ERROR_INVALID,
                      "%s %zu (%.200s) does not fit the GS: %s",
                      pass->internal ? "the copy for draw" : "draw", *number,
                      draw->name ? draw->name : "unnamed", reason);
        if (e->objections.fault)
            return false;
    }
    return true;
}

bool dump_export(const DrawList *list, Buffer *out, Error *doubt, Error *error) {
    Exporter e = {list, writer_begin(out), lifetimes_of_surfaces(list),
                  calloc(list->surfaces.count, sizeof(Place))};
    bool ok = (e.last_pass && e.places) || error_no_memory(error);
    size_t number = 0;
    for (e.pass = list->passes.items; ok && e.pass < ARRAY_END(list->passes); e.pass++)
        ok = send_pass(&e, &number, doubt, error);
    if (ok)
        for (int field = 0; field < 2; field++) /* PCSX2 writes an even number */
            writer_show(&e.writer,
                        layout_at(&e, SURFACE_COLOR, whole_format(e.places[SURFACE_COLOR].psm), 0),
                        list->width, list->height, field);
    free(e.last_pass);
    free(e.places);
    return ok;
}
