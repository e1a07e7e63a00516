#include "engine/kinds/dump/events/filter.h"

#include "engine/gs/memory/layout_json.h"
#include "engine/input/hex.h"
#include "engine/input/names.h"
#include "engine/kinds/dump/events/describe.h"

static uint32_t read_kinds(const Field *fields) {
    Field kind = field_at(fields, "kind");
    json_t *names = read_names(&kind, NULL);
    uint32_t kinds = kind.json ? 0 : UINT32_MAX;
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        kind.json = json_string(json_object_iter_key(at));
        kinds |= 1U << get_choice(&kind, NULL, event_kind_names, 0);
        json_decref(kind.json);
    }
    json_decref(names);
    return kinds;
}

static void read_tests(const Field *fields, EventFilter *filter) {
    const Field field = field_at(fields, "register");
    json_t *texts = read_names(&field, NULL);
    Error error;
    if (json_object_size(texts) > MOST_REGISTER_TESTS)
        field_fail(&field, NULL, "at most %d may be tested", MOST_REGISTER_TESTS);
    for (void *at = json_object_iter(texts); at && field_ok(fields);
         at = json_object_iter_next(texts, at))
        if (!register_test_read(json_object_iter_key(at), &filter->tests[filter->test_count++],
                                &error))
            field_fail_with(&field, NULL, &error);
    json_decref(texts);
}

static void read_rect(const Field *fields, EventFilter *filter) {
    Field rect = field_at(fields, "rect");
    json_t *parsed =
        json_is_string(rect.json) ? vector_from_text(json_string_value(rect.json)) : NULL;
    int box[4] = {0};
    rect.json = parsed ? parsed : rect.json;
    filter->has_rect = get_ints(&rect, NULL, 4, 0, TARGET_MAX_SIDE, box);
    filter->rect = (Rect){box[0], box[1], box[0] + box[2], box[1] + box[3]};
    json_decref(parsed);
}

EventFilter event_filter_read(const Field *fields) {
    const char *format = get_string(fields, "format", NULL);
    EventFilter filter = {read_kinds(fields), get_int(fields, "draw", 0, INT32_MAX, -1),
                          get_hex(fields, "address", 0, MEMORY_BLOCKS - 1, -1),
                          format ? psm_from_text(format) : -1};
    if (format && filter.psm < 0)
        field_fail(fields, "format", "expected one of the GS's, such as PSMT4, PSMCT32 or PSMZ24");
    read_rect(fields, &filter);
    read_tests(fields, &filter);
    return filter;
}

/* An address counts if it is where a buffer starts, or is among the blocks that are used. */
static bool touches(const EventFilter *filter, const StepEvents *all, const Event *event) {
    Touch each[MOST_TOUCHES];
    bool has_block = filter->block < 0, has_format = filter->psm < 0;
    for (int i = 0, count = event_touches(all, event, each); i < count; i++) {
        has_format |= (int)each[i].layout.psm == filter->psm;
        has_block = has_block || (int)each[i].layout.base == filter->block ||
                    area_has_block(&each[i].layout, each[i].area, (uint32_t)filter->block);
    }
    return has_block && has_format;
}

bool event_filter_holds(const EventFilter *filter, const StepEvents *all, const Event *event) {
    const OpKind kind = event->op->kind;
    if (!(filter->kinds >> kind & 1) ||
        (filter->draw >= 0 && (kind != OP_DRAW || event->draw != (uint32_t)filter->draw)) ||
        (filter->has_rect && rect_is_empty(rect_intersect(filter->rect, event_box(event)))) ||
        !touches(filter, all, event))
        return false;
    const EventRegisters registers = filter->test_count
                                         ? registers_of(&all->frame, event->op, event->area)
                                         : (EventRegisters){0};
    for (size_t i = 0; i < filter->test_count; i++)
        if (!register_test_holds(&filter->tests[i], &registers))
            return false;
    return true;
}
