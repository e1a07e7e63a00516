#include "engine/diff/drawdiff.h"

#include "engine/diff/trial.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    StepDiff *diff;
    Playhead *const *heads;
    const View *views;
    Error errors[2];
    bool ok[2];
} Reading;

static void read_side(void *context, size_t side) {
    Reading *r = context;
    r->ok[side] = transcript_read(
        &r->diff->transcripts[side], r->heads[side], &r->views[side],
        !map_has_memory(r->heads[0]->map) && !map_has_memory(r->heads[1]->map), &r->errors[side]);
}

bool step_diff_find(StepDiff *diff, Playhead *const heads[2], const View views[2], Error *error) {
    Reading r = {diff, heads, views};
    pool_run(views[0].pool, 2, read_side, &r);
    if (!r.ok[0] || !r.ok[1]) {
        *error = r.errors[r.ok[0]];
        error_prefix(error, "%s", r.ok[0] ? "b" : "a");
        return false;
    }
    if (!(diff->failed = !align(&diff->alignment, diff->transcripts,
                                (int)ceil(16 * diff->tolerances.position))))
        find_changes(diff);
    if (!diff->failed)
        find_gaps(diff);
    return (!diff->failed || error_no_memory(error)) && differences_weigh(diff, error);
}

void step_diff_free(StepDiff *diff) {
    for (size_t i = 0; i < diff->differences.count; i++)
        free(diff->differences.items[i].shapes.items);
    free(diff->differences.items);
    alignment_free(&diff->alignment);
    for (int side = 0; side < 2; side++) {
        transcript_free(&diff->transcripts[side]);
        free(diff->counterparts[side]);
    }
}
