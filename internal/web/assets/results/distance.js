// Shows the distance of a pair: what it means, the passages behind it, and what the other codecs make of it.

import { codecs } from '../controls/fields.js';
import { json, withOptions } from '../lib/api.js';
import { el, name, row, table } from '../lib/dom.js';
import { advice, attempt, waiting } from '../lib/notices.js';
import { ncd, number, percent, phrase, size } from '../lib/words.js';
import { downloads } from './downloads.js';
import { workedFormula } from './formula.js';
import { gauge } from './gauge.js';
import { passages } from './overlap.js';

/** @typedef {import('api').Distance} Distance */
/** @typedef {import('./source.js').Source} Source */

/** From here on, the number alone does not tell kin from strangers: two parts of a book lie where any two texts do. */
const FAR = 0.8;

/** @type {[below: number, words: string][]} */
const SCALE = [
  [0.15, 'Nearly the same'],
  [0.5, 'Much alike'],
  [FAR, 'Partly alike'],
  [Infinity, 'Unrelated, or only distantly related'],
];

/**
 * @param {Distance} distance
 * @param {import('api').Overlap} [overlap]
 */
function verdict(distance, overlap) {
  if (!distance.reliable) return 'Not to be relied on';
  if ((distance.ncd === 0 && distance.x.bytes === distance.y.bytes) || distance.x.sha256 === distance.y.sha256)
    return 'The same';
  const isContained = distance.formula === 'contained' && distance.ncd < SCALE[0][0];
  // An excerpt is far from its book, since it explains little of it.
  const [less, more] = [overlap?.x_in_y ?? 0, overlap?.y_in_x ?? 0].sort((a, b) => a - b);
  if (isContained || (more >= 0.8 && less < 0.5)) return 'One lies mostly inside the other';
  if (distance.ncd >= FAR && less >= 0.5) return 'Distantly related';
  if (distance.ncd >= FAR && more > 0) return 'Far apart, but with shared passages';
  return SCALE.find(([below]) => distance.ncd < below)?.[1];
}

/** @param {Distance} distance */
function meaning({ reliable, ncd: distance, formula }) {
  if (!reliable) return 'The warnings say why, and what to change.';
  if (distance >= 1) return 'The codec finds nothing in one input that helps it with the other.';
  const saved = percent(Math.min(1 - distance, 1));
  const whose = formula === 'contained' ? 'other' : 'larger one';
  return `Knowing one input saves about ${saved} of the ${whose}’s compressed size.`;
}

/**
 * Measures only once it is opened, since some codecs are slow.
 * @param {Source} source
 */
function otherCodecs({ origin, signal }) {
  const columns = [
    'Codec',
    'Distance',
    ...['C(x)', 'C(y)', 'C(xy)', 'C(yx)'].map((heading) => ({ number: heading })),
    'Warnings',
  ];
  const body = el('tbody');
  const status = el('div');
  async function measure() {
    status.replaceChildren(waiting('Measuring…'));
    for (const family of await codecs(signal)) {
      /** @type {Distance} */
      const other = await json(withOptions(origin, { codec: family.name }), signal);
      const { x, y, xy, yx } = other.compressed;
      const cautions = other.warnings.map(({ code, message }) =>
        el('details', 'caution', el('summary', {}, phrase(code)), ...advice(message)),
      );
      body.append(
        row(columns, [
          el('strong', { title: family.summary }, other.codec),
          gauge(other.ncd),
          ...[x, y, xy, yx].map(number),
          cautions.length > 0 ? el('div', {}, ...cautions) : el('span', 'note', 'none'),
        ]),
      );
    }
    status.replaceChildren();
  }
  const element = el(
    'details',
    'codecs',
    el('summary', {}, 'What the other codecs make of it'),
    el(
      'div',
      'stack',
      table(columns, body),
      status,
      el('p', 'note', 'Each codec has its own scale, so compare distances under one codec only.'),
    ),
  );
  element.addEventListener('toggle', () => attempt(status, measure), { once: true });
  return element;
}

/**
 * @param {Distance} distance
 * @param {Source} source
 */
export function showDistance(distance, source) {
  const words = el('strong', 'verdict', verdict(distance));
  /** @param {import('api').Overlap} overlap */
  const found = (overlap) => words.replaceChildren(verdict(distance, overlap) ?? '');
  const hasInputs = Boolean(source.origin.parts);
  return [
    el(
      'div',
      'card stack',
      el('p', 'headline', words, ' at a distance of ', el('b', {}, ncd(distance.ncd)), ` under ${distance.codec}`),
      el(
        'div',
        'scale',
        el('meter', { value: distance.ncd, ariaLabel: 'Distance' }),
        el('span', {}, '0: the same'),
        el('span', {}, '1: unrelated'),
      ),
      el('p', {}, meaning(distance)),
      el(
        'div',
        'note',
        ...[distance.x, distance.y].map((input) =>
          el(
            'div',
            {},
            name(input.name),
            `: ${size(input.bytes)}`,
            input.prepared.length > 0 && `, after ${input.prepared.join(', ')}`,
          ),
        ),
      ),
      el('details', {}, el('summary', {}, 'How the number comes about'), workedFormula(distance, 'bytes')),
      hasInputs && otherCodecs(source),
      downloads(source),
    ),
    hasInputs &&
      el(
        'div',
        'card stack',
        el('h2', {}, 'What they share'),
        passages(source.origin, source.signal, { known: distance.warnings, found }),
      ),
  ];
}
