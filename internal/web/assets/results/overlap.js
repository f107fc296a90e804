// Shows the passages that two inputs share, as the server lays them out: side by side, and as a dot plot.

import { el } from '../lib/dom.js';
import { takenBy } from '../lib/spec.js';
import { downloads } from './downloads.js';
import { followUp } from './follow_up.js';
import { addressOf } from './source.js';

/** @typedef {import('./source.js').Source} Source */
/** @typedef {import('api').Overlap} Overlap */

const OWN_OPTIONS = ['min_bytes', 'max_passages', 'excerpt', 'texts'];

/** Leaves out what the page around a report already has. */
const EMBEDDED = `h1, footer, .warnings, h2:has(+ .warnings) { display: none; }
  body { background: none; font-size: 15px; }
  main { max-width: none; padding: 0; }
  .plot { max-width: 36rem; }
  .scroll { max-height: 20rem; overflow: auto; }
  .lead { max-width: none; margin: 0; font-size: 1em; }`;

/** @param {Source} source */
async function reportFrame(source) {
  const frame = el('iframe', { className: 'report', title: 'The shared passages' });
  frame.setAttribute('sandbox', 'allow-same-origin'); // it can run nothing, and the page can measure it
  frame.src = await addressOf(source, 'html');
  frame.onload = () => {
    const inside = /** @type {Window & typeof globalThis} */ (frame.contentWindow);
    const style = new inside.CSSStyleSheet();
    style.replaceSync(EMBEDDED);
    inside.document.adoptedStyleSheets = [style];
    const fit = () => {
      frame.style.height = `${Math.ceil(inside.document.documentElement.getBoundingClientRect().height)}px`;
    };
    fit();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(frame);
    frame.classList.add('loaded');
  };
  return frame;
}

/**
 * @param {Overlap} overlap
 * @param {Source} source
 */
const evidence = async (overlap, source) =>
  overlap.passages_found === 0
    ? [el('p', {}, 'They share no passage.')]
    : [await reportFrame(source), downloads(source)];

/**
 * Finds and shows the passages of a pair.
 * @param {Pick<import('../lib/api.js').Call, 'parts' | 'fields' | 'options'>} pair With the options of its distance.
 * @param {AbortSignal} signal
 * @param {{known?: import('api').Warning[], found?: (overlap: Overlap) => unknown}} [context]
 */
export function passages({ parts, fields, options }, signal, { known = [], found } = {}) {
  const shared = Object.entries(takenBy('overlap', options)).filter(([option]) => !OWN_OPTIONS.includes(option));
  const { form, place } = followUp(
    {
      call: { method: 'POST', path: 'overlap', options: Object.fromEntries(shared), parts, fields },
      options: OWN_OPTIONS,
      wait: 'Finding the shared passages…',
      known,
      show(overlap, source) {
        found?.(overlap);
        return evidence(overlap, source);
      },
    },
    signal,
  );
  return el(
    'div',
    'stack passages',
    place,
    el('div', 'folds', el('details', {}, el('summary', {}, 'Options of the passages'), form)),
  );
}

/**
 * @param {Overlap} overlap
 * @param {Source} source
 */
export const showOverlap = async (overlap, source) => [
  el('div', 'card stack passages', ...(await evidence(overlap, source))),
];
