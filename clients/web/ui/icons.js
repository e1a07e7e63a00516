// Line icons on a 16-unit square.

const RING = 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0';

const PATHS = {
  alert: 'M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01',
  blink: 'M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z',
  branch: 'M4.5 2v8.5M6.2 12.2a1.7 1.7 0 1 1-3.4 0 1.7 1.7 0 0 1 3.4 0M13.2 4a1.7 1.7 0 1 1-3.4 0 1.7 1.7 0 0 1 3.4 0M11.5 5.7c0 3-3 3-7 3.6',
  check: 'm3 8.5 3.2 3.2L13 4.5',
  clock: `${RING}M8 4.8V8l2.2 1.4`,
  close: 'm4 4 8 8M12 4l-8 8',
  columns: 'M2 3h5v10H2zM9 3h5v10H9z',
  commit: 'M1.5 8h4M10.5 8h4M10.5 8a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0',
  copy: 'M6 6h8v8H6zM3.5 10H2V2h8v1.5',
  cube: 'm8 1.5 5.7 3.2v6.6L8 14.5l-5.7-3.2V4.7zM2.3 4.7 8 8l5.7-3.3M8 8v6.5',
  difference: 'M2 2h8.5v8.5H2zM5.5 5.5H14V14H5.5z',
  download: 'M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11',
  eye: 'M1.5 8C3 5 5.3 3.5 8 3.5S13 5 14.5 8C13 11 10.7 12.5 8 12.5S3 11 1.5 8M9.5 8a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0',
  fit: 'M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4',
  grid: 'M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z',
  image: 'M2 3h12v10H2zM2 11l3.5-3.5L9 11l2-2 3 3M10.5 6v.01',
  key: 'M7.5 10.5a2.8 2.8 0 1 1-5.6 0 2.8 2.8 0 0 1 5.6 0M6.7 8.5 13 2.2M11 4.2l2 2',
  keyboard: 'M1.5 4h13v8.5h-13zM4.5 7v.01M7 7v.01M9.2 7v.01M11.5 7v.01M5 10h6',
  left: 'M10 3.5 5.5 8l4.5 4.5',
  list: 'M6 4h8M6 8h8M6 12h8M2.5 4v.01M2.5 8v.01M2.5 12v.01',
  minus: 'M3.5 8h9',
  moon: 'M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7',
  move: 'M8 1.5v13M1.5 8h13M6.2 3.3 8 1.5l1.8 1.8M6.2 12.7 8 14.5l1.8-1.8M3.3 6.2 1.5 8l1.8 1.8M12.7 6.2 14.5 8l-1.8 1.8',
  orbit: 'M11 4.6C13.2 5.2 14.5 6.5 14.5 8c0 2.1-2.9 3.7-6.5 3.7S1.5 10.1 1.5 8 4.4 4.3 8 4.3M6.2 2.3l2 2-2 2',
  outline: 'M2.5 5V2.5H5M7.2 2.5h1.6M11 2.5h2.5V5M13.5 7.2v1.6M13.5 11v2.5H11M8.8 13.5H7.2M5 13.5H2.5V11M2.5 8.8V7.2',
  pause: 'M5.5 3v10M10.5 3v10',
  play: 'M4.5 2.5v11L13 8z',
  plus: 'M8 3.5v9M3.5 8h9',
  right: 'M6 3.5 10.5 8 6 12.5',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10.3 10.3 14 14',
  sun: 'M10.7 8a2.7 2.7 0 1 1-5.4 0 2.7 2.7 0 0 1 5.4 0M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7',
  swipe: 'M8 1.5v13M5.5 3.5H2v9h3.5M10.5 3.5H14v9h-3.5',
  target: 'M12.5 8a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M8 1v4M8 11v4M1 8h4M11 8h4',
  trash: 'M2.5 4h11M6 4V2h4v2M4 4l.6 10h6.8L12 4',
  undo: 'M5.5 2.5 2.5 5.5l3 3M2.5 5.5h7a4 4 0 0 1 0 8H6',
  upload: 'M8 10.5v-8M4.5 5.5 8 2l3.5 3.5M2.5 13.5h11',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const SVG = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('class', 'icon');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', PATHS[name]);
  return svg;
}
