/* Playing a dump's steps. */
#include "engine/kinds/dump/dump.h"

#include "engine/gs/memory/layout_json.h"
#include "engine/input/limits.h"

#include <stdlib.h>

/* In a query it is JSON, or FBP,FBW,PSM. */
static json_t *memory_from_text(const char *text) {
    Buffer json = {0};
    buffer_printf(&json, text[0] == '{' ? "%s" : "[%s]", text);
    json_t *value = json_parse(buffer_bytes(&json), &(Error){0}), *object = NULL;
    buffer_free(&json);
    if (json_array_size(value) == 3)
        object = json_pack("{sOsOsO}", "fbp", json_array_get(value, 0), "fbw",
                           json_array_get(value, 1), "psm", json_array_get(value, 2));
    else if (json_is_object(value))
        object = json_incref(value);
    json_decref(value);
    return object;
}

static Map *read_own_fields(Map *map, const Field *fields, json_t *values) {
    (void)map;
    Field memory = field_at(fields, "memory");
    json_t *parsed =
        json_is_string(memory.json) ? memory_from_text(json_string_value(memory.json)) : NULL;
    memory.json = parsed ? parsed : memory.json;
    if (memory.json && !json_is_object(memory.json))
        field_fail(&memory, NULL,
                   "expected {\"fbp\", \"fbw\", \"psm\"}, or those three numbers with commas");
    if (field_is_object(&memory, "", LAYOUT_KEYS))
        json_object_set_new(values, "memory", layout_json(layout_read(&memory, 4)));
    json_decref(parsed);
    return NULL;
}

static Display display_of(const DumpMap *map, const View *view) {
    json_t *memory = json_object_get(view->fields, "memory");
    if (!memory)
        return map->steps.items[view->step].display;
    Field field = field_root(memory, &(Reader){&(Error){0}});
    return (Display){{layout_read(&field, 4), {0, 0, view->width, view->height}}, .weight = 255};
}

static bool check_view(const Map *base, View *view, Error *error) {
    const DumpStep *step = &((const DumpMap *)base)->steps.items[view->step];
    bool is_whole_display = !json_object_get(view->fields, "memory") &&
                            (!view->width || view->width == step->width) &&
                            (!view->height || view->height == step->height);
    view->width = view->width ? view->width : step->width;
    view->height = view->height ? view->height : step->height;
    if (view->aspect == 0)
        view->aspect = is_whole_display ? base->info.aspect : (double)view->width / view->height;
    return view_turns_off_only_fog(view, base->info.kind, error);
}

/* With two buffers, the picture at a vertical sync was drawn in some step before. A traced list
 * goes back to the last that drew to the buffer, and further while earlier ones drew to it unseen.
 */
static int first_step(const Map *base, const View *view) {
    enum { MOST_STEPS = 8 };
    const DumpMap *map = (const DumpMap *)base;
    const Display display = display_of(map, view);
    const Layout *shown = &display_main(&display)->layout;
    int first = view->step;
    bool is_found = false;
    size_t bytes = 0;
    for (int n = view->step; view->is_traced && n >= 0 && view->step - n < MOST_STEPS; n--) {
        const DumpStep *step = &map->steps.items[n];
        bool draws_to_it = pages_have(&step->targets, shown->base / PAGE_BLOCKS);
        bool shows_it = json_object_get(view->fields, "memory") ||
                        display_main(&step->display)->layout.base == shown->base;
        if ((bytes += step->bytes) > LIMIT_DUMP_STEP_BYTES ||
            (is_found && (shows_it || !draws_to_it)))
            break;
        is_found |= draws_to_it;
        first = draws_to_it ? n : first;
    }
    return first;
}

static void play_step(const DumpMap *map, int number, MemoryFrame *frame) {
    const DumpStep *step = &map->steps.items[number];
    Gs gs;
    dump_begin_step(&gs, map, number, frame);
    SpoolReader file = {map->file};
    Packet packet = {PACKET_TRANSFER};
    Error error;
    for (size_t at = step->start; at < step->end && packet.kind != PACKET_CUT_SHORT &&
                                  dump_read_packet(&file, &at, &packet, &error);)
        if (packet.kind == PACKET_TRANSFER)
            gif_feed(&gs, packet.path, packet.data);
    gs_end(&gs);
    frame->failed |= !spool_reader_close(&file, &error);
}

static void fill_frame(const Map *base, const View *view, MemoryFrame *frame) {
    const DumpMap *map = (const DumpMap *)base;
    int first = first_step(base, view);
    frame->start = first == 0 ? map->memory : NULL;
    frame->display = display_of(map, view);
    for (int step = first; step <= view->step; step++)
        play_step(map, step, frame);
}

static void free_map(Map *base) {
    DumpMap *map = (DumpMap *)base;
    if (map->file)
        spool_free(map->file);
    free(map->steps.items);
    free(map->names.items);
}

static const MemoryPlayer player = {fill_frame, first_step};
static const OwnFields own_fields = {read_own_fields};
static const MapKind kind = {"dump",     sizeof(DumpMap),   free_map,
                             check_view, .player = &player, .own_fields = &own_fields};
const MapFormat dump_file = {&kind, dump_load, dump_recognise, .endings = ".gs .gs.xz .gs.zst",
                             .is_streamed = true};
