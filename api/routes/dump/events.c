/* /v1/events and /v1/memory: what a step does, and what it leaves where. */
#include "api/routes/dump/dump.h"
#include "engine/kinds/dump/events/describe.h"
#include "engine/kinds/dump/events/filter.h"

#include <stdlib.h>

enum { USUAL_EVENTS = 200, MOST_EVENTS = 5000, MOST_BRIEF_EVENTS = 100000, MOST_VERTICES = 200000 };

typedef struct {
    ARRAY(Event *) events;
    size_t matches;
    EventDetail detail;
    Tally tally;
} Page;

static bool choose(Page *page, const Field *fields, StepEvents *all, Error *error) {
    const Field brief = field_at(fields, "brief"), vertices = field_at(fields, "vertices");
    page->detail = (EventDetail){get_switch(&brief), get_switch(&vertices)};
    const EventFilter filter = event_filter_read(fields);
    const size_t offset = (size_t)get_int(fields, "offset", 0, INT32_MAX, 0),
                 limit = (size_t)get_int(fields, "limit", 0,
                                         page->detail.is_brief ? MOST_BRIEF_EVENTS : MOST_EVENTS,
                                         USUAL_EVENTS);
    if (!field_ok(fields) || (filter.draw >= 0 && !events_draw(all, (uint32_t)filter.draw, error)))
        return false;
    size_t corners = 0;
    for (Event *e = all->events.items; e < ARRAY_END(all->events); e++) {
        if (!event_filter_holds(&filter, all, e) || page->matches++ < offset ||
            page->events.count == limit)
            continue;
        corners += e->op->kind == OP_DRAW && page->detail.has_vertices ? e->op->draw.draw.count : 0;
        if (!ARRAY_PUSH(page->events, e))
            return error_no_memory(error);
    }
    return corners <= MOST_VERTICES ||
           FAIL(error, ERROR_TOO_LARGE,
                "vertices: these draws have %zu, and a page has at most %d; lower the limit",
                corners, MOST_VERTICES);
}

/* Draws as far as the page's last draw, counting the fragments of those from its first. */
static bool count_pixels(Page *page, ShotRequest *shot) {
    const Event *first = NULL, *last = NULL;
    for (size_t i = 0; i < page->events.count; i++)
        if (page->events.items[i]->op->kind == OP_DRAW &&
            page->events.items[i]->draw + 1 < DUMP_NAMED_DRAWS)
            last = page->events.items[i], first = first ? first : last;
    if (!last)
        return true;
    page->tally = (Tally){first->draw + 1, last->draw - first->draw + 1};
    if (!(page->tally.fragments = calloc(page->tally.id_count, sizeof *page->tally.fragments)))
        return error_no_memory(shot->call->error);
    shot->head.options.tally = page->tally;
    return play_events(shot, last->op->event + 1);
}

static bool send_page(const Page *page, const StepEvents *all, Reply *reply) {
    Buffer *out = &reply->body;
    reply_header(reply, "Content-Type", "application/json");
    buffer_printf(out, "{\"count\":%zu,\"totals\":", page->matches);
    json_append_new(out, totals_json(&all->map->steps.items[all->step].totals), 0);
    buffer_printf(out, ",\"events\":[");
    for (size_t i = 0; i < page->events.count; i++) {
        const Event *e = page->events.items[i];
        const uint32_t place = e->draw + 1 - page->tally.first_id;
        json_t *json = event_json(all, e, page->detail);
        if (e->op->kind == OP_DRAW && !page->detail.is_brief)
            json_object_set_new(json, "pixels",
                                place < page->tally.id_count
                                    ? json_integer((json_int_t)page->tally.fragments[place])
                                    : json_null());
        buffer_printf(out, i ? ",\n" : "\n");
        json_append_new(out, json, JSON_REAL_PRECISION(9));
    }
    buffer_printf(out, "]}\n");
    return true;
}

static bool list_events(ShotRequest *shot, StepEvents *all) {
    Call *call = shot->call;
    Page page = {0};
    const bool ok =
        choose(&page, &call->fields, all, call->error) &&
        (page.detail.is_brief || ((events_look_back(all, page.events.items, page.events.count) ||
                                   error_no_memory(call->error)) &&
                                  count_pixels(&page, shot))) &&
        send_page(&page, all, call->reply);
    free(page.events.items);
    free(page.tally.fragments);
    return ok;
}

static bool answer_events(ShotRequest *shot) {
    return with_events(shot, list_events);
}

bool get_events(Call *call) {
    return dump_route_run(call, "map", "step offset limit brief vertices " EVENT_FILTER_KEYS,
                          answer_events);
}

static bool list_pages(ShotRequest *shot, StepEvents *all) {
    Pages used[USE_COUNT] = {0}, shown = {0};
    EventLink writers[MEMORY_PAGES];
    const Display *display = &all->frame.display;
    if (!events_page_writers(all, writers))
        return error_no_memory(shot->call->error);
    for (const Event *e = all->events.items; e < ARRAY_END(all->events); e++) {
        Touch touches[MOST_TOUCHES];
        for (int i = 0, count = event_touches(all, e, touches); i < count; i++)
            pages_add_exactly(&used[touches[i].use], &touches[i].layout, touches[i].area);
    }
    pages_add_area(&shown, &display->front.layout, display->front.area);
    pages_add_area(&shown, &display->back.layout, display->back.area);
    json_t *pages = json_array();
    for (uint32_t page = 0; page < MEMORY_PAGES; page++) {
        json_t *uses = json_array();
        for (Use use = 0; use <= USE_COUNT; use++)
            if (pages_have(use < USE_COUNT ? &used[use] : &shown, page))
                json_array_append_new(uses,
                                      json_string(use < USE_COUNT ? use_names[use] : "display"));
        json_array_append_new(
            pages, json_pack("{soso}", "uses", uses, "written_by",
                             writers[page].step < 0 ? json_null() : link_json(&writers[page])));
    }
    return reply_json(shot->call->reply, json_pack("{so}", "pages", pages));
}

static bool answer_memory(ShotRequest *shot) {
    return with_events(shot, list_pages);
}

bool get_memory(Call *call) {
    return dump_route_run(call, "map", "step event", answer_memory);
}
