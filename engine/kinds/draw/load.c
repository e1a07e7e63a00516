#include "engine/input/limits.h"
#include "engine/input/words.h"
#include "engine/kinds/draw/draw_map.h"
#include "engine/kinds/draw/in_memory.h"
#include "engine/kinds/draw/state_json.h"
#include "engine/map/texture.h"

#include <stdio.h>

typedef struct {
    DrawMap *map;
    TextureSet textures;
    json_t *targets; /* of the frame being read: each name's number */
    json_t *ids;     /* by name, for draws that state none */
    json_t *known;   /* "ID NAME" of the objects listed so far, and their places in the list */
    uint32_t highest_stated_id, ids_given;
    size_t bytes; /* of the frames so far */
    Field frames;
} Loader;

/* Marks an id that was given out. Those come after every id that is stated, and so are settled
 * last.
 */
enum { GIVEN_ID = 1 << 30 };

static Sampled read_capture(const Field *stage, const char *source) {
    Sampled sampled = {.origin = FROM_PREVIOUS};
    if (strcmp(source, "@frame") == 0) {
        sampled.origin = FROM_FRAME;
        if (get_ints(stage, "rect", 4, -TARGET_MAX_SIDE, TARGET_MAX_SIDE, sampled.box) &&
            (sampled.box[2] < 1 || sampled.box[3] < 1))
            field_fail(stage, "rect", "expected [x, y, width, height], at least 1 wide and high");
    } else if (strcmp(source, "@scaled") == 0) {
        sampled.origin = FROM_SCALED;
        if (!get_ints(stage, "size", 2, 1, TARGET_MAX_SIDE, sampled.box + 2))
            field_fail(stage, "size", "@scaled needs a size: [width, height]");
    } else if (strcmp(source, "@previous") != 0) {
        field_fail(stage, "source", "expected a texture's name, @frame, @previous or @scaled");
    }
    return sampled;
}

/* `z_mask` is given for a Z texture, and is set. */
static Sampled read_source(Loader *loader, const Field *stage, size_t own_target,
                           uint32_t *z_mask) {
    Field source = field_at(stage, "source");
    const char *name = get_string(&source, NULL, "");
    json_t *target = json_object_get(loader->targets, name);
    Sampled sampled;
    if (name[0] == '@' && !z_mask) {
        sampled = read_capture(stage, name);
    } else if (target) {
        sampled = (Sampled){FROM_TARGET, .target = (size_t)json_integer_value(target)};
        if (sampled.target + 1 == own_target)
            field_fail(&source, NULL, "a draw cannot sample the target that it draws to");
    } else {
        Texture texture = texture_set_find(&loader->textures, &source, z_mask != NULL);
        sampled = (Sampled){FROM_IMAGE, texture.image};
        if (z_mask)
            *z_mask = texture.z_mask;
    }
    if (sampled.origin != FROM_FRAME && field_has(stage, "rect"))
        field_fail(stage, "rect", "only @frame takes a rect");
    if (sampled.origin != FROM_SCALED && field_has(stage, "size"))
        field_fail(stage, "size", "only @scaled takes a size");
    return sampled;
}

static void read_sources(Loader *loader, StoredDraw *stored, const Field *field) {
    TextureState *texture = &stored->draw.state.texture;
    ZTextureState *z_texture = &stored->draw.state.z_texture;
    if (texture->enabled) {
        Field stage = field_at(field, "texture");
        stored->texture = read_source(loader, &stage, stored->target, NULL);
        for (Field member = {0}; field_next_member(&stage, &member);)
            if (has_word(MEMORY_TEXTURE_KEYS, member.key))
                field_fail(&member, NULL, "only a map with \"memory\" takes this here");
        int last = stored->texture.image ? stored->texture.image->levels - 1 : 0;
        if (texture->max_level > last)
            field_fail(&stage, "max_level", "the texture's last level is %d", last);
        if (texture->max_level < 0)
            texture->max_level = last;
    }
    if (z_texture->op != ZTEX_DISABLE) {
        Field stage = field_at(field, "z_texture");
        z_texture->mask = 0xffffff;
        stored->z_texture = read_source(loader, &stage, stored->target, &z_texture->mask);
        int bits = get_int(&stage, "bits", 24, 32, z_texture->mask == UINT32_MAX ? 32 : 24);
        z_texture->mask = UINT32_MAX >> (32 - bits);
    }
}

/* Draws of one name share an id, in every frame, unless they state their own. */
static void identify(Loader *loader, Draw *draw, const Field *field) {
    Map *map = &loader->map->map;
    char label[32];
    snprintf(label, sizeof label, "%d", draw->layer);
    map_add_layer(map, field, label, draw->layer);
    snprintf(label, sizeof label, "draw %zu", field->index);
    const char *name = get_string(field, "name", label);
    if (field_has(field, "id")) {
        draw->id = (uint32_t)get_whole(field, "id", 0, DRAW_MAX_ID, 0);
        if (draw->id > loader->highest_stated_id)
            loader->highest_stated_id = draw->id;
    } else {
        if (!json_object_get(loader->ids, name))
            json_object_set_new(loader->ids, name, json_integer(GIVEN_ID + ++loader->ids_given));
        draw->id = (uint32_t)json_whole(loader->ids, name);
    }
    if (loader->highest_stated_id + loader->ids_given > DRAW_MAX_ID)
        field_fail(field, NULL, "no id is left for %s; the highest is %d",
                   draw->id & GIVEN_ID ? "this draw" : "the draws that state none", DRAW_MAX_ID);

    Buffer key = {0};
    buffer_printf(&key, "%u %s", draw->id, name);
    json_t *place = json_object_get(loader->known, (const char *)key.data);
    if (place) {
        draw->name = map->info.objects.items[json_integer_value(place)].name;
    } else {
        place = json_integer((json_int_t)map->info.objects.count);
        draw->name = map_add_object(map, field, draw->id, name);
        field_allocated(field,
                        json_object_set_new(loader->known, (const char *)key.data, place) == 0);
    }
    buffer_free(&key);
}

static StoredDraw read_draw(Loader *loader, const Field *field) {
    if (loader->map->memory)
        field_is_object(field, "prim vertices frame",
                        "indices name id layer z_buffer before carries " STATE_KEYS);
    else
        field_is_object(field, "prim vertices", "indices name id layer target " STATE_KEYS);
    StoredDraw stored = {.draw = draw_plain(get_choice(field, "prim", prim_names, 0))};
    stored.draw.layer = get_int(field, "layer", INT32_MIN, INT32_MAX, 0);
    const char *target = get_string(field, "target", NULL);
    if (target && !json_object_get(loader->targets, target))
        field_fail_unknown(field, "target", "target", target, loader->targets);
    else if (target)
        stored.target = 1 + (size_t)json_integer_value(json_object_get(loader->targets, target));
    state_read(&stored.draw.state, field);
    if (!loader->map->memory)
        read_sources(loader, &stored, field);
    draw_map_read_vertices(loader->map, &stored, field);
    identify(loader, &stored.draw, field);
    return stored;
}

static void read_targets(Loader *loader, StoredFrame *frame, const Field *targets) {
    enum { MOST_TARGETS = 64 };
    json_object_clear(loader->targets);
    if (json_object_size(targets->json) > MOST_TARGETS)
        field_fail(targets, NULL, "a frame has at most %d targets", MOST_TARGETS);
    frame->targets =
        map_alloc(&loader->map->map, targets, json_object_size(targets->json), sizeof(TargetSetup));
    for (Field t = {0}; field_next_member(targets, &t); frame->target_count++) {
        field_is_object(&t, "width height", "clear clear_depth frame_depth");
        TargetSetup *setup = &frame->targets[frame->target_count];
        setup->width = get_int(&t, "width", 1, TARGET_MAX_SIDE, 1);
        setup->height = get_int(&t, "height", 1, TARGET_MAX_SIDE, 1);
        setup->clear_color = get_color(&t, "clear", 0);
        setup->clear_depth = (uint32_t)get_whole(&t, "clear_depth", 0, UINT32_MAX, 0);
        setup->frame_depth = get_flag(&t, "frame_depth", false);
        json_object_set_new(loader->targets, t.key, json_integer((json_int_t)frame->target_count));
    }
}

static void read_frame(Loader *loader, StoredFrame *frame, const Field *field) {
    field_is_object(field, "", "clear clear_depth targets draws");
    frame->clear_color = get_color(field, "clear", rgba(0, 0, 0, 128));
    frame->clear_depth = (uint32_t)get_whole(field, "clear_depth", 0, UINT32_MAX, 0);
    Field targets = field_at(field, "targets"), draws = field_at(field, "draws");
    read_targets(loader, frame, &targets);
    frame->first_draw = loader->map->draws.count;
    frame->draw_count = field_length(&draws, 0, SIZE_MAX);
    for (size_t i = 0; i < frame->draw_count && field_ok(field); i++) {
        Field item = field_item(&draws, i);
        StoredDraw stored = read_draw(loader, &item);
        frame->reads_previous |= stored.texture.origin == FROM_PREVIOUS;
        field_allocated(field, ARRAY_PUSH(loader->map->draws, stored));
        loader->bytes += sizeof stored + stored.vertex_count * sizeof(Vertex) +
                         (stored.draw.indexed ? stored.draw.count * sizeof(uint32_t) : 0);
    }
}

static void read_frame_in_memory(Loader *loader, StoredFrame *frame, const Field *field) {
    DrawMap *map = loader->map;
    Field draws = field_at(field, "draws");
    field_is_object(field, "display", "draws after");
    if (!(frame->in_memory = map_alloc(&map->map, field, 1, sizeof(MemoryFrame))))
        return;
    for (size_t i = 0, count = field_length(&draws, 0, SIZE_MAX); i < count && field_ok(field);
         i++) {
        Field item = field_item(&draws, i);
        StoredDraw stored = read_draw(loader, &item);
        memory_read_draw(frame->in_memory, &item, map, &stored);
        map->vertices.count = map->indices.count = 0;
    }
    memory_read_end(frame->in_memory, field, &map->map.info);
    loader->bytes += memory_frame_bytes(frame->in_memory);
}

static bool take_frame(void *context, size_t index, json_t *json) {
    Loader *loader = context;
    DrawMap *map = loader->map;
    Field frame = field_item(&loader->frames, index);
    frame.json = json_is_null(json) ? NULL : json;
    if (index < (size_t)map->map.info.steps)
        (map->memory ? read_frame_in_memory : read_frame)(loader, &map->frames[index], &frame);
    Error error;
    if (loader->bytes > LIMIT_DRAW_MAP_BYTES) {
        error_set(&error, ERROR_TOO_LARGE, "the draws and vertices are over the limit of %zu MiB",
                  LIMIT_DRAW_MAP_BYTES / MIB);
        field_fail_with(&frame, NULL, &error);
    }
    return field_ok(&frame);
}

static void read_frames(Loader *loader, const JsonStream *stream) {
    const Field *frames = &loader->frames;
    const bool is_streamed = stream && stream->count;
    const size_t count = is_streamed ? stream->count : field_length(frames, 1, LIMIT_STEPS);
    if (count > LIMIT_STEPS)
        field_fail(frames, NULL, "expected at most %d frames", LIMIT_STEPS);
    if (!field_ok(frames) ||
        !(loader->map->frames = map_alloc(&loader->map->map, frames, count, sizeof(StoredFrame))))
        return;
    loader->map->map.info.steps = (int)count;
    if (is_streamed)
        frames->reader->failed =
            !json_stream_each(stream, take_frame, loader, frames->reader->error);
    for (size_t i = 0; !is_streamed && i < count && field_ok(frames); i++)
        take_frame(loader, i, json_array_get(frames->json, i));
}

static void settle_id(const Loader *loader, uint32_t *id) {
    if (*id & GIVEN_ID)
        *id = *id - GIVEN_ID + loader->highest_stated_id;
}

static void settle_ids(const Loader *loader) {
    DrawMap *map = loader->map;
    for (size_t i = 0; i < map->map.info.objects.count; i++)
        settle_id(loader, &map->map.info.objects.items[i].id);
    for (size_t i = 0; i < map->draws.count; i++)
        settle_id(loader, &map->draws.items[i].draw.id);
    for (int n = 0; map->memory && n < map->map.info.steps; n++) {
        const MemoryFrame *frame = map->frames[n].in_memory;
        for (MemoryOp *op = frame->ops.items; op < ARRAY_END(frame->ops); op++)
            if (op->kind == OP_DRAW)
                settle_id(loader, &op->draw.draw.id);
    }
}

static void read_settings(Loader *loader, const Field *document) {
    DrawMap *map = loader->map;
    map->color_format = get_choice(document, "color_format", color_format_names, COLOR_32);
    map->depth_format = get_choice(document, "depth_format", depth_format_names, DEPTH_Z32);
    Field projection = field_at(document, "projection"), previous = field_at(document, "previous");
    field_is_object(&projection, "az cz", "");
    map->projection.az = (float)get_number(&projection, "az", 0, 1e30, 0);
    map->projection.cz = (float)get_number(&projection, "cz", -1e30, 1e30, 0);
    if (previous.json)
        map->previous = texture_set_find(&loader->textures, &previous, false).image;
    const MapInfo *info = &map->map.info;
    if (map->previous &&
        (map->previous->width != info->width || map->previous->height != info->height))
        field_fail(&previous, NULL, "expected a texture of the frame's size, %d x %d", info->width,
                   info->height);
}

void draw_map_load(const Source *source, const Field *document) {
    DrawMap *map = (DrawMap *)source->map;
    Field textures = field_at(document, "textures");
    Loader loader = {map, .targets = json_object(), .ids = json_object(), .known = json_object(),
                     .frames = field_at(document, MAP_FRAMES_KEY)};
    Field memory = field_at(document, "memory");
    field_is_object(document, "kind frames",
                    memory.json ? MAP_COMMON_KEYS " memory"
                                : MAP_COMMON_KEYS
                        " color_format depth_format projection textures previous memory");
    if (memory.json && (map->memory = memory_read_start(source, &memory)))
        map->map.kind = &draw_in_memory_kind;
    texture_set_read(&loader.textures, source, &textures);
    read_settings(&loader, document);
    read_frames(&loader, source->frames);
    if (field_ok(document))
        settle_ids(&loader);
    map->map.info.bytes += loader.bytes;
    texture_set_free(&loader.textures);
    json_decref(loader.targets);
    json_decref(loader.ids);
    json_decref(loader.known);
}
