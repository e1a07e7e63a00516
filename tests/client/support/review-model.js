// The rules of docs/store.md as plainly as they can be put: whole sets of ancestors, and no store.
//
// A place is where a check is made: its `branch`, which is null on the trunk, its `commit`, the set of its `ancestors`, the `fork`
// at which it left the trunk, and `carries(approval)`, which says whether that approval's commit is among the branch's own.

let time = 0;

/** One shot's references and approvals. */
export class ShotModel {
  /** The trunk's, oldest first. */
  revisions = [];
  approvals = [];
  /** The trunk's commits at which it has been drawn. */
  drawn = new Set();

  constructor(picture, commit) {
    this.revisions.push({ picture, since: commit });
    this.drawn.add(commit);
  }

  baselineAt(place) {
    return this.revisions.findLast(({ since }) => place.ancestors.has(since));
  }

  /** Two approvals of one picture, from one revision, are one change. */
  static areOne(a, b) {
    return Boolean(a && b) && a.base === b.base && a.picture === b.picture;
  }

  static descends(approval, revision) {
    for (let step = approval; step; step = step.parent)
      if (step.base === revision || (step !== approval && ShotModel.areOne(step, revision.approval))) return true;
    return false;
  }

  #isOld(place) {
    return [...this.drawn].some((commit) => !place.ancestors.has(commit));
  }

  check(place, picture) {
    const base = this.baselineAt(place);
    const live = this.approvals.filter((approval) => !approval.isWithdrawn && approval !== base.approval && ShotModel.descends(approval, base));
    const own = live.filter((approval) => approval.branch && place.branch && (approval.branch === place.branch || place.carries(approval)));
    const counted = !place.branch || !this.drawn.has(place.fork) ? live : own;
    const met = picture === base.picture ? base : counted.findLast((approval) => approval.picture === picture);
    if (!place.branch && met && met !== base) this.#land(place, base, met);
    if (!place.branch) this.drawn.add(place.commit);
    return { passes: Boolean(met), place, picture, base, parent: own.at(-1) };
  }

  /** An old commit can only show that the next revision began sooner than was known. */
  #land(place, base, approval) {
    const next = this.revisions[this.revisions.indexOf(base) + 1];
    if (next?.picture === approval.picture) next.since = place.commit;
    else if (!next && !this.#isOld(place)) this.revisions.push({ picture: approval.picture, since: place.commit, approval, isLanded: true, made: ++time });
  }

  /** Whether a failure of the trunk is still the last word on it. */
  isNewest(result) {
    return !this.#isOld(result.place) && result.base === this.revisions.at(-1);
  }

  approve(result) {
    const { place, picture, base, parent } = result;
    result.approval = { branch: place.branch, commit: place.commit, picture, base, parent, made: ++time };
    this.approvals.push(result.approval);
    if (!place.branch) this.revisions.push({ picture, since: place.commit, approval: result.approval });
  }

  #withdraw(approvals) {
    const hasLanded = (approval) => this.revisions.some((revision) => revision.made > approval.made && revision.isLanded && ShotModel.areOne(approval, revision.approval));
    if (approvals.some(hasLanded)) return false;
    for (const approval of approvals) approval.isWithdrawn = true;
    return true;
  }

  /** Each says whether it is allowed. */
  undo(result) {
    return this.#withdraw(result.approval && !result.approval.isWithdrawn ? [result.approval] : []);
  }

  reject(result) {
    return this.#withdraw(this.approvals.filter((approval) => !approval.isWithdrawn && approval.branch === result.place.branch && ShotModel.areOne(approval, result)));
  }
}
