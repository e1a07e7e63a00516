#include "engine/gs/memory/layout_json.h"
#include "engine/input/encoding.h"
#include "engine/kinds/draw/in_memory.h"

/* Base64 of exactly that many bytes, into `out`. */
static void get_bytes(const Field *parent, const char *key, size_t size, void *out) {
    const char *text = get_string(parent, key, NULL);
    Buffer bytes = {0};
    Error error;
    if (text && !base64_decode(&bytes, text, &error))
        field_fail_with(parent, key, &error);
    else if (text && bytes.size != size)
        field_fail(parent, key, "expected %zu bytes, not %zu", size, bytes.size);
    else if (text && size)
        memcpy(out, bytes.data, size);
    buffer_free(&bytes);
}

const Image *memory_read_start(const Source *source, const Field *field) {
    uint16_t slots[PALETTE_SLOTS] = {0};
    Error error;
    Image *memory = image_create_checked(MEMORY_WIDTH, MEMORY_HEIGHT, 1, &error);
    if (!map_keep_image(source->map, memory, &error)) {
        field_fail_with(field, NULL, &error);
        return NULL;
    }
    memset(memory->pixels, 0, image_bytes(memory));
    field_is_object(field, "", "data palette");
    get_bytes(field, "data", MEMORY_WORDS * sizeof(uint32_t), memory->pixels);
    get_bytes(field, "palette", sizeof slots, slots);
    for (int i = 0; i < PALETTE_SLOTS; i++)
        memory->pixels[MEMORY_WORDS + i] = slots[i];
    return memory;
}

static Layout get_buffer(const Field *field, uint32_t least_bits, const char *required,
                         const char *keys) {
    field_is_object(field, required, keys);
    return layout_read(field, least_bits);
}

static Rect get_area(const Field *field) {
    int box[4] = {0};
    get_ints(field, "rect", 4, 0, TARGET_MAX_SIDE, box);
    if (box[0] >= MEMORY_SIDE || box[1] >= MEMORY_SIDE)
        field_fail(field, "rect", "expected a corner below %d", MEMORY_SIDE);
    return (Rect){box[0], box[1], box[0] + box[2], box[1] + box[3]};
}

static void get_corner(const Field *field, const char *key, int end, int32_t *x, int32_t *y) {
    int corner[2] = {0};
    get_ints(field, key, 2, 0, end - 1, corner);
    *x = corner[0];
    *y = corner[1];
}

static MemoryOp read_upload(MemoryFrame *frame, const Field *field) {
    Transfer t = {TRANSFER_UPLOAD, get_buffer(field, 4, "rect data", LAYOUT_KEYS), get_area(field)};
    t.first = 2 * (uint32_t)frame->stream.count;
    t.pitch = (uint32_t)(t.area.x1 - t.area.x0) * t.layout.bits / 4;
    const size_t size = ((size_t)t.pitch * (size_t)(t.area.y1 - t.area.y0) + 1) / 2;
    if (field_ok(field) && field_allocated(field, ARRAY_RESERVE(frame->stream, size + 1))) {
        get_bytes(field, "data", size, frame->stream.items + frame->stream.count);
        frame->stream.count += size;
    }
    return (MemoryOp){OP_UPLOAD, .transfer = t};
}

static MemoryOp with_carrying(MemoryOp op, const Field *field) {
    op.carries = (Carrying)get_choice(field, "carries", carrying_names, 0);
    op.delivers = op.carries != CARRIES_NOTHING;
    return op;
}

static MemoryOp read_copy(const Field *field) {
    Field from = field_at(field, "from"), to = field_at(field, "to");
    field_is_object(field, "from to", "reverse_x reverse_y carries");
    MemoryCopy copy = {get_buffer(&from, 4, "rect", LAYOUT_KEYS)};
    copy.area = get_area(&from);
    copy.to = get_buffer(&to, 4, "", LAYOUT_KEYS " at");
    get_corner(&to, "at", MEMORY_SIDE, &copy.x, &copy.y);
    copy.reverse_x = get_flag(field, "reverse_x", false);
    copy.reverse_y = get_flag(field, "reverse_y", false);
    return with_carrying((MemoryOp){OP_COPY, .copy = copy}, field);
}

/* One of two numbers. */
static int get_either(const Field *field, const char *key, int usual, int other) {
    int value = get_int(field, key, 0, INT32_MAX, usual);
    if (value != usual && value != other)
        field_fail(field, key, "expected %d or %d", usual, other);
    return value;
}

static MemoryOp read_palette_load(const Field *field) {
    Layout from = get_buffer(field, 16, "", LAYOUT_KEYS " entries offset row");
    if (from.bits == 24 || psm_is_z(from.psm))
        field_fail(field, "psm", "expected 0, 2 or 10");
    PaletteUse use = {from.bits == 16, (uint32_t)get_int(field, "offset", 0, 31, 0)};
    int32_t x, y;
    get_corner(field, "row", MEMORY_SIDE / 2, &x, &y);
    return (MemoryOp){OP_PALETTE, .transfer = palette_load(
                                      from, use, (uint32_t)get_either(field, "entries", 256, 16),
                                      field_has(field, "row"), x, y)};
}

static void read_transfers(MemoryFrame *frame, const Field *parent, const char *key) {
    Field list = field_at(parent, key);
    for (size_t i = 0, count = field_length(&list, 0, SIZE_MAX); i < count && field_ok(parent);
         i++) {
        Field item = field_item(&list, i), upload = field_at(&item, "upload"),
              copy = field_at(&item, "copy"), load = field_at(&item, "load_palette");
        field_is_object(&item, "", "upload copy load_palette");
        if (!!upload.json + !!copy.json + !!load.json != 1)
            field_fail(&item, NULL, "expected one of upload, copy and load_palette");
        MemoryOp op = upload.json ? read_upload(frame, &upload)
                      : copy.json ? read_copy(&copy)
                                  : read_palette_load(&load);
        memory_frame_add(frame, &op);
    }
}

static void check_axis(const Field *stage, Wrap wrap, int side) {
    if (side & (side - 1))
        field_fail(stage, "size", "in local memory, each side is a power of two");
    if (wrap.mode == WRAP_MIRROR ||
        (wrap.high | (wrap.mode == WRAP_REGION_REPEAT ? wrap.low : 0)) >= side)
        field_fail(stage, "wrap",
                   "in local memory there is no mirror, and a region is within the size");
}

static void read_texels(MemoryDraw *op, const Field *stage) {
    TextureState *state = &op->draw.state.texture;
    Texels *texels = &op->texels;
    Field buffers = field_at(stage, "buffers"), palette = field_at(stage, "palette");
    get_choice(stage, "source", (const char *const[]){"@memory", NULL}, 0);
    field_is_object(stage, "size buffers", NULL);
    int size[2] = {1, 1}, levels = (int)field_length(&buffers, 1, IMAGE_MAX_LEVELS);
    get_ints(stage, "size", 2, 1, MEMORY_SIDE, size);
    *texels = (Texels){.width = size[0], .height = size[1]};
    for (int axis = 0; axis < 2; axis++)
        check_axis(stage, state->wrap[axis], size[axis]);
    state->max_level = state->max_level < 0 ? levels - 1 : state->max_level;
    if (state->max_level >= levels)
        field_fail(stage, "max_level", "the texture's last level is %d", levels - 1);
    for (int k = 0; k <= state->max_level && field_ok(stage); k++) {
        Field level = field_item(&buffers, (size_t)k);
        texels->levels[k] = get_buffer(&level, 4, "", LAYOUT_KEYS);
        if (texels->levels[k].psm != texels->levels[0].psm)
            field_fail(&level, "psm", "every level has the same format");
    }
    texels->alpha.ta0 = get_int(stage, "ta0", 0, 255, 128);
    texels->alpha.ta1 = get_int(stage, "ta1", 0, 255, 128);
    texels->alpha.black_is_clear = get_flag(stage, "black_is_clear", false);
    field_is_object(&palette, "", "bits offset spread");
    texels->palette.is_16_bit = get_either(&palette, "bits", 32, 16) == 16;
    texels->palette.offset = (uint32_t)get_int(&palette, "offset", 0, 31, 0);
    texels->palette.is_spread = get_flag(&palette, "spread", false);
    if (texels->palette.is_spread && (texels->palette.is_16_bit || texels->levels[0].bits != 4))
        field_fail(&palette, "spread", "only 4-bit indices of 32-bit colours can be");
    if (field_has(stage, "rect"))
        field_fail(stage, "rect", "only @frame takes a rect");
}

static void read_snapshots(MemoryFrame *frame, MemoryDraw *op, const Field *stage) {
    const Field list = field_at(stage, "snapshots");
    op->shares_snapshots = list.json != NULL;
    op->first_snapshot = (uint32_t)frame->snapshots.count;
    op->snapshot_count = (uint32_t)field_length(&list, 0, SIZE_MAX);
    for (uint32_t i = 0, last = 0; i < op->snapshot_count; i++) {
        const Field item = field_item(&list, i);
        last = (uint32_t)get_whole(&item, NULL, last + 1,
                                   (int64_t)draw_primitive_count(&op->draw) - 1, 0);
        frame->failed |= !ARRAY_PUSH(frame->snapshots, last);
    }
}

/* Strips and fans become separate primitives. */
static void add_vertices(MemoryFrame *frame, MemoryDraw *op, const DrawMap *map) {
    Draw *draw = &op->draw, given = *draw;
    given.indexed = false;
    const int corners = prim_corner_count(given.prim);
    op->first_vertex = (uint32_t)frame->vertices.count;
    op->vertex_count = (uint32_t)map->vertices.count;
    frame->failed |= !ARRAY_APPEND(frame->vertices, map->vertices);
    draw->prim = corners == 3                    ? PRIM_TRIANGLES
                 : given.prim == PRIM_LINE_STRIP ? PRIM_LINES
                                                 : given.prim;
    draw->first = (uint32_t)frame->indices.count;
    draw->count = (uint32_t)corners * draw_primitive_count(&given);
    for (uint32_t n = 0; n < draw_primitive_count(&given); n++) {
        uint32_t numbers[3];
        draw_corners(NULL, &given, n, numbers);
        for (int i = 0; i < corners; i++)
            frame->failed |= !ARRAY_PUSH(
                frame->indices,
                op->first_vertex + (draw->indexed ? map->indices.items[numbers[i]] : numbers[i]));
    }
    draw->indexed = true;
}

void memory_read_draw(MemoryFrame *frame, const Field *field, const DrawMap *map,
                      const StoredDraw *stored) {
    const Draw *draw = &stored->draw;
    const DrawState *state = &draw->state;
    Field color = field_at(field, "frame"), z = field_at(field, "z_buffer"),
          stage = field_at(field, "texture");
    read_transfers(frame, field, "before");
    MemoryOp op = {OP_DRAW, .draw = {*draw, get_buffer(&color, 16, "", LAYOUT_KEYS)}};
    op.draw.z = z.json ? get_buffer(&z, 16, "", LAYOUT_KEYS) : op.draw.frame;
    if (!z.json && (state->depth.test != TEST_ALWAYS || state->depth.write))
        field_fail(field, "depth", "this needs a z_buffer");
    if (op.draw.z.width != op.draw.frame.width)
        field_fail(&z, "fbw", "expected the frame's, %u", op.draw.frame.width);
    if ((op.draw.frame.base | op.draw.z.base) % PAGE_BLOCKS)
        field_fail(field, NULL, "a frame and its z_buffer start at whole pages");
    if (state->z_texture.op != ZTEX_DISABLE)
        field_fail(field, "z_texture", "a map with local memory has none");
    if (state->texture.enabled)
        read_texels(&op.draw, &stage);
    read_snapshots(frame, &op.draw, &stage);
    op = with_carrying(op, field);
    if (op.carries && (!state->texture.enabled || draw->prim < PRIM_TRIANGLES))
        field_fail(field, "carries", "only textured sprites and triangles can");
    if (!field_ok(field))
        return;
    add_vertices(frame, &op.draw, map);
    memory_frame_add(frame, &op);
}

static Circuit read_circuit(const Field *display, const char *key, const MapInfo *info) {
    Field field = field_at(display, key);
    if (!field.json)
        return (Circuit){0};
    Circuit circuit = {get_buffer(&field, 4, "", LAYOUT_KEYS " rect at")};
    circuit.area =
        field_has(&field, "rect") ? get_area(&field) : (Rect){0, 0, info->width, info->height};
    get_corner(&field, "at", TARGET_MAX_SIDE, &circuit.x, &circuit.y);
    return circuit;
}

void memory_read_end(MemoryFrame *frame, const Field *field, const MapInfo *info) {
    Field display = field_at(field, "display");
    read_transfers(frame, field, "after");
    field_is_object(&display, "", "front back background weight alpha_from_back follows");
    frame->display.follows = get_flag(&display, "follows", false);
    frame->display.front = read_circuit(&display, "front", info);
    frame->display.back = read_circuit(&display, "back", info);
    frame->display.background = get_color(&display, "background", rgba(0, 0, 0, 128));
    frame->display.alpha_from_back = get_flag(&display, "alpha_from_back", false);
    frame->display.weight =
        json_is_string(field_at(&display, "weight").json)
            ? MERGE_BY_PIXEL +
                  (uint32_t)get_choice(&display, "weight", (const char *const[]){"alpha", NULL}, 0)
            : (uint32_t)get_int(&display, "weight", 0, 255, 255);
    field_allocated(field, !frame->failed);
}
