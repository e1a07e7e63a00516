#include "engine/kinds/room/compose.h"

#include <stdlib.h>

typedef enum { ANY_PRIORITY, LOW_PRIORITY, HIGH_PRIORITY } PriorityFilter;

/* One sweep over a tile map. A mode is some of these, back to front. */
typedef struct {
    RoomLayer layer;
    PriorityFilter priority;
} Sweep;

typedef struct {
    int count;
    Sweep sweeps[4];
} Order;

static Order order_of(int mode) {
    if (mode == 0)
        return (Order){1, {{LAYER_UPPER}}};
    if (mode == 3)
        return (Order){4,
                       {{LAYER_UPPER, LOW_PRIORITY},
                        {LAYER_LOWER, LOW_PRIORITY},
                        {LAYER_UPPER, HIGH_PRIORITY},
                        {LAYER_LOWER, HIGH_PRIORITY}}};
    return mode_blends(mode) ? (Order){2, {{LAYER_UPPER}, {LAYER_LOWER}}}
                             : (Order){2, {{LAYER_LOWER}, {LAYER_UPPER}}};
}

/* The part that a write plays in the picture. */
typedef enum {
    ROLE_NONE,
    ROLE_HOLE,     /* black under an object's gaps in the upper map, so that they have its id */
    ROLE_REPLACED, /* fails the depth test, so that a pixel's history can show it */
    ROLE_SHOWN,
    ROLE_UNNAMED, /* the lower floor, where the id buffer has something better to name */
} Role;

typedef struct {
    const Write *write; /* the one that stands, or NULL */
    bool has_priority, is_object;
} Cell;

typedef struct {
    const Painting *painting;
    const Atlas *atlas;
    const MapObject *objects;
    const View *view;
    DrawList *list;
    uint32_t texture;
    int32_t xs[ROOM_SIDE + 1], ys[ROOM_SIDE + 1]; /* the cells' edges on the frame */
    Cell cells[ROOM_CELLS];
} Composer;

static bool is_hidden(const Composer *c, size_t element) {
    return view_hides(c->view, HIDES_OBJECT, c->objects[element].name);
}

static void replay_writes(Composer *c) {
    for (size_t p = 0; p < c->painting->elements.count; p++) {
        const Element *element = &c->painting->elements.items[p];
        for (size_t i = 0, count = is_hidden(c, p) ? 0 : element->write_count; i < count; i++) {
            const Write *write = &c->painting->writes.items[element->first_write + i];
            if (write->only_priority)
                c->cells[write->cell].has_priority = true;
            else
                c->cells[write->cell] =
                    (Cell){write, write->word & WORD_PRIORITY, element->kind != ELEMENT_FLOOR};
        }
    }
    if (view_hides(c->view, HIDES_LAYER, room_layer_names[LAYER_UPPER]))
        memset(c->cells, 0, LAYER_CELLS * sizeof(Cell));
}

static AtlasPlace place_of(const Composer *c, const Write *write) {
    return c->atlas->places[atlas_key(write->word)];
}

static bool is_hole(const Composer *c, const Cell *upper) {
    return upper->write && upper->is_object && place_of(c, upper->write).has_gaps;
}

static Role role_in_sweep(const Composer *c, const Element *element, const Write *write,
                          Sweep sweep) {
    const Cell *cell = &c->cells[write->cell];
    if (write->only_priority || write->cell / LAYER_CELLS != (int)sweep.layer)
        return ROLE_NONE;
    if (cell->write != write)
        return element->kind == ELEMENT_FLOOR || sweep.priority == HIGH_PRIORITY ? ROLE_NONE
                                                                                 : ROLE_REPLACED;
    if (sweep.priority == (cell->has_priority ? LOW_PRIORITY : HIGH_PRIORITY))
        return ROLE_NONE;
    if (element->kind != ELEMENT_FLOOR || sweep.layer == LAYER_UPPER ||
        sweep.priority != ANY_PRIORITY)
        return ROLE_SHOWN;
    const Cell *upper = cell - LAYER_CELLS;
    bool tints =
        mode_blends(c->painting->mode) && upper->write && !place_of(c, upper->write).is_clear;
    return tints || is_hole(c, upper) ? ROLE_UNNAMED : ROLE_SHOWN;
}

/* Z tests nothing. It says which element lies in front, for a comparison to blame the right one. */
static uint32_t depth_of(const Composer *c, size_t element, int sweep, Role role) {
    int tier = c->painting->elements.items[element].kind == ELEMENT_FLOOR ? 0
               : role == ROLE_HOLE                                        ? 1
                                                                          : 2 + sweep;
    return (uint32_t)tier << 16 | (uint32_t)(element + 1);
}

static void add_sprite(Composer *c, const Write *write, uint32_t z) {
    const int side = 16 * TILE_SIDE, x = write->cell % ROOM_SIDE,
              y = write->cell % LAYER_CELLS / ROOM_SIDE;
    const AtlasPlace place = place_of(c, write);
    const int slot = place.slot + (place.is_animated ? c->view->step : 0);
    const int u = slot % ATLAS_COLUMNS * side, v = slot / ATLAS_COLUMNS * side;
    for (int far = 0; far < 2; far++)
        c->list->vertices.items[c->list->vertices.count++] =
            (Vertex){c->xs[x + far],          c->ys[y + far],          z, rgba(0, 0, 0, 128),
                     (float)(u + far * side), (float)(v + far * side), 1, 255};
}

static Draw draw_for(const Composer *c, size_t element, RoomLayer layer, Role role) {
    Draw draw = draw_plain(PRIM_SPRITE);
    DrawState *state = &draw.state;
    draw.id = c->objects[element].id;
    draw.name = c->objects[element].name;
    draw.layer = layer_label(layer);
    state->overlay = role == ROLE_UNNAMED;
    state->depth = (DepthState){role == ROLE_REPLACED ? TEST_NEVER : TEST_ALWAYS,
                                role == ROLE_SHOWN || role == ROLE_HOLE};
    if (role == ROLE_HOLE)
        return draw;
    state->texture = (TextureState){
        .enabled = true, .surface = c->texture, .function = TFX_DECAL, .use_alpha = true};
    state->alpha_test = (AlphaTestState){TEST_NOTEQUAL, 0, AFAIL_KEEP};
    if (layer == LAYER_LOWER && mode_blends(c->painting->mode)) {
        state->blend = c->painting->mode == 4
                           ? (BlendState){true, BLEND_SRC, BLEND_DST, BLEND_FIX, BLEND_DST, 64}
                           : (BlendState){true, BLEND_SRC, BLEND_ZERO, BLEND_FIX, BLEND_DST, 128};
        state->output.keep_bits = 0x070707;
    }
    return draw;
}

/* One draw, of those of the element's writes that have the role. */
static void add_element(Composer *c, size_t p, const Order *order, int sweep, Role role) {
    const Element *element = &c->painting->elements.items[p];
    DrawList *list = c->list;
    if ((list->failed |= !ARRAY_RESERVE(list->vertices, 2 * element->write_count)))
        return;
    const size_t first = list->vertices.count;
    const uint32_t z = depth_of(c, p, sweep, role);
    for (size_t i = 0; i < element->write_count; i++) {
        const Write *write = &c->painting->writes.items[element->first_write + i];
        const Cell *cell = &c->cells[write->cell];
        if (role == ROLE_HOLE
                ? write->cell < LAYER_CELLS && cell->write == write && is_hole(c, cell)
                : role_in_sweep(c, element, write, order->sweeps[sweep]) == role)
            add_sprite(c, write, z);
    }
    if (list->vertices.count == first)
        return;
    Draw draw = draw_for(c, p, role == ROLE_HOLE ? LAYER_UPPER : order->sweeps[sweep].layer, role);
    draw.first = (uint32_t)first;
    draw.count = (uint32_t)(list->vertices.count - first);
    drawlist_add_draw(list, &draw);
}

/* With c in the top five bits, 132 / 128 of it is c << 3 | c >> 2. */
static void add_widening(DrawList *list) {
    Draw draw = draw_plain(PRIM_SPRITE);
    draw.name = "widen";
    draw.layer = layer_label(LAYER_UPPER) + 1;
    draw.state.overlay = true;
    draw.state.blend = (BlendState){true, BLEND_DST, BLEND_ZERO, BLEND_FIX, BLEND_ZERO, 132};
    Vertex corners[2] = {{.color = rgba(0, 0, 0, 128), .q = 1, .fog = 255}};
    corners[1] = corners[0];
    corners[1].x = 16 * list->width;
    corners[1].y = 16 * list->height;
    drawlist_add(list, draw, corners, 2);
}

static void add_sweeps(Composer *c) {
    const Order order = order_of(c->painting->mode);
    const size_t elements = c->painting->elements.count;
    for (size_t p = 0; p < elements; p++)
        add_element(c, p, &order, 0, ROLE_HOLE);
    for (int sweep = 0; sweep < order.count; sweep++) {
        if (view_hides(c->view, HIDES_LAYER, room_layer_names[order.sweeps[sweep].layer]))
            continue;
        for (size_t p = 0; p < elements; p++) {
            bool is_floor = c->painting->elements.items[p].kind == ELEMENT_FLOOR;
            if (is_hidden(c, p))
                continue;
            add_element(c, p, &order, sweep, is_floor ? ROLE_UNNAMED : ROLE_REPLACED);
            add_element(c, p, &order, sweep, ROLE_SHOWN);
        }
    }
}

void room_compose(const Painting *painting, const Atlas *atlas, const MapObject *objects,
                  const View *view, DrawList *list) {
    drawlist_begin(list,
                   &(FrameSetup){view->width, view->height, .clear_color = rgba(0, 0, 0, 128)});
    Composer *c = malloc(sizeof *c);
    if (!c) {
        list->failed = true;
        return;
    }
    *c = (Composer){painting, atlas, objects, view, list, drawlist_texture(list, atlas->image)};
    for (int i = 0; i <= ROOM_SIDE; i++) {
        c->xs[i] = 16 * view->width * i / ROOM_SIDE;
        c->ys[i] = 16 * view->height * i / ROOM_SIDE;
    }
    replay_writes(c);
    add_sweeps(c);
    if (mode_blends(painting->mode))
        add_widening(list);
    free(c);
}
