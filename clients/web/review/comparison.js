// Two pictures held against each other, or one alone: side by side, swiped, blinked or subtracted.
import { fill, h } from '../lib/dom.js';
import { number, plural } from '../lib/format.js';
import { addShortcuts } from '../lib/keys.js';
import { newestOnly } from '../lib/pacing.js';
import { channelsOf, usualAspect, wordsOf } from '../lib/pictures.js';
import { segmented, select, swatch } from '../ui/controls.js';
import { icon } from '../ui/icons.js';
import { failure } from '../ui/notices.js';
import { Stage, reading, zoomControls } from '../ui/stage.js';
import { Viewport } from '../ui/viewport.js';
import { Causes } from './causes.js';
import { greyPictures, heatPicture, measure, outlineOf } from './imaging.js';
import { describeBuffers, loadObjects, loadPlane } from './stored.js';
import { swipeHandle } from './swipe.js';

/** @typedef {import('../lib/types.js').Box} Box */
/** @typedef {import('../lib/pictures.js').Picture} Picture */

/**
 * @typedef {object} Subject
 * @property {import('./stored.js').Side[]} sides The older first.
 * @property {import('../lib/types.js').ShotRequest} [request]
 * @property {import('../lib/types.js').Cause[]} [causes]
 * @property {string[]} [edits]
 * @property {Box} [box] Round what differs.
 * @property {(string | Box)[]} [masks]
 */

/**
 * What is on the stages. The last three are filled in when they are first needed.
 * @typedef {object} Shown
 * @property {Subject} subject
 * @property {string} buffer
 * @property {import('./stored.js').Plane[]} planes
 * @property {Picture[]} pictures
 * @property {(import('./stored.js').Objects | null)[]} objects
 * @property {Map<string | null, (Path2D | null)[]>} outlines
 * @property {ReturnType<typeof measure>} [measured]
 * @property {{full: number, picture: Picture}} [heat]
 */

/** @type {Required<import('../ui/controls.js').Option>[]} */
const MODES = [
  { value: 'side', label: 'Side by side', icon: 'columns', key: '1' },
  { value: 'swipe', label: 'Swipe', icon: 'swipe', key: '2' },
  { value: 'blink', label: 'Blink', icon: 'blink', key: '3' },
  { value: 'difference', label: 'Difference', icon: 'difference', key: '4' },
];
const BUFFERS = [{ value: 'color', label: 'Colour', key: 'C' }, { value: 'depth', label: 'Depth', key: 'D' }, { value: 'fog', label: 'Fog', key: 'F' }];
const GAINS = [{ value: 'auto', label: 'Auto gain' }, ...['1', '4', '16', '64', '255'].map((value) => ({ value, label: `Gain × ${value}` }))];

/** These match `.legend` in the styles. */
const [OLDER_COLOR, NEWER_COLOR, MASK_COLOR] = ['#ff7ab8', '#4df3ff', '#b9c0d0'];
const OLDER_COLOR_ON_HEAT = '#fff';
const BLINK_MS = 500;

export class Comparison {
  /** @type {Subject | null} */
  #subject = null;
  /** @type {Shown | null} */
  #shown = null;
  /** Which side a blink is on. */
  #phase = 0;
  #viewport = new Viewport();
  #readout = h('div', { class: 'readout', role: 'group', 'aria-label': 'Values at the pointer' });
  #cover = h('div', 'cover');
  #legends = [h('div', 'legends'), h('div', 'legends')];

  /** @param {import('../lib/router.js').Page} page @param {{hasCauses?: boolean}} [options] */
  constructor(page, { hasCauses = true } = {}) {
    const { signal } = page;
    this.mode = page.bind('mode', { choices: MODES.map(({ value }) => value) });
    this.buffer = page.bind('buffer', { choices: BUFFERS.map(({ value }) => value) });
    this.gain = page.bind('gain', { choices: GAINS.map(({ value }) => value) });
    this.stages = ['The comparison', 'The newer picture'].map((label, index) => {
      const stage = new Stage(this.#viewport, label, signal);
      stage.paint = () => this.#paint(stage, index);
      stage.onHover = (pixel) => this.#read(pixel);
      stage.element.append(this.#legends[index]);
      return stage;
    });
    this.swipe = swipeHandle(this.stages[0]);
    this.causes = new Causes(page, () => this.#viewport.changed(), (box) => this.#viewport.frame(box));
    this.controls = {
      modes: segmented('Mode', MODES, this.mode), buffers: segmented('Buffer', BUFFERS, this.buffer), gain: select('Gain', GAINS, this.gain),
    };
    this.panes = h('div', 'panes', this.stages.map(({ element }) => element), this.#cover);
    this.element = h('div', { class: 'comparison', hidden: true },
      h('div', 'tools', Object.values(this.controls), zoomControls(this.#viewport, signal)), this.panes, this.#readout, this.causes.element);

    const load = newestOnly((stale) => this.#load(stale), { signal, onError: (error) => this.#fail(error) });
    this.reload = () => {
      this.panes.ariaBusy = 'true';
      load();
    };
    page.onChange(this.reload, ['buffer']);
    page.onChange(() => this.#arrange(), ['mode', 'gain']);
    this.#listen(signal);
    if (hasCauses) this.causes.addShortcuts(signal);
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    const flip = () => {
      if (this.#mode !== 'blink') return;
      this.#phase = 1 - this.#phase;
      this.#arrange();
    };
    // Someone who has asked for less motion blinks by hand.
    let timer = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : setInterval(flip, BLINK_MS);
    const stop = () => (clearInterval(timer), (timer = 0));
    signal.addEventListener('abort', stop);
    this.stages[0].canvas.addEventListener('click', () => timer || flip());
    addShortcuts('Picture', [
      { keys: MODES.map(({ key }) => key), does: 'Side by side, swipe, blink, difference', run: (index) => this.mode.set(MODES[index].value) },
      { keys: ['c', 'd', 'f'], does: 'Colour, depth, fog', run: (index) => this.buffer.set(BUFFERS[index].value) },
      { keys: ['b'], does: 'Blink by hand', run: () => (stop(), this.mode.set('blink'), flip()) },
      { keys: ['Drag', 'Wheel'], does: 'Pan, zoom' },
    ], signal);
  }

  get #mode() {
    return this.#shown?.pictures.length === 2 ? this.mode.get() : 'single';
  }

  /** @param {Subject | null} subject */
  show(subject) {
    if (JSON.stringify(subject) === JSON.stringify(this.#subject)) return;
    this.#subject = subject;
    this.element.hidden = !subject;
    if (subject) this.reload();
    else this.#shown = null;
  }

  /** @param {AbortSignal} signal */
  async #load(signal) {
    const subject = this.#subject;
    if (!subject) return;
    const { sides } = subject;
    const buffer = sides.every((side) => side.buffers) ? this.buffer.get() : 'color';
    const described = sides.findLast((side) => side.buffers)?.buffers;
    const [planes, objects, request] = await Promise.all([
      Promise.all(sides.map((side) => loadPlane(side, buffer, signal))),
      Promise.all(sides.map((side) => (subject.causes?.length ? loadObjects(side, signal) : null))),
      subject.request ?? (described ? describeBuffers(described, signal).then((file) => file.request) : null),
    ]);
    signal.throwIfAborted();
    const pictures = buffer === 'color' ? planes.flatMap(({ picture }) => picture ?? []) : greyPictures(planes, buffer);
    const isAnother = subject !== this.#shown?.subject;
    this.#shown = { subject, buffer, planes, pictures, objects, outlines: new Map() };
    const [width, height] = [Math.max(...planes.map((plane) => plane.width)), Math.max(...planes.map((plane) => plane.height))];
    const newest = request ?? { ...planes[planes.length - 1], aspect: usualAspect(planes[planes.length - 1]) };
    this.#viewport.setPicture(width, height, (((newest.aspect * newest.height) / newest.width) * width) / height);
    if (isAnother) {
      this.#viewport.fit();
      this.causes.show(subject.causes ?? [], subject.edits);
    }
    fill(this.#cover);
    this.panes.ariaBusy = 'false';
    this.#arrange();
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#shown = null;
    this.causes.show([]);
    fill(this.#cover, failure('Could not load the pictures', error, this.reload));
    this.panes.ariaBusy = 'false';
    this.#arrange();
  }

  /** Brings the controls and the labels into line with the mode. */
  #arrange() {
    const [mode, sides] = [this.#mode, this.#shown?.subject.sides ?? []];
    /** @param {number} index */
    const legend = (index) => sides[index] && h('span', `legend ${mode === 'single' ? '' : ['older', 'newer'][index]}`, sides[index].label);
    this.panes.dataset.mode = mode;
    this.stages[1].element.hidden = mode !== 'side';
    this.swipe.element.hidden = mode !== 'swipe';
    this.controls.modes.hidden = mode === 'single';
    this.controls.buffers.hidden = !sides.every((side) => side.buffers);
    this.controls.gain.hidden = mode !== 'difference';
    fill(this.#legends[0], legend(mode === 'blink' ? this.#phase : 0), ['swipe', 'difference'].includes(mode) && legend(1));
    fill(this.#legends[1], legend(1));
    this.#read(null);
    this.#viewport.changed();
  }

  /** @param {Shown} shown */
  #heat(shown) {
    const measured = (shown.measured ??= measure(shown.planes, shown.buffer));
    const range = shown.buffer === 'depth' ? /** @type {Uint32Array} */ (shown.planes[1].values).reduce((a, b) => Math.max(a, b), 1) : 255;
    const full = Math.ceil(this.gain.get() === 'auto' ? measured.typical : range / Number(this.gain.get()));
    if (shown.heat?.full !== full)
      shown.heat = { full, picture: heatPicture(measured, { ...shown.planes[1], values: wordsOf(shown.pictures[1]) }, full) };
    return { ...shown.heat, count: measured.count };
  }

  /** @param {Stage} stage @param {number} index */
  #paint(stage, index) {
    const [shown, mode] = [this.#shown, this.#mode];
    if (!shown) return;
    /** @param {number} side */
    const drawSide = (side) => {
      stage.drawPicture(shown.pictures[side]);
      this.#drawMarks(stage, shown, [side]);
    };
    if (mode === 'difference') {
      stage.drawPicture(shown.heat?.picture ?? this.#heat(shown).picture);
      this.#drawMarks(stage, shown, [0, 1]);
    } else if (mode === 'swipe') {
      stage.within(0, this.swipe.share, () => drawSide(0));
      stage.within(this.swipe.share, 1, () => drawSide(1));
    } else if (index < shown.pictures.length) {
      drawSide(mode === 'blink' ? this.#phase : index);
    }
  }

  /** @param {Stage} stage @param {Shown} shown @param {number[]} sides */
  #drawMarks(stage, { subject, objects, outlines }, sides) {
    for (const mask of subject.masks ?? []) if (Array.isArray(mask)) stage.drawBox(mask, MASK_COLOR);
    const cause = this.causes.outlined;
    if (subject.box && !subject.causes?.length) stage.drawBox(subject.box, NEWER_COLOR);
    if (!cause) return;
    if (!outlines.has(cause.object)) outlines.set(cause.object, objects.map((each) => each && outlineOf(each, cause.object)));
    for (const side of sides) {
      const path = outlines.get(cause.object)?.[side];
      if (path) stage.drawPath(path, side ? NEWER_COLOR : sides.length > 1 ? OLDER_COLOR_ON_HEAT : OLDER_COLOR);
    }
  }

  /** @param {{x: number, y: number} | null} pixel */
  #read(pixel) {
    const shown = this.#shown;
    if (!shown) return fill(this.#readout);
    const { planes, objects, buffer } = shown;
    /** @param {import('../lib/dom.js').Leaf[][]} values One for each side. */
    const change = (values) => values.flatMap((value, index) => (index ? [icon('right'), ...value] : value));
    /** @param {string[]} texts */
    const ifChanged = (texts) => change([...new Set(texts)].map((text) => [text]));
    if (!pixel) {
      const heat = this.#mode === 'difference' && this.#heat(shown);
      return fill(this.#readout, reading('Size', ifChanged(planes.map(({ width, height }) => `${width} × ${height}`))),
        heat && reading('Unequal', plural(heat.count, 'pixel')),
        heat && heat.count > 0 && reading('By', '1', h('span', 'ramp heat'), `${number(heat.full)} or more`),
        h('span', 'hint wide-only', 'Point at a pixel to read it; drag to pan, scroll to zoom'));
    }
    /** @param {import('./stored.js').Plane} plane */
    const at = ({ width, height, values }) => (pixel.x < width && pixel.y < height ? values[pixel.y * width + pixel.x] : null);
    /** @param {number | null} value */
    const spell = (value) => {
      if (value === null || buffer !== 'color') return [value === null ? 'outside' : number(value)];
      return [swatch(channelsOf(value)), channelsOf(value).slice(0, 3).join(' ')];
    };
    fill(this.#readout, reading('Pixel', `${pixel.x}, ${pixel.y}`),
      reading({ depth: 'Z', fog: 'F' }[buffer] ?? 'Colour', change([...new Set(planes.map(at))].map(spell))),
      objects.every(Boolean) && reading('Object', ifChanged(objects.map((each) => each?.names.get(at(each) ?? 0) ?? 'background'))));
  }
}
