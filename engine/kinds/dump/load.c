/* Loading plays the whole dump once, without drawing, to find its steps and the state before each.
 */
#include "engine/input/compressed.h"
#include "engine/input/file_type.h"
#include "engine/input/limits.h"
#include "engine/kinds/dump/dump.h"
#include "engine/kinds/dump/unpack.h"

#include <stdio.h>

bool dump_recognise(Bytes content) {
    Buffer start = {0};
    if (file_type_of(content) == FILE_COMPRESSED)
        compressed_peek(content, &start);
    bool is_dump = dump_is_likely(start.size ? buffer_bytes(&start) : content);
    buffer_free(&start);
    return is_dump;
}

typedef struct {
    MemoryFrame frame;
    DumpMap *map;
    SpoolReader file;
    DumpStart start; /* but its privileged registers are the latest */
    size_t end;      /* of the last whole packet */
    PacketKind last;
    size_t privileged; /* the offset of the latest */
    Gs gs;
    uint32_t events; /* of the last step, that the census has */
    uint32_t most_draws;
    size_t ops; /* of the last step */
    Pages targets;
    Error error;
} Survey;

static void note_op(MemoryFrame *frame, const MemoryOp *op) {
    Survey *s = (Survey *)frame;
    s->ops++;
    if (op->event >= s->events)
        census_note(&s->map->census, op);
    s->events = op->event + 1;
    frame->failed |= !dump_note_flow(s->map, op, s->gs.staging.vertices);
}

/* In helpings, so that the limit is noticed soon. */
static bool feed(Survey *s, Gs *gs, const Packet *packet, size_t offset) {
    for (size_t done = 0, size; done < packet->data.size; done += size) {
        size = packet->data.size - done;
        size = size > MIB && packet->path != 0 ? MIB : size;
        gif_feed(gs, packet->path, (Bytes){packet->data.data + done, size});
        if (gs->bytes > LIMIT_DUMP_STEP_BYTES)
            return FAIL(
                &s->error, ERROR_TOO_LARGE,
                "offset %zu: step %zu is over the limit of %zu MiB of draws, vertices and uploads",
                offset, s->map->steps.count - 1, LIMIT_DUMP_STEP_BYTES / MIB);
    }
    return !s->frame.failed || error_no_memory(&s->error);
}

static void describe_step(Survey *s, DumpStep *step, const Gs *gs) {
    step->display = display_from_registers(s->start.privileged);
    display_size(&step->display, &step->width, &step->height);
    step->end = s->end;
    step->bytes = gs->bytes;
    pages_join(&s->targets, &step->targets);
    step->totals = gs->totals;
    if (gs->totals.events[OP_DRAW] > s->most_draws)
        s->most_draws = gs->totals.events[OP_DRAW];
}

static bool has_more(const Survey *s) {
    return spool_reaches(s->map->file, s->end + 1);
}

/* Plays the last step, up to its vertical sync or the file's end. */
static bool survey_step(Survey *s, GsState *after) {
    DumpMap *map = s->map;
    s->ops = s->events = 0;
    Gs *gs = &s->gs;
    dump_begin_step(gs, map, (int)map->steps.count - 1, &s->frame);
    gs->skims = true;
    if (map->steps.count == 1)
        dump_restore_palette(gs);
    Packet packet = {PACKET_TRANSFER};
    while (packet.kind != PACKET_VSYNC && packet.kind != PACKET_CUT_SHORT && has_more(s)) {
        size_t offset = s->end;
        if (!dump_read_packet(&s->file, &s->end, &packet, &s->error) ||
            (packet.kind == PACKET_TRANSFER && !feed(s, gs, &packet, offset)))
            return false;
        if (packet.kind == PACKET_REGISTERS) {
            memcpy(s->start.privileged, packet.data.data, PRIVILEGED_BYTES);
            s->privileged = s->end - PRIVILEGED_BYTES;
        }
    }
    gs_end(gs);
    describe_step(s, &map->steps.items[map->steps.count - 1], gs);
    *after = gs->state;
    s->last = packet.kind;
    return true;
}

/* What follows the last vertical sync is a step too, if it does anything. */
static bool survey_steps(Survey *s) {
    DumpMap *map = s->map;
    GsState state = s->start.state;
    s->end = s->start.packets;
    s->privileged = s->end - PRIVILEGED_BYTES;
    do {
        if (map->steps.count == LIMIT_DUMP_STEPS)
            return FAIL(&s->error, ERROR_TOO_LARGE, "offset %zu: a dump has at most %d steps",
                        s->end, LIMIT_DUMP_STEPS);
        if (!ARRAY_PUSH(map->steps, (DumpStep){state, s->end, .privileged = s->privileged,
                                               .first_flow = map->flows.count, map->flows.count}))
            return error_no_memory(&s->error);
        if (!survey_step(s, &state))
            return false;
    } while (s->last == PACKET_VSYNC && has_more(s));
    if (s->last != PACKET_VSYNC && map->steps.count > 1 && s->ops == 0)
        map->steps.count--;
    return true;
}

/* A step that shows nothing has the size of the one before, or else of the first that does. */
static void settle_sizes(DumpMap *map) {
    MapInfo *info = &map->map.info;
    size_t first = 0;
    while (first + 1 < map->steps.count && !map->steps.items[first].width)
        first++;
    int width = info->width = map->steps.items[first].width ? map->steps.items[first].width : 640;
    int height = info->height =
        map->steps.items[first].width ? map->steps.items[first].height : 448;
    if (!map->steps.items[first].width)
        map_warn(&map->map, "the display is never on; the shot field \"memory\" reads any buffer");
    for (DumpStep *step = map->steps.items; step < ARRAY_END(map->steps); step++) {
        step->width = width = step->width ? step->width : width;
        step->height = height = step->height ? step->height : height;
    }
}

static void describe(const Survey *s, bool is_cut_short, const Field *document) {
    enum { PAL = 3 };
    DumpMap *map = s->map;
    MapInfo *info = &map->map.info;
    if (s->last != PACKET_VSYNC || is_cut_short)
        map_warn(&map->map, "the dump is cut short; it plays up to offset %zu", s->end);
    settle_sizes(map);
    info->steps = (int)map->steps.count;
    map->screenshot = s->start.screenshot;
    map->first_whole = dump_first_whole_step(map);
    info->aspect = 4.0 / 3;
    info->rate = (s->start.privileged[SMODE1 + 1] >> 5 & 3) == PAL ? 50 : 60;
    info->bytes = spool_memory(map->file) + map->steps.capacity * sizeof(DumpStep) +
                  map->flows.capacity * sizeof(Flow);
    char name[32];
    for (uint32_t i = 0; i < s->most_draws && i < DUMP_NAMED_DRAWS; i++) {
        snprintf(name, sizeof name, "draw %u", i);
        field_allocated(document,
                        ARRAY_PUSH(map->names, map_add_object(&map->map, document, i + 1, name)));
    }
    for (int page = 0; page < MEMORY_PAGES; page++)
        if (pages_have(&s->targets, (uint32_t)page) && snprintf(name, sizeof name, "%d", page) > 0)
            map_add_layer(&map->map, document, name, page);
}

static bool keep_memory(DumpMap *map, const uint8_t *bytes, Error *error) {
    Image *memory = image_create_checked(MEMORY_WIDTH, MEMORY_HEIGHT, 1, error);
    if (memory)
        memset(memory->pixels, 0, image_bytes(memory));
    if (memory && bytes)
        memcpy(memory->pixels, bytes, MEMORY_WORDS * sizeof(uint32_t));
    return (map->memory = map_keep_image(&map->map, memory, error)) != NULL;
}

void dump_load(const Source *source, const Field *document) {
    DumpMap *map = (DumpMap *)source->map;
    if (!(map->file = map_alloc(&map->map, document, 1, sizeof *map->file)))
        return;
    Unpacking unpacking;
    unpacking_start(&unpacking, source->stream, map->file);
    Survey s = {{.take = note_op}, map, {map->file}};
    bool ok = dump_read_start(&s.file, &s.start, &s.error) &&
              keep_memory(map, s.start.memory, &s.error) && survey_steps(&s);
    ok &= spool_reader_close(&s.file, &s.error);
    if (unpacking_finish(&unpacking, ok, &s.error))
        describe(&s, unpacking.is_cut_short, document);
    else
        field_fail_with(document, NULL, &s.error);
    memory_frame_free(&s.frame);
}
