/* Why pixels changed, from the depth, fog and ids of two frames of one size.
 *
 * Objects are matched by name, since adding one renumbers the rest. */
#pragma once

#include "render/image/compare/compare.h"
#include "render/support/memory.h"

typedef struct {
    uint32_t id;
    const char *name;
    uint32_t fog_color;
} Subject;

typedef struct {
    const Image *depth, *tags;
    ARRAY(Subject) subjects; /* by rising id */
    bool is_blurred;         /* so that a change spreads to the pixels round it */
} Evidence;

/* The last two are not causes themselves: they name what the others hid or showed. */
typedef enum {
    CAUSE_MOVED,
    CAUSE_APPEARED,
    CAUSE_VANISHED,
    CAUSE_FOG,
    CAUSE_SHADING,
    CAUSE_DIFFERS, /* where one picture has no evidence */
    CAUSE_UNCOVERED,
    CAUSE_COVERED,
    CAUSE_KIND_COUNT,
} CauseKind;

extern const char *const cause_names[CAUSE_KIND_COUNT];

typedef struct {
    const char *name; /* NULL for the background */
    CauseKind kind;
    int64_t pixels;
    Rect box;
} Cause;

typedef ARRAY(Cause) Causes;

/* NULL for the background. `last` is the one before, and usually the same. */
const Subject *evidence_subject_at(const Evidence *e, size_t pixel, const Subject *last);

/* Masks the pixels that show an object of that name. */
void evidence_mask(const Evidence *e, const char *name, Comparison *comparison);

/* Gives each different pixel one cause. The list has the largest first, and what was covered or
 * uncovered last. `after` may be NULL. False if memory ran out. */
bool causes_find(Causes *causes, const Comparison *comparison, const Evidence *before,
                 const Evidence *after);
