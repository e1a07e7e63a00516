#include "api/store/rules/review.h"

static Revisions all_revisions(Transaction *t, Place place) {
    return store_list_revisions(t, (Place){place.project, NULL, place.name});
}

/* What a revision that follows `current` there has for its fork. */
static int64_t fork_after(const Revision *current, Place place) {
    return same_text(current->place.branch, place.branch) ? current->fork : current->origin;
}

static void refuse_as_changed(Transaction *t, const char *name) {
    transaction_fail(t, ERROR_REFERENCE_CHANGED,
                     "the reference for \"%s\" has changed since this run; check again", name);
}

/* An old commit's picture may be approved only while it is still the trunk's. Returns whether a
 * revision is needed, as another run of the trunk may have had the same picture approved. */
static bool may_approve_on_trunk(Transaction *t, const Standing *s, const Result *result) {
    const Revision *next = ancestry_next_revision(t, s->run, s->all);
    const bool is_same = s->baseline->origin == result->base;
    if (next && is_same && pictures_are_one(&next->picture, &result->picture)) {
        store_set_since(t, next->id, s->run->commit);
        return false;
    }
    if (!is_same && pictures_are_one(&s->baseline->picture, &result->picture))
        return false;
    const Picture *latest = store_find_latest_picture(t, s->place);
    if (!is_same)
        refuse_as_changed(t, result->name);
    else if (next || (ancestry_is_old(t, s->run) &&
                      !(latest && pictures_are_one(latest, &result->picture))))
        transaction_fail(
            t, ERROR_REFERENCE_CHANGED,
            "the trunk has gone on from this commit, so approving \"%s\" would move its "
            "reference back; check its newest commit",
            result->name);
    return true;
}

/* Returns the origin of the revision that it made, or 0. */
static int64_t approve(Transaction *t, const Run *run, const Result *result, const char *who) {
    Standing s = standing_find(t, run, result->name);
    standing_widen(t, &s);
    if (!run->history && s.baseline->origin != result->met)
        refuse_as_changed(t, result->name);
    if (run->history && is_main(run->branch) && !may_approve_on_trunk(t, &s, result))
        return 0;
    return store_add_revision(
        t, (Revision){
               .place = s.place,
               .action = result->picture.color ? REVISION_APPROVE : REVISION_REMOVE,
               .run = run->id,
               .commit = run->commit,
               .picture = result->picture,
               .compare = json_is_object(result->compare) ? result->compare
                                                          : standing_rules(&s, s.expected),
               .origin = ORIGIN_ITSELF,
               .fork = run->history ? result->base : fork_after(s.baseline, s.place),
               .who = who,
               .since = is_main(run->branch) ? run->commit : NULL,
               .follows_git = run->history != NULL,
               .parent = run->history && result->met != result->base ? result->met : 0,
               .change = json_text(run->history, "change"),
           });
}

/* What the branch had just before the approval, passing over any that have been withdrawn since. */
static Revision revision_before(Transaction *t, Revisions all, const Revision *approval) {
    const Revision *r = approval;
    do
        r = or_none(store_find_revision_before(t, approval->place, r->id));
    while (revision_among(all, r->origin)->is_withdrawn);
    return *r;
}

static void withdraw(Transaction *t, const Run *run, int64_t id, const char *name,
                     const char *who) {
    const Place place = place_in_run(run, name);
    const Revisions all = all_revisions(t, place);
    const Revision *approval = revision_among(all, id);
    if (!approval->id || approval->is_withdrawn)
        return;
    const bool is_head = or_none(store_find_head(t, place))->origin == id;
    if (run->history && approval_has_landed(all, approval))
        transaction_fail(t, ERROR_REFERENCE_CHANGED,
                         "\"%s\" has landed on the trunk; taking it back is a new change", name);
    else if (!is_head && (!run->history || is_main(run->branch)))
        transaction_fail(t, ERROR_REFERENCE_CHANGED,
                         "\"%s\" has since been promoted or approved again", name);
    store_withdraw_revision(t, id);
    if (!is_head)
        return;
    const Revision before = revision_before(t, all, approval);
    store_add_revision(t, (Revision){.place = place,
                                     .action = REVISION_UNDO,
                                     .run = run->id,
                                     .commit = run->commit,
                                     .picture = before.picture,
                                     .compare = before.compare,
                                     .origin = before.origin,
                                     .fork = before.fork,
                                     .who = who,
                                     .since = approval->since});
}

/* A picture that is rejected no longer counts, whichever of the branch's runs it was approved in.
 */
static void withdraw_alike(Transaction *t, const Run *run, const Result *result, const char *who) {
    const Revisions all = all_revisions(t, place_in_run(run, result->name));
    for (size_t i = 0; i < all.count; i++) {
        const Revision *r = &all.items[i];
        if (!revision_is_approval(r) || r->is_withdrawn ||
            !same_text(r->place.branch, run->branch) || r->fork != result->base ||
            !pictures_are_one(&r->picture, &result->picture))
            continue;
        withdraw(t, run, r->id, result->name, who);
        store_set_review(t, &(Result){r->run, result->name}, REVIEW_REJECTED, 0);
    }
}

/* Only a reviewer who has seen an approval, or whose run follows git, may reject it outright. */
static void check_is_open(Transaction *t, const Run *run, const Result *result,
                          const Ruling *ruling) {
    const bool may_overturn =
        ruling->action == DECIDED_REJECT && (run->history || ruling->has_seen);
    const char *fault =
        ruling->action == DECIDED_UNDO ? result->review ? NULL : "has not been reviewed"
        : result->review == REVIEW_APPROVED && !may_overturn ? "has already been approved"
        : result_is_reviewable(result)                       ? NULL
                                                             : "has nothing to review";
    if (fault)
        transaction_fail(t, ERROR_NOTHING_TO_REVIEW, "\"%s\" %s", result->name, fault);
}

int64_t review_decide(Transaction *t, const Run *run, const Result *result, const Ruling *ruling) {
    check_is_open(t, run, result, ruling);
    if (ruling->action == DECIDED_APPROVE) {
        store_set_review(t, result, REVIEW_APPROVED, approve(t, run, result, ruling->who));
    } else {
        withdraw(t, run, result->origin, result->name, ruling->who);
        if (ruling->action == DECIDED_REJECT && run->history)
            withdraw_alike(t, run, result, ruling->who);
        store_set_review(t, result,
                         ruling->action == DECIDED_REJECT ? REVIEW_REJECTED : REVIEW_NONE, 0);
    }
    return store_add_decision(t, (Decision){0, place_in_run(run, result->name), ruling->action,
                                            run->id, .commit = run->commit, ruling->who,
                                            ruling->comment});
}

/* Main's revision that takes a branch's, which then has nothing of its own if that was its head. */
static Revision hand_over(Transaction *t, const Revision *from, json_t *compare, const char *who) {
    if (!is_main(from->place.branch) &&
        or_none(store_find_head(t, from->place))->origin == from->origin)
        store_add_revision(
            t, (Revision){.place = from->place, .action = REVISION_PROMOTE, .who = who});
    return (Revision){.place = on_main(from->place),
                      .action = REVISION_PROMOTE,
                      .run = from->run,
                      .commit = from->commit,
                      .picture = from->picture,
                      .compare = compare,
                      .origin = from->origin,
                      .who = who,
                      .since = from->commit,
                      .source = from->place.branch};
}

bool review_land(Transaction *t, const Standing *s, const Revision *approval) {
    if (!is_main(s->run->branch) || !run_is_placed(s->run))
        return false;
    const Revision *next = ancestry_next_revision(t, s->run, s->all);
    const bool is_next = next && pictures_are_one(&next->picture, &approval->picture);
    if (is_next)
        store_set_since(t, next->id, s->run->commit);
    if (next || ancestry_is_old(t, s->run))
        return is_next;
    const Revision *head = or_none(store_find_head(t, approval->place));
    const Revision *from = head->origin == approval->origin ? head : approval;
    Revision landed = hand_over(t, from, approval_rules(s->all, from, s->baseline), NULL);
    landed.run = s->run->id;
    landed.commit = landed.since = s->run->commit;
    landed.is_landed = true;
    store_add_revision(t, landed);
    return true;
}

bool review_promote(Transaction *t, const Revision *head, const char *who) {
    const Revisions all = all_revisions(t, head->place);
    const Revision *main = or_none(store_find_head(t, on_main(head->place))),
                   *approval = revision_among(all, head->origin);
    Revision moved = hand_over(t, head, approval_rules(all, head, main), who);
    const Commit *tip = approval->follows_git ? store_find_tip(t, head->place.project) : NULL;
    if (head->origin == main->origin)
        moved.since = main->since, moved.is_after = main->is_after;
    else if (tip && !store_find_commit(t, head->place.project, approval->commit))
        moved.since = tip->commit, moved.is_after = true;
    store_add_revision(t, moved);
    return main->origin != head->fork &&
           !(approval->follows_git && approval_descends_from(all, approval, main)) &&
           !(main->id && same_text(main->picture.color, head->picture.color));
}

void review_set_compare(Transaction *t, Place place, json_t *compare, const char *who) {
    const Revision *current = reference_at(t, place);
    if (!current->picture.color)
        transaction_fail(t, ERROR_NOT_FOUND, "there is no reference named \"%s\"", place.name);
    store_add_revision(t, (Revision){.place = place,
                                     .action = REVISION_SETTINGS,
                                     .picture = current->picture,
                                     .compare = compare,
                                     .origin = current->origin,
                                     .fork = fork_after(current, place),
                                     .who = who,
                                     .since = current->since,
                                     .is_after = current->is_after});
}
