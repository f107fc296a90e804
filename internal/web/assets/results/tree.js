// Shows the server's drawing of a tree.

import { button, el } from '../lib/dom.js';
import { downloads } from './downloads.js';
import { addressOf } from './source.js';

/** @typedef {import('./source.js').Source} Source */

/** A narrow screen is scrolled to show this many pixels of a tree: its branches, and the start of its names. */
const NAMES_IN_SIGHT = 720;

/**
 * Shows a result's SVG. In an img, it can run nothing and load nothing.
 * @param {Source} source
 * @param {string} alt
 */
export async function drawing(source, alt) {
  const picture = el('img', { src: await addressOf(source, 'svg'), alt });
  const frame = el('div', { className: 'drawing', tabIndex: 0, role: 'group', ariaLabel: alt }, picture);
  const fit = button(
    'Show it whole',
    () => {
      fit.textContent = frame.classList.toggle('whole') ? 'Show it large' : 'Show it whole';
    },
    'small',
  );
  const observer = new ResizeObserver(() => {
    fit.hidden = picture.naturalWidth <= frame.clientWidth;
    frame.scrollLeft = NAMES_IN_SIGHT - frame.clientWidth;
  });
  observer.observe(frame);
  observer.observe(picture);
  return el('div', 'stack', fit, frame);
}

/**
 * @param {import('api').Tree} _
 * @param {Source} source
 */
export const showTree = async (_, source) => [
  el('div', 'card stack', el('h2', {}, 'Tree'), await drawing(source, 'The tree'), downloads(source)),
];
