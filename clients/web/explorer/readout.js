// The bar under the picture: every buffer's value at the pointer, or else facts about the frame.
import { messageOf } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { number, ofStep } from '../lib/format.js';
import { buffersOf, channelsOf } from '../lib/pictures.js';
import { ask, momentOf } from '../lib/shot.js';
import { swatch } from '../ui/controls.js';
import { reading } from '../ui/stage.js';

/** @param {number} value */
const rounded = (value) => number(Number(value.toPrecision(Math.max(5, Math.ceil(Math.log10(value + 1))))));

/** @param {import('./session.js').Frame} frame */
function factsOf({ picture, headers }) {
  const range = /black=(\S+), white=(\S+)/.exec(headers.get('Refshot-Range') ?? '');
  const total = /total;dur=([\d.]+)/.exec(headers.get('Server-Timing') ?? '');
  return [
    reading('Size', `${picture.width} × ${picture.height}`),
    total && reading('Served in', `${Number(total[1]).toFixed(1)} ms`),
    range && reading('Range', rounded(Number(range[1])), h('span', 'ramp grey'), rounded(Number(range[2]))),
    h('span', 'hint wide-only', 'Point at a pixel to read it; click for its history'),
  ];
}

/** @param {import('./session.js').Session} session */
export function readout(session) {
  const element = h('div', { class: 'readout', role: 'group', 'aria-label': 'Values at the pointer' });
  /** @type {{x: number, y: number} | null} */
  let pointer = null;
  /** @type {{fields: string, buffers?: import('../lib/pictures.js').Buffers, error?: unknown}} */
  let held = { fields: '' };

  const fieldsShown = () => session.frame && momentOf(session.frame.fields);
  const place = () => {
    const at = pointer ?? (session.page.get('tab') === 'pixel' ? session.pixel : null);
    return at && at.x < session.viewport.width && at.y < session.viewport.height ? at : null;
  };

  /** @param {number} id @param {import('../lib/pictures.js').Buffers} buffers */
  function nameOf(id, { objects }) {
    const object = objects.find((each) => each.id === id);
    return object ? ofStep(object.name, object.step, session.step) : id ? `id ${id}` : 'none';
  }

  function spot() {
    const [at, { buffers }] = [place(), held];
    if (!at || !buffers || held.fields !== `${fieldsShown()}`) return null;
    const i = at.y * session.viewport.width + at.x;
    return { ...at, color: channelsOf(buffers.color[i]), z: buffers.depth[i], distance: buffers.distance[i], fog: buffers.fog[i], object: nameOf(buffers.id[i], buffers) };
  }

  function show() {
    const [at, values] = [place(), spot()];
    if (!at || session.isPlaying) return fill(element, session.frame && factsOf(session.frame));
    fill(element, reading('Pixel', `${at.x}, ${at.y}`), values
      ? [
        reading('Colour', swatch(values.color), values.color.join(' ')),
        reading('Z', number(values.z)),
        reading('Distance', Number.isFinite(values.distance) ? rounded(values.distance) : '∞'),
        reading('F', values.fog),
        reading('Object', values.object),
      ]
      : h('span', 'muted', held.error ? messageOf(held.error) : 'Reading…'));
  }

  // One request brings every buffer, so that hovering then costs none.
  const check = session.whenSettled(() => place() && fieldsShown(), async (fields, signal) => {
    const reply = await ask('shot', fields, { format: 'tar' }, signal);
    held = { fields: `${fields}`, buffers: buffersOf(await reply.arrayBuffer()) };
    show();
  }, (error) => {
    held = { fields: '', error };
    show();
  });
  for (const type of ['frame', 'settle']) session.addEventListener(type, show);
  session.page.onChange(show, ['pixel', 'tab']);

  /** @param {{x: number, y: number} | null} pixel */
  function hover(pixel) {
    pointer = pixel;
    check();
    show();
  }
  return { element, hover, spot };
}
