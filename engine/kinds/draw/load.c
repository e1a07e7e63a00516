#include "engine/input/limits.h"
#include "engine/input/words.h"
#include "engine/kinds/draw/draw_map.h"
#include "engine/kinds/draw/in_memory.h"
#include "engine/kinds/draw/state_json.h"
#include "engine/map/texture.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    DrawMap *map;
    TextureSet textures;
    json_t *targets; /* of the frame being read: each name's number */
    json_t *ids;     /* by name, for draws that state none */
    json_t *known;   /* "ID NAME" of the objects listed so far, and their places in the list */
    uint32_t last_id;
} Loader;

static int32_t get_sixteenths(const Field *vertex, const char *key) {
    const double limit = COORDINATE_LIMIT / 16.0;
    return (int32_t)floor(16 * get_number(vertex, key, -limit, limit, 0) + 0.5);
}

static float get_tame(const Field *vertex, const char *key, float otherwise) {
    return tame((float)get_number(vertex, key, -0x1p31, 0x1p31, otherwise));
}

static Vertex read_vertex(const Field *field, bool stq) {
    if (field_is_object(field, "x y", "z color fog u v s t q") && stq &&
        (field_has(field, "u") || field_has(field, "v")))
        field_fail(field, NULL, "a draw's vertices give either u and v, or s, t and q, not both");
    Vertex v = {.q = get_tame(field, "q", 1)};
    v.x = get_sixteenths(field, "x");
    v.y = get_sixteenths(field, "y");
    v.z = (uint32_t)get_whole(field, "z", 0, UINT32_MAX, 0);
    v.color = get_color(field, "color", 0x80808080);
    v.s = stq ? get_tame(field, "s", 0) : (float)get_sixteenths(field, "u");
    v.t = stq ? get_tame(field, "t", 0) : (float)get_sixteenths(field, "v");
    v.fog = (uint32_t)get_int(field, "fog", 0, 255, 255);
    return v;
}

static void read_vertices(DrawMap *map, Draw *draw, const Field *vertices) {
    size_t count = field_length(vertices, 0, SIZE_MAX),
           corners = (size_t)prim_corner_count(draw->prim);
    if (count % corners != 0 && (count < corners || !prim_shares_vertices(draw->prim)))
        field_fail(vertices, NULL, "%zu vertices do not make whole primitives: %s takes %s %zu",
                   count, prim_names[draw->prim],
                   prim_shares_vertices(draw->prim) ? "at least" : "a multiple of", corners);
    for (size_t i = 0; i < count && !draw->state.stq; i++) {
        Field vertex = field_item(vertices, i);
        draw->state.stq =
            field_has(&vertex, "s") || field_has(&vertex, "t") || field_has(&vertex, "q");
    }
    draw->first = (uint32_t)map->vertices.count;
    draw->count = (uint32_t)count;
    field_allocated(vertices, ARRAY_RESERVE(map->vertices, count + 1));
    for (size_t i = 0; i < count && field_ok(vertices); i++) {
        Field vertex = field_item(vertices, i);
        map->vertices.items[map->vertices.count++] = read_vertex(&vertex, draw->state.stq);
    }
}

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
    if (!field_has(field, "id") && !json_object_get(loader->ids, name))
        json_object_set_new(loader->ids, name, json_integer(++loader->last_id));
    draw->id = (uint32_t)get_whole(field, "id", 0, DRAW_MAX_ID,
                                   json_integer_value(json_object_get(loader->ids, name)));
    if (draw->id > DRAW_MAX_ID)
        field_fail(field, NULL, "no id is left for this draw; the highest is %d", DRAW_MAX_ID);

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
                        "name id layer z_buffer before carries " STATE_KEYS);
    else
        field_is_object(field, "prim vertices", "name id layer target " STATE_KEYS);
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
    Field vertices = field_at(field, "vertices");
    read_vertices(loader->map, &stored.draw, &vertices);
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
        memory_read_draw(frame->in_memory, &item, &stored.draw, map->vertices.items);
        map->vertices.count = 0;
    }
    memory_read_end(frame->in_memory, field, &map->map.info);
    map->map.info.bytes += memory_frame_bytes(frame->in_memory);
}

/* Ids that are given out come after every id that is stated. */
static uint32_t highest_stated_id(json_t *frames) {
    double highest = 0;
    for (size_t f = 0; f < json_array_size(frames); f++) {
        json_t *draws = json_object_get(json_array_get(frames, f), "draws");
        for (size_t d = 0; d < json_array_size(draws); d++)
            highest =
                fmax(highest, json_number_value(json_object_get(json_array_get(draws, d), "id")));
    }
    return (uint32_t)fmin(highest, DRAW_MAX_ID);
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
    Field textures = field_at(document, "textures"), frames = field_at(document, "frames");
    Loader loader = {map, .targets = json_object(), .ids = json_object(), .known = json_object(),
                     .last_id = highest_stated_id(frames.json)};
    Field memory = field_at(document, "memory");
    field_is_object(document, "kind frames",
                    memory.json ? MAP_COMMON_KEYS " memory"
                                : MAP_COMMON_KEYS
                        " color_format depth_format projection textures previous memory");
    if (memory.json && (map->memory = memory_read_start(source, &memory)))
        map->map.kind = &draw_in_memory_kind;
    texture_set_read(&loader.textures, source, &textures);
    read_settings(&loader, document);
    size_t count = field_length(&frames, 1, LIMIT_STEPS);
    map->frames = map_alloc(source->map, &frames, count, sizeof *map->frames);
    for (size_t i = 0; i < count && field_ok(document); i++) {
        Field frame = field_item(&frames, i);
        (map->memory ? read_frame_in_memory : read_frame)(&loader, &map->frames[i], &frame);
    }
    map->map.info.steps = (int)count;
    map->map.info.bytes +=
        map->draws.capacity * sizeof(StoredDraw) + map->vertices.capacity * sizeof(Vertex);
    texture_set_free(&loader.textures);
    json_decref(loader.targets);
    json_decref(loader.ids);
    json_decref(loader.known);
}
