/* The shapes that keep their order are the heaviest rising sequence of runs, which a tree of maxima
 * finds in n log n. */
#include "engine/diff/align.h"

#include <stdlib.h>

typedef struct {
    int32_t first, end; /* in A */
    int32_t total;      /* of the heaviest sequence that ends in it */
    int32_t before;     /* the run before it in that, counted from 1 */
} Run;

bool find_moved(Alignment *a) {
    const int32_t count = shape_count(a, 0), places = shape_count(a, 1);
    ARRAY(Run) runs = {0};
    int32_t *heaviest = calloc((size_t)places + 2, sizeof *heaviest), best = 0; /* runs, from 1 */
    bool ok = heaviest && ARRAY_PUSH(runs, (Run){0});
    for (int32_t i = 0; ok && i < count;) {
        const int32_t start = a->partners[0][i];
        if (start == NO_SHAPE) {
            i++;
            continue;
        }
        Run run = {i};
        for (int32_t last = start;
             i < count && (a->partners[0][i] == last || a->partners[0][i] == last + 1); i++)
            last = a->partners[0][i], run.total++;
        run.end = i;
        for (int32_t at = start + 1; at > 0; at &= at - 1)
            run.before = runs.items[heaviest[at]].total > runs.items[run.before].total
                             ? heaviest[at]
                             : run.before;
        run.total += runs.items[run.before].total;
        if (!(ok = ARRAY_PUSH(runs, run)))
            break;
        for (int32_t at = a->partners[0][i - 1] + 1; at <= places; at += at & -at)
            heaviest[at] =
                run.total > runs.items[heaviest[at]].total ? (int32_t)runs.count - 1 : heaviest[at];
        best = run.total > runs.items[best].total ? (int32_t)runs.count - 1 : best;
    }
    for (int32_t i = 0; i < count; i++)
        a->is_moved[i] = a->partners[0][i] != NO_SHAPE;
    for (; ok && best; best = runs.items[best].before)
        memset(a->is_moved + runs.items[best].first, 0,
               (size_t)(runs.items[best].end - runs.items[best].first));
    free(heaviest);
    free(runs.items);
    return ok;
}
