// Shows the distance of a pair, and what the other codecs make of it.

import { codecs } from '../controls/fields.js';
import { json, withOptions } from '../lib/api.js';
import { el, name, row, table } from '../lib/dom.js';
import { attempt, waiting } from '../lib/notices.js';
import { ncd, number, percent, phrase, size } from '../lib/words.js';
import { downloads } from './downloads.js';

/** @typedef {import('api').Distance} Distance */

/** @param {number} distance */
export const gauge = (distance) => el('span', 'gauge', ncd(distance), el('meter', { value: distance, ariaHidden: 'true' }));

/** @param {Distance} distance */
function meaning(distance) {
  if (!distance.reliable) return 'Do not rely on this number: the warnings say why, and what to change.';
  if (distance.ncd >= 1) return 'The codec finds nothing in one input that helps it with the other.';
  return `Knowing one input saves about ${percent(1 - distance.ncd)} of the larger one’s compressed size.`;
}

/** @param {import('./result.js').Source} source */
function sideBySide({ call, signal }) {
  const columns = ['Codec', 'Distance', ...['C(x)', 'C(y)', 'C(xy)', 'C(yx)'].map((heading) => ({ number: heading })), 'Warnings'];
  const body = el('tbody');
  const status = el('div', {}, waiting('Measuring…'));
  attempt(status, async () => {
    for (const family of await codecs(signal)) {
      /** @type {Distance} */
      const other = await json(withOptions(call, { codec: family.name }), signal);
      const { x, y, xy, yx } = other.compressed;
      const cautions = other.warnings.map(({ code, message }) => el('details', 'caution', el('summary', {}, phrase(code)), message));
      body.append(row(columns, [el('strong', { title: family.summary }, other.codec), gauge(other.ncd), ...[x, y, xy, yx].map(number), cautions.length > 0 ? el('div', {}, ...cautions) : el('span', 'note', 'none')]));
    }
    status.replaceChildren();
  });
  return el('div', 'card stack codecs', el('h2', {}, 'The codecs side by side'), table(columns, body), status,
    el('p', 'note', 'C is a compressed size in bytes. Each codec has its own scale, so compare distances under one codec only.'));
}

/**
 * @param {Distance} distance
 * @param {import('./result.js').Source} source
 */
export const showDistance = (distance, source) => [
  el('div', 'card stack',
    el('p', 'headline', el('strong', {}, ncd(distance.ncd)), ` under ${distance.codec}`),
    el('div', 'scale', el('meter', { value: distance.ncd, ariaLabel: 'Distance' }), el('span', {}, '0: the same'), el('span', {}, '1: unrelated')),
    el('p', {}, meaning(distance)),
    el('div', 'note', ...[distance.x, distance.y].map((input) =>
      el('div', {}, name(input.name), `: ${size(input.bytes)}`, input.prepared.length > 0 && `, after ${input.prepared.join(', ')}`))),
    downloads('ncd', source.call)),
  source.call.parts && sideBySide(source),
];
