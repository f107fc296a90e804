// What searching and classifying share: the accuracy, the confusion grid, and the queries, which these can narrow.

import { button, el, findBox, inParts, item, name, nodes } from '../lib/dom.js';
import { count, number, percent } from '../lib/words.js';
import { confusionGrid } from './confusion.js';

/** @typedef {{name: string, label?: string | null, expected?: string, excerpt?: string}} Query */
/** @typedef {'accuracy' | 'macro_f1' | 'scored' | 'confusion' | 'queries_in_corpus'} Grades */
/** @typedef {{title: import('../lib/dom.js').Child[], has: (query: Query) => boolean}} Choice Some of the queries. */

export const TYPED_NAME = 'Your text';

/** @param {Query} query */
const isWrong = (query) => Boolean(query.expected) && query.expected !== query.label;

/**
 * Says what a query is, and which label it got.
 * @param {Query} query
 * @param {boolean} isTyped A typed query has only a number for a name.
 * @param {boolean} hasLabels
 */
export function queryHeading(query, isTyped, hasLabels) {
  const label = query.label ? name(query.label) : el('em', {}, 'no label fits');
  return el(
    'div',
    'stack query',
    item(isTyped ? { ...query, name: TYPED_NAME } : query),
    hasLabels &&
      el(
        'div',
        'actions',
        el('h2', {}, '→ ', label),
        query.expected &&
          el('span', `state ${isWrong(query) ? 'failed' : 'succeeded'}`, 'its own label is ', name(query.expected)),
      ),
  );
}

/**
 * @template {Query} Result
 * @param {{results: Result[]} & Pick<import('api').Search, Grades>} answer
 * @param {object} parts
 * @param {string} parts.method How the queries were tested, to follow "accuracy on 5 queries".
 * @param {(query: Result) => Node} parts.card
 */
export function gradedQueries(answer, { method, card }) {
  const {
    results,
    accuracy,
    macro_f1: macroF1,
    scored = results.length,
    confusion = [],
    queries_in_corpus: known,
  } = answer;
  const list = el('div');
  const selection = el('div', { className: 'actions selection', role: 'status' });
  let sought = '';
  /** @type {Choice | undefined} */
  let chosen;

  function draw() {
    const listed = results.filter(
      (query) => (chosen?.has(query) ?? true) && `${query.name}\n${query.excerpt ?? ''}`.toLowerCase().includes(sought),
    );
    const all = count(results.length, 'query', 'queries');
    const amount = listed.length < results.length ? `${number(listed.length)} of ${all}` : all;
    selection.replaceChildren(
      ...nodes([
        el('strong', {}, amount, ...(chosen?.title ?? [])),
        chosen && button('Show all', () => choose(undefined), 'small'),
      ]),
    );
    list.replaceChildren(inParts('queries', listed, card));
  }

  /** @param {Choice | undefined} choice */
  function choose(choice) {
    chosen = choice;
    draw();
    selection.scrollIntoView({ block: 'center' });
  }

  /** @param {import('./confusion.js').Mix} mix */
  const chooseMix = ({ expected, predicted }) =>
    choose({
      title: [': ', name(expected), ' labelled ', predicted ? name(predicted) : 'with nothing'],
      has: (query) => query.expected === expected && (query.label ?? '') === predicted,
    });

  const wrong = results.filter(isWrong).length;
  const find = findBox('Find a query', (typed) => {
    sought = typed;
    draw();
  });
  draw();
  return [
    accuracy !== undefined &&
      el(
        'div',
        'card stack',
        el(
          'p',
          'headline',
          el('strong', {}, percent(accuracy)),
          ` accuracy on ${count(scored, 'query', 'queries')}${method}`,
          macroF1 !== undefined && `; macro F1 ${macroF1.toFixed(3)}`,
        ),
        known > 0 &&
          el(
            'p',
            'note',
            `The corpus holds the very content of ${number(known)} of them, which flatters the accuracy.`,
          ),
        confusionGrid(confusion, chooseMix),
        wrong > 0 &&
          button(
            `List the wrong ones (${number(wrong)})`,
            () => choose({ title: [': the wrong ones'], has: isWrong }),
            'list-wrong',
          ),
      ),
    results.length > 1 && el('div', 'heading', selection, find),
    list,
  ];
}

/**
 * Whether the only query was typed.
 * @param {{results: unknown[]}} answer
 * @param {import('./source.js').Source} source
 */
export const hasTypedQuery = ({ results }, { origin }) =>
  results.length === 1 && Boolean(origin.parts?.some((part) => part.field === 'files' && part.name === ''));

/**
 * Returns the warnings of any result, with a typed query under the name that the page gives it.
 * @param {{results?: Query[], warnings?: import('api').Warning[]}} answer
 * @param {import('./source.js').Source} source
 */
export function warningsOf({ results = [], warnings = [] }, source) {
  if (!hasTypedQuery({ results }, source)) return warnings;
  const given = results[0].name;
  return warnings.map((warning) =>
    warning.items?.length === 1 && warning.items[0] === given
      ? { ...warning, message: warning.message.replace(`"${given}"`, `"${TYPED_NAME}"`), items: [], count: 0 }
      : warning,
  );
}
