/* Playing a dump's steps. */
#include "engine/kinds/dump/dump.h"

#include "engine/gs/follow/roles.h"
#include "engine/gs/memory/layout_json.h"
#include "engine/input/names.h"

#include <stdlib.h>

/* In a query it is JSON, or FBP,FBW,PSM. */
static json_t *memory_from_text(const char *text) {
    if (text[0] == '{')
        return json_parse(text_bytes(text), &(Error){0});
    json_t *parts = split_at_commas(text),
           *object = json_array_size(parts) == 3 ? json_object() : NULL;
    for (size_t i = 0; object && i < 3; i++)
        json_object_set_new(object, (const char *const[]){"fbp", "fbw", "psm"}[i],
                            number_or_text(json_string_value(json_array_get(parts, i))));
    json_decref(parts);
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
    const uint32_t events = gs_event_count(&step->totals);
    if (view->has_event && view->event > events)
        return FAIL(error, ERROR_INVALID, "event: %u is past the end; step %d takes 0 to %u",
                    view->event, view->step, events);
    view->width = view->width ? view->width : step->width;
    view->height = view->height ? view->height : step->height;
    if (view->aspect == 0)
        view->aspect = is_whole_display ? base->info.aspect : (double)view->width / view->height;
    return view_turns_off_only_fog(view, base->info.kind, error);
}

static int first_step(const Map *base, const View *view) {
    const DumpMap *map = (const DumpMap *)base;
    const Display display = display_of(map, view);
    return view->is_traced ? dump_first_step(map, view, &display) : view->step;
}

void dump_begin_step(Gs *gs, const DumpMap *map, int step, MemoryFrame *frame) {
    gs_begin(gs, &map->steps.items[step].state, frame);
    gs->names = map->names.items;
    gs->name_count = (uint32_t)map->names.count;
}

void dump_restore_palette(Gs *gs) {
    gs_load_palette(gs, bit_of(gs->state.registers[PRIM], CTXT));
}

void dump_play_step(Gs *gs, const DumpMap *map, int number) {
    const DumpStep *step = &map->steps.items[number];
    SpoolReader file = {map->file};
    Packet packet = {PACKET_TRANSFER};
    Error error;
    if (number == 0)
        dump_restore_palette(gs);
    for (size_t at = step->start; at < step->end && packet.kind != PACKET_CUT_SHORT &&
                                  gs->events <= gs->most_events &&
                                  dump_read_packet(&file, &at, &packet, &error);)
        if (packet.kind == PACKET_TRANSFER)
            gif_feed(gs, packet.path, packet.data);
    gs_end(gs);
    gs->frame->failed |= !spool_reader_close(&file, &error);
}

/* In a followed list each step has ids of its own, and the first has the usual ones. */
static void fill_frame(const Map *base, const View *view, MemoryFrame *frame) {
    const DumpMap *map = (const DumpMap *)base;
    const int first = first_step(base, view);
    frame->start = first == 0 ? map->memory : NULL;
    frame->display = display_of(map, view);
    frame->display.follows = view->is_traced && !view->is_unfollowed;
    if (frame->display.follows && !(frame->failed |= !(frame->roles = calloc(1, sizeof(Roles)))))
        targets_begin(&frame->roles->targets, &frame->display);
    for (int step = first; step <= view->step; step++) {
        Gs gs;
        dump_begin_step(&gs, map, step, frame);
        gs.first_id = frame->display.follows ? (uint32_t)(step - first) * DUMP_IDS_IN_A_STEP : 0;
        gs.steps_back = view->step - step;
        if (step == view->step && view->has_event)
            gs.most_events = view->event;
        dump_play_step(&gs, map, step);
    }
    free(frame->roles);
    frame->roles = NULL;
}

static json_t *summarize(const Map *base) {
    enum { MOST_LISTED_STEPS = 10000 };
    const DumpMap *map = (const DumpMap *)base;
    json_t *totals = json_array();
    for (size_t i = 0; i < map->steps.count && i < MOST_LISTED_STEPS; i++)
        json_array_append_new(totals, totals_json(&map->steps.items[i].totals));
    return json_pack("{sososbso}", "totals", totals, "census", census_json(&map->census),
                     "has_screenshot", map->screenshot.width || map->saved_png.size,
                     "first_whole_step",
                     map->first_whole < 0 ? json_null() : json_integer(map->first_whole));
}

static json_t *warning(const Map *base, const View *view) {
    static const char start[] =
        "comes from saved memory that no draw in the dump has written, and may be stale";
    const DumpMap *map = (const DumpMap *)base;
    if (json_object_get(view->fields, "memory") ||
        rect_is_empty(display_main(&map->steps.items[view->step].display)->area))
        return NULL;
    if (map->first_whole < 0)
        return view->step ? NULL : json_sprintf("the picture of step 0 %s", start);
    return view->step >= map->first_whole
               ? NULL
               : json_sprintf("the picture of step %d %s; step %d is the first that is drawn whole",
                              view->step, start, map->first_whole);
}

static void free_map(Map *base) {
    DumpMap *map = (DumpMap *)base;
    if (map->file)
        spool_free(map->file);
    free(map->steps.items);
    free(map->names.items);
    free(map->flows.items);
}

static const MemoryPlayer player = {fill_frame, first_step};
static const OwnFields own_fields = {read_own_fields, .summarize = summarize, .warning = warning};
static const MapKind kind = {"dump",     sizeof(DumpMap),   free_map,
                             check_view, .player = &player, .own_fields = &own_fields};
const MapFormat dump_file = {&kind, dump_load, dump_recognise, .endings = ".gs .gs.xz .gs.zst",
                             .is_streamed = true};
const MapFormat savestate_file = {&kind, savestate_load, .endings = ".p2s", .member = "GS.bin"};

const DumpMap *dump_of(const Map *map) {
    return map->kind == &kind ? (const DumpMap *)map : NULL;
}
