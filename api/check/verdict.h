/* A comparison in words and in JSON. */
#pragma once

#include "api/check/rules.h"

typedef struct {
    const Snapshot *expected, *actual;
    bool is_screenshot;    /* the second is the user's own picture of the first */
    const Image *unfogged; /* the first without its fog, if that has any and a screenshot fails */
    Comparison comparison;
    Breach breaches[GUARD_COUNT];
    bool passes;
    json_t *edits; /* from edits_find; may be NULL */
} Findings;

/* The Verdict of openapi.json. NULL if memory ran out. */
json_t *verdict_of(const Findings *findings);

/* The same for a status that needs no comparison. */
json_t *verdict_plain(const char *status, const char *summary);

/* screenshot.c: adds the symptoms of one that fails, to the text and as members. */
void verdict_add_symptoms(const Findings *findings, Buffer *text, json_t *verdict);

/* The whole multiple, above 1, that the second picture is of the first's size; or 0. */
static inline int size_multiple(const Image *a, const Image *b) {
    const int times = b->width / a->width;
    return times > 1 && b->width == times * a->width && b->height == times * a->height ? times : 0;
}

/* Says that the two branches, an array of names, have both changed the shot. */
void verdict_add_conflict(json_t *verdict, json_t *branches);
