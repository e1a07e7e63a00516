/* Choosing among a step's events. */
#pragma once

#include "engine/gs/inspect/registers.h"
#include "engine/kinds/dump/events/events.h"

#define EVENT_FILTER_KEYS "kind draw address format register rect"

enum { MOST_REGISTER_TESTS = 16 };

/* An event must meet every part that is given. */
typedef struct {
    uint32_t kinds;       /* a bit for each */
    int draw, block, psm; /* -1 if not given */
    bool has_rect;
    Rect rect;
    RegisterTest tests[MOST_REGISTER_TESTS];
    size_t test_count;
} EventFilter;

EventFilter event_filter_read(const Field *fields);
bool event_filter_holds(const EventFilter *filter, const StepEvents *all, const Event *event);
