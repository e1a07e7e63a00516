// Choosing a project and one of its branches.
import { h } from '../lib/dom.js';
import { byName } from '../lib/format.js';
import { named, select } from './controls.js';

/** The branch whose references every other falls back to. */
export const MAIN = 'main';

/**
 * Unless `all` lets it be left open, the project is the first, and the branch is main if there is one.
 * @param {import('../lib/router.js').Page} page @param {import('../lib/types.js').Project[]} projects
 * @param {{allProjects?: boolean, allBranches?: boolean}} [all]
 */
export function scopePicker(page, projects, { allProjects, allBranches } = {}) {
  const project = () => page.get('project') || (allProjects ? '' : projects[0]?.name ?? '');
  const branches = () => [...new Set(projects.filter(({ name }) => !project() || name === project()).flatMap((p) => p.branches))]
    .sort((a, b) => Number(b === MAIN) - Number(a === MAIN) || byName(a, b));
  const branch = () => page.get('branch') || (allBranches ? '' : branches()[0] ?? MAIN);
  /** @param {() => void} callback */
  const watch = (callback) => page.watch(callback, ['project', 'branch']);
  /** @param {boolean | undefined} isOffered @param {string} label */
  const any = (isOffered, label) => (isOffered ? [{ value: '', label }] : []);

  const element = h('div', 'row',
    select('Project', [...any(allProjects, 'All projects'), ...named(projects.map(({ name }) => name))],
      { get: project, set: (value) => page.set({ project: value, branch: null, before: null }), watch }),
    select('Branch', () => [...any(allBranches, 'All branches'), ...named(branches())],
      { get: branch, set: (value) => page.set({ project: project(), branch: value, before: null }), watch }));
  return { element, project, branch };
}
