/* How far back a step's picture reaches. With two buffers, or a copy at the start of the next
 * frame, it was drawn in some step before. This goes by what loading noted, so that no step is
 * parsed. */
#include "engine/gs/follow/roles.h"
#include "engine/input/limits.h"
#include "engine/kinds/dump/dump.h"

enum { MOST_STEPS = 8 };

static uint16_t page_of(const Layout *layout) {
    return (uint16_t)(layout->base / PAGE_BLOCKS);
}

static Flow flow_of_draw(const MemoryDraw *op, const GsVertex *last) {
    const uint32_t one = 0x3f800000;
    const DrawState *state = &op->draw.state;
    const Layout *texture = &op->texels.levels[0];
    const bool may_copy = state->texture.enabled && !layout_is_indexed(texture) &&
                          op->draw.prim >= PRIM_TRIANGLES &&
                          (op->draw.prim == PRIM_SPRITE || !state->stq || last->q == one);
    const bool is_known = !state->texture.use_alpha && state->blend.c == BLEND_SRC_ALPHA;
    const Shares shares = blend_shares(&state->blend, is_known ? channel_of(last->color, 3) : 128);
    return (Flow){page_of(&op->frame), may_copy ? page_of(texture) : NO_PAGE,
                  may_copy && shares.source <= shares.stored};
}

static void add_area(Pages by_part[BYTE_PARTS], const Layout *layout, Rect area) {
    for (BytePart part = 0; part < BYTE_PARTS; part++)
        if (layout_has_part(layout, part))
            pages_add_area(&by_part[part], layout, area);
}

bool dump_note_flow(DumpMap *map, const MemoryOp *op, const GsVertex *last) {
    DumpStep *step = &map->steps.items[map->steps.count - 1];
    if (op->kind == OP_UPLOAD)
        add_area(step->sent, &op->transfer.layout, op->transfer.area);
    if (op->kind == OP_COPY)
        add_area(step->sent, &op->copy.to, copy_destination(&op->copy, op->copy.area));
    if (op->kind != OP_DRAW && op->kind != OP_COPY)
        return true;
    const Flow flow = op->kind == OP_DRAW ? flow_of_draw(&op->draw, last)
                                          : (Flow){page_of(&op->copy.to), page_of(&op->copy.from)};
    const Flow *before = map->flows.count > step->first_flow && map->flows.items
                             ? &map->flows.items[map->flows.count - 1]
                             : NULL;
    if (before && before->to == flow.to && before->from == flow.from &&
        before->is_light == flow.is_light)
        return true;
    if (op->kind == OP_DRAW) {
        pages_add(&step->targets, flow.to);
        add_area(step->drawn, &op->draw.frame,
                 rect_intersect(op->draw.draw.state.scissor,
                                (Rect){0, 0, 64 * (int)op->draw.frame.width, MEMORY_SIDE}));
    }
    pages_add(&map->buffers, flow.to);
    step->end_flow = map->flows.count + 1;
    return ARRAY_PUSH(map->flows, flow);
}

static bool shows(const Display *display, uint32_t page) {
    return (!rect_is_empty(display->front.area) && page_of(&display->front.layout) == page) ||
           (!rect_is_empty(display->back.area) && page_of(&display->back.layout) == page);
}

/* A buffer whose picture is wanted, as it was before a flow. */
typedef struct {
    uint16_t page, taker; /* the second is NO_PAGE for the display */
    int step;
    size_t end;
} Want;

typedef struct {
    const DumpMap *map;
    int earliest; /* that may be reached */
    int first;
    bool is_read_out; /* in place of the display */
    Pages seen;
    Want wants[MEMORY_PAGES];
    size_t count;
    bool is_whole;
} Search;

static void want(Search *s, Want w) {
    if (w.page != NO_PAGE && !pages_have(&s->seen, w.page) &&
        pages_have(&s->map->buffers, w.page)) {
        pages_add(&s->seen, w.page);
        s->wants[s->count++] = w;
    }
}

static bool was_sent(const DumpMap *map, int last_step, uint32_t page) {
    for (int n = last_step; n >= 0; n--)
        if (pages_have(&map->steps.items[n].sent[LOW_BYTES], page))
            return true;
    return false;
}

/* Back to the last write to the buffer, and on until it was last taken or shown. A light copy
 * matters only if nothing else wrote there. */
static void search_back(Search *s, Want w) {
    bool is_found = false, is_plain = false, is_over = false;
    Want light = {NO_PAGE};
    for (int n = w.step; n >= s->earliest && !is_over; n--) {
        const DumpStep *step = &s->map->steps.items[n];
        if (is_found && (shows(&step->display, w.page) || (s->is_read_out && w.taker == NO_PAGE)))
            break;
        for (size_t i = n == w.step ? w.end : step->end_flow; i-- > step->first_flow && !is_over;) {
            const Flow *flow = &s->map->flows.items[i];
            const Want source = {flow->from, w.page, n, i};
            is_over = is_found && flow->from == w.page && flow->to == w.taker;
            if (flow->to != w.page || is_over)
                continue;
            is_found = true;
            s->first = n < s->first ? n : s->first;
            is_plain |= !flow->is_light;
            if (!flow->is_light)
                want(s, source);
            else if (light.page == NO_PAGE)
                light = source;
        }
        is_over |= is_found && n < w.step && !pages_have(&step->targets, w.page);
    }
    if (!is_plain)
        want(s, light);
    s->is_whole &= is_found || (s->earliest == 0 && was_sent(s->map, w.step, w.page));
}

static void search(Search *s, const Display *display, int step) {
    s->first = step;
    for (int i = 0; i < 2; i++) {
        const Circuit *c = i ? &display->back : &display->front;
        if (!rect_is_empty(c->area))
            want(s, (Want){page_of(&c->layout), NO_PAGE, step, s->map->steps.items[step].end_flow});
    }
    for (size_t i = 0; i < s->count; i++)
        search_back(s, s->wants[i]);
}

/* Without following, only the shown buffer's own draws count: the last step that has any, and
 * earlier ones while they drew to it unseen. */
static int first_of_own_draws(const DumpMap *map, const View *view, const Layout *shown,
                              int earliest) {
    int first = view->step;
    bool is_found = false;
    for (int n = view->step; n >= earliest; n--) {
        const DumpStep *step = &map->steps.items[n];
        const bool draws_to_it = pages_have(&step->targets, page_of(shown));
        const bool shows_it = json_object_get(view->fields, "memory") ||
                              display_main(&step->display)->layout.base == shown->base;
        if (is_found && (shows_it || !draws_to_it))
            break;
        is_found |= draws_to_it;
        first = draws_to_it ? n : first;
    }
    return first;
}

int dump_first_step(const DumpMap *map, const View *view, const Display *display) {
    int earliest = view->step;
    for (size_t bytes = map->steps.items[earliest].bytes;
         earliest > 0 && view->step - earliest + 1 < MOST_STEPS &&
         (bytes += map->steps.items[earliest - 1].bytes) <= LIMIT_DUMP_STEP_BYTES;)
        earliest--;
    if (view->is_unfollowed)
        return first_of_own_draws(map, view, &display_main(display)->layout, earliest);
    Search s = {map, earliest, .is_read_out = json_object_get(view->fields, "memory") != NULL};
    search(&s, display, view->step);
    return s.first;
}

static bool is_untouched(const DumpMap *map, int step, const Circuit *c) {
    const Pages shown = pages_of(&c->layout, c->area);
    for (const DumpStep *each = map->steps.items; each <= map->steps.items + step; each++)
        if (pages_meet(&shown, &each->sent[LOW_BYTES]) ||
            (!pages_have(&map->buffers, page_of(&c->layout)) &&
             pages_meet(&shown, &each->drawn[LOW_BYTES])))
            return false;
    return !pages_have(&map->buffers, page_of(&c->layout));
}

int dump_first_whole_step(const DumpMap *map) {
    enum { MOST_TRIED = 120 };
    for (int step = 0; step < (int)map->steps.count && step < MOST_TRIED; step++) {
        const Display *display = &map->steps.items[step].display;
        Search s = {map, .is_whole = true};
        search(&s, display, step);
        if (s.is_whole && !rect_is_empty(display_main(display)->area) &&
            !is_untouched(map, step, display_main(display)))
            return step;
    }
    return -1;
}
