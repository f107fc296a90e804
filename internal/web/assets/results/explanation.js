// Shows each step of a teaching model.

import { el, table } from '../lib/dom.js';
import { ncd } from '../lib/words.js';
import { downloads } from './downloads.js';
import { workedFormula } from './formula.js';

/**
 * Marks a stretch of a text. Spaces and control characters get a sign each, since the models count them too.
 * @param {string} text
 */
function letters(text, from = 0, to = 0) {
  const signs = [...text].map((letter) =>
    letter === ' ' ? '␣' : letter < ' ' ? String.fromCharCode('␀'.charCodeAt(0) + letter.charCodeAt(0)) : letter,
  );
  return el(
    'span',
    'letters',
    signs.slice(0, from).join(''),
    el('mark', {}, signs.slice(from, to).join('')),
    signs.slice(to).join(''),
  );
}

/** @param {import('api').Lz77Step[]} tokens */
const tokenTable = (tokens) =>
  table(
    [{ number: 'Position' }, { number: 'Window' }, 'Lookahead', 'Token'],
    tokens.map((token) => {
      const start = [...token.window].length - token.offset;
      return [
        token.position,
        letters(token.window, start, start + token.length),
        letters(token.lookahead, 0, token.length),
        token.offset
          ? `copy ${token.length} from ${token.offset} back`
          : el('span', {}, 'literal ', letters(token.text)),
      ];
    }),
  );

/** @param {import('api').SortedBlock} block */
function blockSteps(block) {
  const length = block.rotations.length;
  return el(
    'div',
    'block',
    el('div', {}, el('h3', {}, 'Rotations'), ...block.rotations.map((rotation) => el('div', {}, letters(rotation)))),
    el(
      'div',
      {},
      el('h3', {}, 'Sorted'),
      ...block.sorted.map((rotation) => el('div', {}, letters(rotation, length - 1, length))),
    ),
    el(
      'div',
      'stack',
      el('div', {}, el('h3', {}, 'Last column'), letters(block.last_column)),
      el(
        'div',
        {},
        el('h3', {}, 'Move-to-front, from ', letters(block.alphabet)),
        el('code', {}, block.move_to_front.join(' ')),
      ),
    ),
    el(
      'div',
      {},
      el('h3', {}, `Huffman code: ${block.bits} bits`),
      table(
        [{ number: 'Rank' }, { number: 'Count' }, 'Code'],
        block.codes.map(({ rank, count, code }) => [rank, count, el('code', {}, code)]),
      ),
    ),
  );
}

/**
 * @param {import('api').Explanation} explanation
 * @param {import('./source.js').Source} source
 */
export const showExplanation = (explanation, source) => [
  el(
    'div',
    'card stack',
    el(
      'p',
      'headline',
      el('strong', {}, ncd(explanation.ncd)),
      ' is the distance (NCD) of x and y under ',
      explanation.block
        ? `block sorting, with blocks of ${explanation.block}`
        : `LZ77, with a window of ${explanation.window} and a lookahead of ${explanation.lookahead}`,
    ),
    workedFormula(explanation, explanation.unit),
    downloads(source),
  ),
  ...explanation.steps.map((step) =>
    el(
      'div',
      'card stack steps',
      el('h2', {}, `C(${step.of}) = ${step.size} ${explanation.unit}`),
      el('div', 'scroll', letters(step.text)),
      step.tokens && tokenTable(step.tokens),
      ...(step.blocks ?? []).map(blockSteps),
    ),
  ),
];
