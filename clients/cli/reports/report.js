// The report's filter, and its ways of looking: side by side, by slider, by blink, and magnified.
const main = /** @type {HTMLElement} */ (document.querySelector('main'));

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {...(Node | string)} children */
function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} name @param {string[]} labels @param {(index: number) => void} choose */
const choices = (name, labels, choose) => make('fieldset', { ariaLabel: name }, ...labels.map((label, index) =>
  make('label', {}, make('input', { type: 'radio', name, checked: index === 0, onchange: () => choose(index) }), label)));

/** @param {string} search */
function filter(search) {
  const words = search.toLowerCase().split(/\s+/);
  for (const section of main.querySelectorAll('section')) section.hidden = !words.every((word) => section.textContent?.toLowerCase().includes(word));
  for (const group of main.querySelectorAll('details')) Object.assign(group, { hidden: !group.querySelector('section:not([hidden])'), open: search !== '' });
}

const search = make('input', { type: 'search', placeholder: 'Filter by name or cause', ariaLabel: 'Filter' });
search.oninput = () => filter(search.value);
main.before(make('nav', {}, search,
  choices('View', ['Side by side', 'Slider', 'Blink'], (index) => (main.className = ['', 'stacked slider', 'stacked blink'][index])),
  choices('Zoom', ['Fit', '2×', '4×', '8×'], (index) => main.style.setProperty('--zoom', `${2 ** index}`))));

// A shot's pictures are all magnified about the point at which any of them is pointed.
for (const pictures of /** @type {NodeListOf<HTMLElement>} */ (main.querySelectorAll('.pictures'))) {
  const slider = make('input', { type: 'range', step: 'any', ariaLabel: 'Reference to result' });
  slider.oninput = () => pictures.style.setProperty('--cut', `${slider.value}%`);
  pictures.classList.toggle('pair', pictures.children.length > 1);
  pictures.append(slider);
  for (const image of pictures.querySelectorAll('img')) {
    const pane = make('div', { className: 'pane' });
    image.replaceWith(pane);
    pane.append(image);
    pane.onpointermove = ({ clientX, clientY }) => {
      const { left, top, width, height } = pane.getBoundingClientRect();
      pictures.style.setProperty('--about', `${(100 * (clientX - left)) / width}% ${(100 * (clientY - top)) / height}%`);
    };
  }
}
export {};
