#include "engine/gs/memory/plan.h"
#include "engine/input/limits.h"
#include "engine/map/kind.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Map *map_create(const MapKind *kind, const Field *field) {
    Map *map = calloc(1, kind->size);
    field_allocated(field, map != NULL);
    if (!map)
        return NULL;
    map->kind = kind;
    map->references = 1;
    MapInfo *info = &map->info;
    *info = (MapInfo){.kind = kind->name, .steps = 1};
    info->cameras = json_object();
    info->animations = json_object();
    info->layers = json_object();
    info->hideable = json_object();
    info->warnings = json_array();
    field_allocated(field, info->cameras && info->animations && info->layers && info->hideable &&
                               info->warnings);
    return map;
}

Map *map_create_part(Map *whole, const Field *field) {
    Map *part = map_create(whole->kind, field);
    if (!part)
        return NULL;
    part->whole = map_retain(whole);
    part->info.hash = whole->info.hash;
    part->info.width = whole->info.width;
    part->info.height = whole->info.height;
    part->info.aspect = whole->info.aspect;
    part->info.steps = whole->info.steps;
    part->info.rate = whole->info.rate;
    return part;
}

Map *map_retain(Map *map) {
    atomic_fetch_add(&map->references, 1);
    return map;
}

bool map_is_shared(const Map *map) {
    return map->references > 1;
}

static void destroy(Map *map) {
    map->kind->free(map);
    json_decref(map->info.cameras);
    json_decref(map->info.animations);
    json_decref(map->info.layers);
    json_decref(map->info.hideable);
    json_decref(map->info.warnings);
    json_decref(map->info.outline);
    free(map->info.objects.items);
    free(map->info.textures.items);
    for (size_t i = 0; i < map->images.count; i++)
        image_release(map->images.items[i]);
    free(map->images.items);
    stamps_free(&map->stamps);
    arena_free(&map->arena);
    free(map);
}

void map_release(Map *map) {
    while (map && atomic_fetch_sub(&map->references, 1) == 1) {
        Map *whole = map->whole;
        destroy(map);
        map = whole;
    }
}

const MapInfo *map_info(const Map *map) {
    return &map->info;
}

bool map_is_fresh(const Map *map) {
    return stamps_are_fresh(&map->stamps);
}

void *map_alloc(Map *map, const Field *field, size_t count, size_t item_size) {
    void *memory = arena_alloc(&map->arena, count, item_size);
    field_allocated(field, memory != NULL);
    return memory;
}

const char *map_string(Map *map, const Field *field, const char *text) {
    const char *copy = arena_string(&map->arena, text);
    return field_allocated(field, copy != NULL) ? copy : "";
}

bool map_check_texture_bytes(size_t bytes, Error *error) {
    return bytes <= LIMIT_TEXTURE_BYTES ||
           FAIL(error, ERROR_TOO_LARGE, "the map's textures are over the limit of %zu MiB",
                LIMIT_TEXTURE_BYTES / MIB);
}

const Image *map_keep_image(Map *map, Image *image, Error *error) {
    if (!image)
        return NULL;
    map->texture_bytes += image_bytes(image);
    if (map_check_texture_bytes(map->texture_bytes, error) &&
        (ARRAY_PUSH(map->images, image) || error_no_memory(error)))
        return image;
    image_release(image);
    return NULL;
}

void map_name_texture(Map *map, const Image *image, const char *name) {
    json_t *valid = image ? json_lossy_string(name) : NULL;
    if (valid && (name = arena_string(&map->arena, json_string_value(valid))))
        (void)ARRAY_PUSH(map->info.textures, (MapTexture){image, name});
    json_decref(valid);
}

const char *map_add_object(Map *map, const Field *field, uint32_t id, const char *name) {
    json_t *valid = json_lossy_string(name);
    name = map_string(map, field, valid ? json_string_value(valid) : "");
    field_allocated(field, valid && ARRAY_PUSH(map->info.objects, (MapObject){id, name}) &&
                               json_object_set(map->info.hideable, name, json_true()) == 0);
    json_decref(valid);
    return name;
}

void map_add_layer(Map *map, const Field *field, const char *name, int priority) {
    field_allocated(field,
                    json_object_set_new(map->info.layers, name, json_integer(priority)) == 0 &&
                        json_object_set(map->info.hideable, name, json_true()) == 0);
}

void map_warn(Map *map, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (json_array_size(map->info.warnings) < LIMIT_WARNINGS)
        json_array_append_new(map->info.warnings, json_lossy_string(text));
}

json_t *map_missing_files(const Map *map) {
    json_t *missing = json_array();
    for (size_t i = 0; i < json_array_size(map->info.warnings); i++) {
        const char *text = json_string_value(json_array_get(map->info.warnings, i));
        if (bytes_start_with(text_bytes(text), "texture ") || strstr(text, "material file "))
            json_array_append_new(missing, json_string(text));
    }
    return missing;
}

static bool check_name(const char *field, const char *what, const char *name, json_t *known,
                       Error *error) {
    if (!name || json_object_get(known, name))
        return true;
    fail_unknown(error, what, name, known);
    error_prefix(error, "%s", field);
    return false;
}

static bool check_names(const char *field, const char *what, json_t *names, json_t *known,
                        Error *error) {
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        if (!check_name(field, what, json_object_iter_key(at), known, error))
            return false;
    return true;
}

json_t *map_warnings(const Map *map, const View *view) {
    const MapInfo *info = &map->info;
    const OwnFields *own = map->kind->own_fields;
    json_t *warnings = json_deep_copy(info->warnings);
    if (own && own->warning)
        json_array_append_new(warnings, own->warning(map, view));
    if (!info->is_still || view->step == 0 || json_object_size(view->animations))
        return warnings;
    Buffer text = {0};
    buffer_printf(&text,
                  "nothing moves, as no animation is chosen; set animation to all, or to any of: ");
    append_names(&text, info->animations);
    json_array_append_new(warnings,
                          text.failed ? NULL : json_lossy_string((const char *)text.data));
    buffer_free(&text);
    return warnings;
}

/* A 512 x 448 frame, and its multiples, have pixels a little wider than they are tall. */
static double default_aspect(const MapInfo *info, int width, int height) {
    if (info->aspect > 0 && width * info->height == height * info->width)
        return info->aspect;
    if (width % 512 == 0 && width / 512 * 448 == height)
        return 4.0 / 3;
    return (double)width / height;
}

bool map_check_view(const Map *map, View *view, Error *error) {
    const MapInfo *info = &map->info;
    if (view->step >= info->steps)
        return FAIL(error, ERROR_INVALID, "step: %d is past the end; this map has steps 0 to %d",
                    view->step, info->steps - 1);
    if (map->kind->check_view && !map->kind->check_view(map, view, error))
        return false;
    view->width = view->width ? view->width : info->width;
    view->height = view->height ? view->height : info->height;
    if (view->aspect == 0)
        view->aspect = default_aspect(info, view->width, view->height);
    if (json_object_size(info->cameras) == 0 &&
        (view->camera_name || view->has_camera || view->fov > 0))
        return FAIL(error, ERROR_INVALID, "camera: a %s map has no camera", info->kind);
    return check_names("hide", "object or layer", view->hide, info->hideable, error) &&
           check_name("camera", "camera", view->camera_name, info->cameras, error) &&
           check_names("animation", "animation", view->animations, info->animations, error);
}

bool map_needs_previous(const Map *map, const View *view) {
    const ListBuilder *builder = map->kind->builder;
    return view->step > 0 &&
           (!builder || (builder->needs_previous && builder->needs_previous(map, view)));
}

bool map_has_memory(const Map *map) {
    return map->kind->player != NULL;
}

int map_first_step(const Map *map, const View *view) {
    const MemoryPlayer *player = map->kind->player;
    return player && player->first_step ? player->first_step(map, view) : view->step;
}

void map_fill_frame(const Map *map, const View *view, MemoryFrame *frame) {
    frame->view = view;
    map->kind->player->fill_frame(map, view, frame);
}

static void fill_from(const void *map, MemoryFrame *frame) {
    map_fill_frame(map, frame->view, frame);
}

static bool build_in_memory(const Map *map, const View *view, DrawList *list, Error *error) {
    memory_plan(fill_from, map, view, list);
    list->aspect = view->aspect;
    if (memory_plan_is_past_limit(list))
        return FAIL(error, ERROR_TOO_LARGE,
                    "step %d needs over the limit of %d passes to and from local memory",
                    view->step, LIMIT_MEMORY_PASSES);
    return !list->failed || (job_check(error) && error_no_memory(error));
}

bool map_build(const Map *map, const View *view, DrawList *list, Error *error) {
    if (map_has_memory(map))
        return build_in_memory(map, view, list, error);
    /* The call is through a pointer, so no arithmetic can be moved across these changes. */
    int rounding = fegetround();
    fesetround(FE_TOWARDZERO);
    map->kind->builder->build(map, view, list);
    fesetround(rounding);
    if (list->failed)
        return job_check(error) && error_no_memory(error);
    list->aspect = view->aspect;
    if (view->has_upto)
        drawlist_truncate(list, view->upto);
    return true;
}
