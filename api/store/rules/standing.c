#include "api/store/rules/standing.h"

const Revision no_revision;

const Revision *reference_at(Transaction *t, Place place) {
    const Revision *own = store_find_head(t, place);
    return or_none(own || is_main(place.branch) ? own : store_find_head(t, on_main(place)));
}

Revisions references_on(Transaction *t, const char *project, const char *branch) {
    const Revisions main = store_list_heads(t, project, MAIN_BRANCH),
                    own = is_main(branch) ? (Revisions){0} : store_list_heads(t, project, branch);
    Revision *merged = transaction_alloc(t, main.count + own.count, sizeof *merged);
    size_t count = 0;
    if (!merged)
        return (Revisions){0};
    for (size_t m = 0, o = 0; m < main.count || o < own.count;) {
        const int order = m == main.count ? 1
                          : o == own.count
                              ? -1
                              : strcmp(main.items[m].place.name, own.items[o].place.name);
        const Revision *holds = order < 0 ? &main.items[m] : &own.items[o];
        m += order <= 0;
        o += order >= 0;
        if (holds->picture.color)
            merged[count++] = *holds;
    }
    return (Revisions){merged, count};
}

Standing standing_find(Transaction *t, const Run *run, const char *name) {
    Standing s = {run, place_in_run(run, name), .own = &no_revision};
    s.expected = s.baseline =
        run->history ? or_none(ancestry_baseline(t, run, name)) : reference_at(t, s.place);
    if (run->history && !is_main(run->branch))
        s.own = or_none(store_find_head(t, s.place));
    return s;
}

const Revision *revision_among(Revisions all, int64_t id) {
    size_t low = 0, high = all.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (all.items[middle].id > id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < all.count && all.items[low].id == id ? &all.items[low] : &no_revision;
}

/* Two branches may approve one change, of which only one lands. */
static bool is_same_change(const Revision *a, const Revision *b) {
    return b->id && a->fork == b->fork && pictures_are_one(&a->picture, &b->picture);
}

bool approval_descends_from(Revisions all, const Revision *approval, const Revision *baseline) {
    const Revision *origin = revision_among(all, baseline->origin);
    for (const Revision *a = approval; a->id; a = revision_among(all, a->parent))
        if (a->fork == baseline->origin || (a != approval && is_same_change(a, origin)))
            return true;
    return false;
}

bool approval_has_landed(Revisions all, const Revision *approval) {
    for (size_t i = 0; i < all.count && all.items[i].id > approval->id; i++)
        if (is_main(all.items[i].place.branch) && all.items[i].action == REVISION_PROMOTE &&
            is_same_change(approval, revision_among(all, all.items[i].origin)))
            return true;
    return false;
}

static bool are_same_rules(const json_t *a, const json_t *b) {
    return a && b ? json_equal(a, b) : json_object_size(a) + json_object_size(b) == 0;
}

json_t *approval_rules(Revisions all, const Revision *approval, const Revision *baseline) {
    for (size_t i = 0; i < all.count; i++) {
        const Revision *r = &all.items[i];
        if (is_main(r->place.branch) && r->id < approval->id && r->origin == approval->fork &&
            are_same_rules(r->compare, approval->compare))
            return baseline->compare;
    }
    return approval->compare ? approval->compare : baseline->compare;
}

static bool is_live(const Revision *r) {
    return revision_is_approval(r) && !r->is_withdrawn;
}

void standing_widen(Transaction *t, Standing *s) {
    if (!s->run->history)
        return;
    s->all = store_list_revisions(t, (Place){s->place.project, NULL, s->place.name});
    Revision *counted = transaction_alloc(t, s->all.count, sizeof *counted);
    const bool takes_any =
        is_main(s->run->branch) || ancestry_has_unchecked(t, s->run, s->place.name);
    s->approvals = (Revisions){counted, 0};
    for (size_t i = 0; counted && i < s->all.count; i++) {
        const Revision *r = &s->all.items[i];
        if (!is_live(r) || r->origin == s->baseline->origin ||
            !approval_descends_from(s->all, r, s->baseline))
            continue;
        const bool is_own = ancestry_stacks_on(s->run, r);
        if (is_own && s->expected == s->baseline)
            s->expected = r;
        if (is_own || takes_any)
            counted[s->approvals.count++] = *r;
    }
}

json_t *standing_rules(const Standing *s, const Revision *revision) {
    if (s->own->action == REVISION_SETTINGS && s->own->origin == revision->origin)
        return s->own->compare;
    return revision == s->baseline ? revision->compare
                                   : approval_rules(s->all, revision, s->baseline);
}

/* One that no longer counts, as the trunk has taken another change of what it went on from. */
static bool is_overtaken(const Standing *s, const Revision *r) {
    return is_live(r) && !is_main(r->place.branch) && r->origin != s->baseline->origin &&
           !approval_descends_from(s->all, r, s->baseline) && !approval_has_landed(s->all, r);
}

/* Two branches' changes have come to the trunk together. */
static bool find_rivals(const Standing *s, const char *branches[2]) {
    const Revision *last = NULL;
    for (size_t i = 0; i < s->approvals.count; i++) {
        const Revision *r = &s->approvals.items[i];
        if (is_main(r->place.branch))
            continue;
        if (last && !same_text(r->place.branch, last->place.branch) &&
            !pictures_are_one(&r->picture, &last->picture) &&
            !approval_descends_from(s->all, last, r)) {
            branches[0] = r->place.branch, branches[1] = last->place.branch;
            return true;
        }
        last = last ? last : r;
    }
    return false;
}

bool standing_conflict(const Standing *s, const Picture *picture, const char *branches[2]) {
    const Revision *origin = revision_among(s->all, s->baseline->origin), *loser = NULL;
    const bool is_trunk = is_main(s->run->branch);
    for (size_t i = 0; origin->id && s->expected == s->baseline && i < s->all.count; i++) {
        const Revision *r = &s->all.items[i];
        if (same_text(r->place.branch, origin->place.branch) ||
            !(is_trunk || ancestry_stacks_on(s->run, r)) || !is_overtaken(s, r))
            continue;
        if (pictures_are_one(&r->picture, picture) ||
            (!loser && (!is_trunk || r->fork == origin->fork)))
            loser = r;
    }
    if (!loser)
        return is_trunk && find_rivals(s, branches);
    branches[0] = origin->place.branch, branches[1] = loser->place.branch;
    return true;
}

bool standing_is_in_doubt(const Standing *s) {
    for (size_t i = 0; !run_is_placed(s->run) && s->baseline->since && i < s->all.count; i++)
        if (is_main(s->all.items[i].place.branch) && s->all.items[i].origin != s->baseline->origin)
            return true;
    return false;
}
