#include "engine/kinds/room/paint.h"

#include "engine/kinds/room/catalog.h"
#include "engine/kinds/room/doors.h"
#include "engine/kinds/room/stream.h"

enum { FLOOR_BYTES = 16, POOL_WATER = 0x110, POOL_BLOCK = 0xe52, POOL_TORCH = 0xec2 };
enum { POOL_LIT_TORCH = 0xeca };

typedef struct {
    const Room *room;
    const GameState *state;
    Painting *painting;
    int tags[2]; /* the header's, less those that a chest has used up */
    int chests, locks, doors, markers;
    uint16_t seen[2][OBJECT_ID_END]; /* of each id: in the room's own lists, and in the layout */
} Painter;

static bool has_chest_flag(const Painter *p, int number) {
    return number < 8 && p->state->flags & 0x100 << number;
}

/* Chests and locks take the flags in turn, but a chest takes back those of the locks before it. */
static bool is_next_opened(Painter *p, int id) {
    if (id == ID_LOCK)
        return has_chest_flag(p, p->chests + p->locks++);
    p->locks = 0;
    return has_chest_flag(p, p->chests++);
}

static bool moves_wall(int tag) {
    return tag >= 0x1c && tag <= 0x1f;
}

static bool holds(Painter *p, Condition condition, int id) {
    const int flags = p->state->flags, *tags = p->tags;
    switch (condition) {
    case WHEN_DARK_WORLD:
        return p->state->dark_world;
    case WHEN_ATTIC_BOMBED:
        return p->state->attic_bombed;
    case WHEN_WALL_MOVED:
        return moves_wall(tags[0]) ? flags & 0x1000 : moves_wall(tags[1]) && flags & 0x800;
    case WHEN_WATER_SWITCHED:
        return flags & 0x800;
    case WHEN_WATER_NOT_SWITCHED:
        return !(flags & 0x800);
    case WHEN_DAM_DRY:
        return tags[1] == 0x1b && !(flags & 0x1000);
    case WHEN_SPOUT_ON:
        return (tags[1] == 0x1b && flags & 0x1000) || (tags[1] == 0x19 && flags & 0x800);
    case WHEN_FLAG_1000:
        return flags & 0x1000;
    case WHEN_BOSS_DEAD:
        return flags & 0x8000;
    case WHEN_FLOOR_BOMBED:
        return p->room->number == 0x65 && flags & 0x1000;
    case WHEN_OPENED:
        return is_next_opened(p, id);
    default:
        return false;
    }
}

static bool hides_chests(int tag) {
    return tag == 0x27 || (tag >= 0x29 && tag <= 0x32) || tag == 0x3c || tag == 0x3e;
}

/* A chest that is shown uses up the tag that would hide it. */
static bool shows_chest(Painter *p, bool is_opened) {
    for (int h = 0; h < 2; h++) {
        if (!hides_chests(p->tags[h]))
            continue;
        if (!is_opened && !has_chest_flag(p, h))
            return false;
        p->tags[h] = 0;
        break;
    }
    return true;
}

static int value_of(const Sum *sum, const int variables[VAR_COUNT]) {
    int value = 0;
    for (int v = 0; v < VAR_COUNT; v++)
        value += sum->times[v] * variables[v];
    return value;
}

static int source_of(const Painter *p, const Step *step, int id) {
    switch (step->source) {
    case SOURCE_OWN:
        return p->painting->tables->data[id];
    case SOURCE_UPPER_FLOOR:
        return FLOOR_BYTES * p->room->floors[LAYER_UPPER];
    case SOURCE_LOWER_FLOOR:
        return FLOOR_BYTES * p->room->floors[LAYER_LOWER];
    default:
        return step->source;
    }
}

static void run_step(Painter *p, const Step *step, int id, int v[VAR_COUNT]) {
    int x = v[VAR_X] + value_of(&step->dx, v), y = v[VAR_Y] + value_of(&step->dy, v);
    if (step->probe_count) {
        v[VAR_K] = 1;
        for (int t = 0; t < step->probe_count; t++)
            v[VAR_K] &= painting_tile_at(p->painting, x, y) != step->probe_tiles[t];
        return;
    }
    const Repeat *inner = &step->repeats[0], *outer = &step->repeats[1];
    Block block = step->block;
    block.source = source_of(p, step, id) + 2 * step->skip;
    for (int j = 0; j < value_of(&outer->count, v); j++) {
        for (int i = 0; i < value_of(&inner->count, v); i++) {
            v[VAR_I] = i;
            block.width = value_of(&step->width, v);
            block.height = value_of(&step->height, v);
            block.x = x + i * value_of(&inner->dx, v) + j * value_of(&outer->dx, v);
            block.y = y + i * value_of(&inner->dy, v) + j * value_of(&outer->dy, v);
            painting_put(p->painting, block);
        }
    }
}

/* Repeats the 4 x 2 words at `source` over the rectangle. */
static void put_pattern(Painting *painting, int source, Block area) {
    for (int y = area.y; y < area.y + area.height; y += 2)
        for (int x = area.x; x < area.x + area.width; x += 4)
            painting_put(painting, (Block){FILL_ROWS, 4, 2, x, y, source, area.to});
}

static void flood(Painter *p) {
    for (size_t i = 0; i < p->room->flood.count; i++) {
        const Entry *e = &p->room->flood.items[i];
        if (!e->is_door && object_has_size(e->id))
            put_pattern(p->painting, POOL_WATER,
                        (Block){.width = 4 * (e->size / 4 + 1),
                                .height = 4 * (e->size % 4 + 1),
                                .x = e->x,
                                .y = e->y,
                                .to = TO_LOWER});
    }
}

static void paint_object(Painter *p, const Entry *object) {
    static const int wall_lengths[] = {5, 7, 11, 15};
    const ObjectType *type = object_type(object->id);
    const int id = object->id, s = object->size;
    bool is_changed = holds(p, type->changes, id);
    if (holds(p, type->flattens, id))
        p->painting->mode = 0;
    if (id == ID_CHEST && !shows_chest(p, is_changed))
        return;
    int variables[VAR_COUNT] = {
        [VAR_ONE] = 1,
        [VAR_A] = s / 4,
        [VAR_B] = s % 4,
        [VAR_S] = s,
        [VAR_S_OR_26] = s ? s : 26,
        [VAR_S_OR_32] = s ? s : 32,
        [VAR_X] = object->x,
        [VAR_Y] = object->y,
        [VAR_G] = wall_lengths[s / 4],
    };
    variables[VAR_N] = value_of(&type->count, variables);
    const Drawing *drawing = is_changed ? &type->changed : &type->usual;
    for (int i = 0; i < drawing->count; i++)
        run_step(p, &drawing->steps[i], id, variables);
    if (id == ID_FLOOD_GATE && is_changed)
        flood(p);
}

static void paint_door(Painter *p, const Entry *door) {
    if (door_is_marker(door)) {
        painting_begin_element(p->painting, (Element){ELEMENT_MARKER, p->markers++, door});
        return;
    }
    Element element = {ELEMENT_DOOR, p->doors++, door, .skipped = door_fault(door)};
    painting_begin_element(p->painting, element);
    if (!element.skipped)
        door_paint(p->painting, door,
                   element.number < OPENABLE_DOORS && p->state->open_doors >> element.number & 1);
}

static void paint_entries(Painter *p, Entries entries, ElementKind kind) {
    for (size_t i = 0; i < entries.count && !p->painting->failed; i++) {
        const Entry *entry = &entries.items[i];
        p->painting->current = entry->list == 1 ? LAYER_LOWER : LAYER_UPPER;
        if (entry->is_door) {
            paint_door(p, entry);
            continue;
        }
        painting_begin_element(
            p->painting, (Element){kind, p->seen[kind == ELEMENT_LAYOUT][entry->id]++, entry});
        paint_object(p, entry);
    }
}

static void paint_fixtures(const Room *room, Painting *painting) {
    int counts[2] = {0};
    for (size_t i = 0; i < room->fixture_count; i++) {
        const Fixture *f = &room->fixtures[i];
        int source = !f->is_torch ? POOL_BLOCK : f->is_lit ? POOL_LIT_TORCH : POOL_TORCH;
        painting_begin_element(painting, (Element){f->is_torch ? ELEMENT_TORCH : ELEMENT_BLOCK,
                                                   counts[f->is_torch]++});
        painting_put(painting, (Block){FILL_COLUMNS, 2, 2, f->cell % ROOM_SIDE, f->cell / ROOM_SIDE,
                                       source, TO_UPPER});
    }
}

bool room_paint(const Room *room, const WordTables *tables, const GameState *state,
                Painting *painting, Error *error) {
    *painting = (Painting){.mode = room->mode, .tables = tables, .error = error};
    Painter p = {room, state, painting, {room->tags[0], room->tags[1]}};
    for (int layer = LAYER_LOWER; layer >= LAYER_UPPER; layer--) {
        painting_begin_element(painting, (Element){ELEMENT_FLOOR, layer});
        put_pattern(painting, FLOOR_BYTES * room->floors[layer],
                    (Block){.width = ROOM_SIDE, .height = ROOM_SIDE, .to = 1 << layer});
    }
    paint_entries(&p, room->layout_entries, ELEMENT_LAYOUT);
    paint_entries(&p, room->entries, ELEMENT_OBJECT);
    paint_fixtures(room, painting);
    painting->error = NULL;
    return !painting->failed;
}
