#include "api/store/review.h"

static const Revision no_revision;

static const Revision *or_none(const Revision *revision) {
    return revision ? revision : &no_revision;
}

static Place on_main(Place place) {
    return (Place){place.project, MAIN_BRANCH, place.name};
}

static bool is_main(const char *branch) {
    return strcmp(branch, MAIN_BRANCH) == 0;
}

const Revision *review_reference_at(Transaction *t, Place place) {
    const Revision *own = store_find_head(t, place);
    return or_none(own || is_main(place.branch) ? own : store_find_head(t, on_main(place)));
}

Revisions review_references_on(Transaction *t, const char *project, const char *branch) {
    const Revisions main = store_list_heads(t, project, MAIN_BRANCH),
                    own = is_main(branch) ? (Revisions){0} : store_list_heads(t, project, branch);
    Revision *merged = arena_alloc(&t->arena, main.count + own.count, sizeof *merged);
    size_t count = 0;
    if (!transaction_allocated(t, merged != NULL))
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

/* What a revision that follows `current` there has for its fork. */
static int64_t fork_after(const Revision *current, Place place) {
    const bool is_own = current->place.branch && strcmp(current->place.branch, place.branch) == 0;
    return is_own ? current->fork : current->origin;
}

static json_t *rules_of(json_t *newer, json_t *older) {
    return json_is_object(newer) ? newer : older;
}

static bool is_open(Transaction *t, const Result *result) {
    if (result->review == REVIEW_APPROVED)
        return transaction_fail(t, ERROR_NOTHING_TO_REVIEW, "\"%s\" has already been approved",
                                result->name);
    return result_is_reviewable(result) ||
           transaction_fail(t, ERROR_NOTHING_TO_REVIEW, "\"%s\" has nothing to review",
                            result->name);
}

void review_approve(Transaction *t, const Run *run, const Result *result) {
    const Place place = place_in_run(run, result->name);
    const Revision *current = review_reference_at(t, place);
    if (is_open(t, result) && current->origin != result->met)
        transaction_fail(t, ERROR_REFERENCE_CHANGED,
                         "the reference for \"%s\" has changed since this run; check again",
                         place.name);
    const Revision approval = {
        .place = place,
        .action = result->picture.color ? REVISION_APPROVE : REVISION_REMOVE,
        .run = run->id,
        .commit = run->commit,
        .picture = result->picture,
        .compare = rules_of(result->compare, current->compare),
        .origin = ORIGIN_ITSELF,
        .fork = fork_after(current, place),
    };
    store_set_review(t, result, REVIEW_APPROVED, store_add_revision(t, approval));
}

void review_reject(Transaction *t, const Run *run, const Result *result) {
    (void)run;
    if (is_open(t, result))
        store_set_review(t, result, REVIEW_REJECTED, 0);
}

/* Brings back what the branch had just before the approval. */
static void undo_approval(Transaction *t, const Run *run, const Result *result) {
    const Place place = place_in_run(run, result->name);
    if (or_none(store_find_head(t, place))->origin != result->origin)
        transaction_fail(t, ERROR_REFERENCE_CHANGED,
                         "\"%s\" has since been promoted or approved again", place.name);
    Revision again = *or_none(store_find_revision_before(t, place, result->origin));
    again.place = place;
    again.action = REVISION_UNDO;
    again.run = run->id;
    again.commit = run->commit;
    store_add_revision(t, again);
}

void review_undo(Transaction *t, const Run *run, const Result *result) {
    if (result->review == REVIEW_NONE)
        transaction_fail(t, ERROR_NOTHING_TO_REVIEW, "\"%s\" has not been reviewed", result->name);
    if (result->review == REVIEW_APPROVED)
        undo_approval(t, run, result);
    store_set_review(t, result, REVIEW_NONE, 0);
}

static bool is_same_image(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool review_promote(Transaction *t, const Revision *head) {
    const Revision *main = store_find_head(t, on_main(head->place));
    Revision moved = *head;
    moved.place = on_main(head->place);
    moved.action = REVISION_PROMOTE;
    moved.compare = rules_of(head->compare, or_none(main)->compare);
    moved.fork = 0;
    store_add_revision(t, moved);
    store_add_revision(t, (Revision){.place = head->place, .action = REVISION_PROMOTE});
    return or_none(main)->origin != head->fork &&
           !(main && is_same_image(main->picture.color, head->picture.color));
}

void review_set_compare(Transaction *t, Place place, json_t *compare) {
    const Revision *current = review_reference_at(t, place);
    if (!current->picture.color)
        transaction_fail(t, ERROR_NOT_FOUND, "there is no reference named \"%s\"", place.name);
    store_add_revision(t, (Revision){.place = place,
                                     .action = REVISION_SETTINGS,
                                     .picture = current->picture,
                                     .compare = compare,
                                     .origin = current->origin,
                                     .fork = fork_after(current, place)});
}
