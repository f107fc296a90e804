// Shows which labels were taken for which, as a grid whose cells list their queries.

import { el, name, opener } from '../lib/dom.js';
import { count, number } from '../lib/words.js';

/** @typedef {{expected: string, predicted: string}} Mix A query's own label, and the one that it was given. */

/** Past this, the grid keeps the labels with the most mistakes. */
const MOST_LABELS = 40;

/** @param {import('api').Confusion[]} confusion */
function labelsToShow(confusion) {
  /** @type {Map<string, number>} */
  const mistakes = new Map();
  for (const { expected, predicted, count: queries } of confusion) {
    for (const label of [expected, predicted ?? ''])
      mistakes.set(label, (mistakes.get(label) ?? 0) + (expected === predicted ? 0 : queries));
  }
  mistakes.delete('');
  const worst = [...mistakes].sort(([, a], [, b]) => b - a).slice(0, MOST_LABELS);
  return { labels: worst.map(([label]) => label).sort(), all: mistakes.size };
}

/**
 * @param {import('api').Confusion[]} confusion
 * @param {(mix: Mix) => unknown} list
 */
export function confusionGrid(confusion, list) {
  const { labels, all } = labelsToShow(confusion);
  const given = confusion.some((cell) => !cell.predicted) ? [...labels, ''] : labels;
  const byExpected = Map.groupBy(confusion, (cell) => cell.expected);

  /** @param {string} expected */
  function line(expected) {
    const cells = byExpected.get(expected) ?? [];
    const total = cells.reduce((sum, cell) => sum + cell.count, 0);
    return el(
      'tr',
      {},
      el('th', { scope: 'row', title: expected }, name(expected)),
      ...given.map((predicted) => {
        const queries = cells.find((cell) => (cell.predicted ?? '') === predicted)?.count;
        if (!queries) return el('td');
        const title = `${count(queries, 'query', 'queries')} of ${expected} labelled ${predicted || 'with nothing'}`;
        const cell = el(
          'td',
          expected === predicted ? 'right' : 'wrong',
          Object.assign(
            opener(number(queries), () => list({ expected, predicted })),
            { title },
          ),
        );
        cell.style.setProperty('--share', `${Math.round(15 + (45 * queries) / total)}%`);
        return cell;
      }),
    );
  }

  const headings = given.map((label) =>
    el('th', { scope: 'col', title: label }, label ? name(label) : el('em', 'name', 'no label')),
  );
  return el(
    'div',
    'stack',
    el(
      'div',
      'scroll',
      el(
        'table',
        'confusion',
        el('thead', {}, el('tr', {}, el('th', {}, 'Own label ↓', el('br'), 'Label given →'), ...headings)),
        el('tbody', {}, ...labels.filter((label) => byExpected.has(label)).map(line)),
      ),
    ),
    el(
      'p',
      'note',
      'A click on a number lists its queries.',
      all > labels.length && ` These are the ${labels.length} most mistaken of ${number(all)} labels.`,
    ),
  );
}
