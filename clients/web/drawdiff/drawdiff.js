// What one map draws against what another does: the two frames, the aligned lists, and each difference.
import { library } from '../gallery/uploads.js';
import { get, mapPath } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { byName, clamp, number, plural, withoutGrouping } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { newestOnly } from '../lib/pacing.js';
import { pictureOf } from '../lib/pictures.js';
import { ask, without } from '../lib/shot.js';
import { iconButton, named, select, showValue, textBox } from '../ui/controls.js';
import { failure, loading, notice, toastError } from '../ui/notices.js';
import { AlignedList } from './aligned.js';
import { Frames } from './frames.js';
import { differenceList, differencePanel } from './panels.js';

/** @typedef {import('../lib/router.js').Page} Page */
/** @typedef {import('../lib/types.js').DrawDiff} DrawDiff */
/** One of the two maps, at the step that is compared.
 * @typedef {{key: 'a' | 'b', map: import('../lib/types.js').MapInfo, fields: URLSearchParams, picture: ImageBitmap}} Side */
/** @typedef {{result: DrawDiff, sides: Side[]}} Shown */

const KEYS = /** @type {const} */ (['a', 'b']);
const TOLERANCES = [['position', 'Position'], ['color', 'Colour'], ['texel', 'Texels'], ['z', 'Z']].map(([name, label]) => [`${name}_tolerance`, label]);
/** These change what is shown of a comparison, and not the comparison. */
const LOOKS = ['difference', 'rows'];

/** The daemon takes some steps at a time. Differences that change no pixel give way to later ones that do.
 * @param {URLSearchParams} fields @param {(step: number) => void} onProgress @param {AbortSignal} signal */
async function compare(fields, onProgress, signal) {
  /** @param {URLSearchParams} asked @param {Record<string, string>} more @returns {Promise<DrawDiff>} */
  const part = async (asked, more) => (await ask('drawdiff', asked, { details: 'true', ...more }, signal)).json();
  let chosen = await part(fields, {});
  for (let { next } = chosen; next !== null;) {
    onProgress(next);
    const later = await part(without(fields, 'offset'), { offset: `${chosen.offset}`, from: `${next}` });
    const kept = chosen.differences.length && !later.differences[0]?.pixels ? chosen : later;
    chosen = { ...kept, compared: [chosen.compared[0], later.compared[1]] };
    ({ next } = later);
  }
  return chosen;
}

/** @param {URLSearchParams} asked @param {DrawDiff} result @param {'a' | 'b'} key @param {AbortSignal} signal @returns {Promise<Side>} */
async function sideOf(asked, { step, offset }, key, signal) {
  const name = asked.get(key) ?? '';
  const view = without(asked, ...KEYS, 'step', 'offset', ...TOLERANCES.map(([field]) => field));
  const fields = new URLSearchParams([['map', name], ['step', `${step + (key === 'b' ? offset : 0)}`], ...view]);
  const [map, picture] = await Promise.all([get(mapPath(name), {}, signal), ask('shot', fields, {}, signal).then(pictureOf)]);
  return { key, map, fields, picture };
}

/** @param {Page} page @param {string} key @param {string} label @param {string} placeholder */
function numberBox(page, key, label, placeholder) {
  const input = textBox(label, (text) => page.set({ [key]: withoutGrouping(text), difference: null }), { placeholder, inputmode: 'decimal' });
  page.watch(() => showValue(input, page.get(key)), [key]);
  return { input, element: h('label', 'row', h('span', 'muted', label), input) };
}

/** @param {Page} page */
async function mapPickers(page) {
  /** @type {(signal: AbortSignal) => Promise<string[]>} */
  const load = async (signal) => (await get('v1/maps', {}, signal)).maps.map((/** @type {{name: string}} */ { name }) => name).sort(byName);
  let names = await load(page.signal);
  /** @type {(() => void)[]} */
  const refreshes = [];
  library.addEventListener('change', newestOnly(async (stale) => {
    names = await load(stale);
    for (const refresh of refreshes) refresh();
  }, { signal: page.signal, onError: toastError }), { signal: page.signal });
  const afresh = { offset: null, step: null, difference: null };
  const [a, b] = KEYS.map((key) => select(`Map ${key.toUpperCase()}`, () => [{ value: '', label: key === 'a' ? 'The reference…' : 'The port…' }, ...named(names)], {
    get: () => page.get(key),
    set: (value) => page.set({ [key]: value, ...afresh }),
    watch: (callback) => (refreshes.push(callback), page.watch(callback, [key])),
  }));
  return h('div', 'row', a, iconButton('swipe', 'Swap the maps', () => page.set({ a: page.get('b'), b: page.get('a'), ...afresh })), b);
}

/** @param {DrawDiff} result */
function sameNotice({ compared: [first, last], unexplained_pixels: unexplained }) {
  const caveat = unexplained === null ? ' The last pictures differ in size, so look at the display’s registers.'
    : unexplained ? ` The last pictures still differ in ${plural(unexplained, 'pixel')}: by the tolerances, the display’s registers, or memory from before.` : '';
  return notice('check', 'They draw the same', `${first < last ? `Steps ${number(first)} to ${number(last)} were` : `Step ${number(first)} was`} compared.${caveat}`);
}

/** @param {Page} page */
export async function drawdiff(page) {
  const { signal } = page;
  page.setTitle('Compare');
  const [frames, aligned] = [new Frames(signal), new AlignedList(page)];
  const [offset, step] = [numberBox(page, 'offset', 'Offset', 'auto'), numberBox(page, 'step', 'Step', 'first')];
  const [cover, list, panel] = [h('div', 'cover'), h('div', 'differences'), h('div', 'scroller')];
  /** @type {Shown | null} */
  let shown = null;
  let asked = '';
  let panelController = new AbortController();
  const chosen = () => clamp(Number(page.get('difference')) || 0, 0, (shown?.result.differences.length ?? 0) - 1);
  const current = () => shown?.result.differences[chosen()];

  function choose() {
    const difference = current();
    panelController.abort();
    panelController = new AbortController();
    fill(list, shown && differenceList(page, shown.result.differences, chosen()));
    fill(panel, shown && (difference ? differencePanel(difference, shown.sides, AbortSignal.any([signal, panelController.signal])) : sameNotice(shown.result)));
    frames.outline(difference);
    aligned.mark(chosen());
  }

  /** @param {Shown | null} next @param {import('../lib/dom.js').Child} [covering] */
  function show(next, covering) {
    shown = next;
    fill(cover, covering);
    offset.input.placeholder = `${next?.result.offset ?? 'auto'}`;
    step.input.placeholder = `${next?.result.step ?? 'first'}`;
    frames.show(next?.sides ?? []);
    aligned.show(next?.result, next?.sides ?? []);
    choose();
  }

  const reload = newestOnly(async (stale) => {
    const fields = without(page.params, ...LOOKS);
    if (!KEYS.every((key) => fields.get(key)))
      return show(null, notice('columns', 'Choose two maps', 'Most often they are a dump from PCSX2 and one from your port. Drop files here to upload them.'));
    show(null, loading('the comparison'));
    const result = await compare(fields, (next) => fill(cover, loading(`the comparison, from step ${number(next)}`)), stale);
    return show({ result, sides: await Promise.all(KEYS.map((key) => sideOf(fields, result, key, stale))) });
  }, { signal, onError: (error) => show(null, failure('Could not compare them', error, reload, h('span'))) });

  page.watch(() => {
    const now = `?${without(page.params, ...LOOKS)}`;
    if (now === asked) return choose();
    asked = now;
    return reload();
  });
  library.addEventListener('change', (event) => event instanceof CustomEvent && KEYS.some((key) => page.get(key) === event.detail) && reload(), { signal });
  /** @param {number} by */
  const stepBy = (by) => shown && page.set({ offset: `${shown.result.offset}`, step: `${clamp(shown.result.step + by, ...shown.result.steps)}`, difference: null });
  addShortcuts('Differences', [
    { keys: ['j', 'k'], does: 'Next difference, previous', run: (index) => shown && page.set({ difference: clamp(chosen() + 1 - 2 * index, 0, shown.result.differences.length - 1) || null }, 'difference'), repeats: true },
    { keys: [',', '.'], does: 'Previous step, next', run: (index) => stepBy(2 * index - 1) },
    { keys: ['z'], does: 'Zoom to it', run: () => frames.zoomTo(current()) },
  ], signal);
  frames.panes.append(cover);

  return h('div', 'workspace drawdiff',
    h('header', 'toolbar', h('div', 'title', h('h1', '', 'Compare')), await mapPickers(page),
      h('div', 'row numbers', offset.element, step.element),
      h('div', { class: 'row numbers', role: 'group', 'aria-label': 'Tolerances' }, h('span', '', 'Allow'), TOLERANCES.map(([key, label]) => numberBox(page, key, label, '0').element))),
    aligned.element, h('div', 'centre', frames.element, list), h('aside', { class: 'sidebar', 'aria-label': 'The difference' }, panel));
}
