// Says which files were split into items, and what was left out.

import { el, name, table, wrapped } from '../lib/dom.js';
import { count, number } from '../lib/words.js';

const MOST_NAMED = 5;

/** @param {Pick<import('api').Matrix, 'split' | 'skipped' | 'skipped_count'>} result */
export function intake({ split = [], skipped = [], skipped_count: leftOut = 0 }) {
  if (split.length === 0 && leftOut === 0) return undefined;
  const unlisted = leftOut - skipped.length;
  return el(
    'div',
    'notice remark intake',
    ...split
      .slice(0, MOST_NAMED)
      .map(({ file, into, items }) =>
        el('div', {}, name(file), ` was split into ${count(items, into.slice(0, -1), into)}.`),
      ),
    split.length > MOST_NAMED && el('div', {}, 'More files were split too.'),
    leftOut > 0 &&
      el(
        'details',
        { open: leftOut <= MOST_NAMED },
        el('summary', {}, `${number(leftOut)} left out`),
        table(
          ['Left out', 'Why'],
          skipped.map((entry) => [name(entry.name), wrapped(entry.reason)]),
        ),
        unlisted > 0 && el('p', 'note', `And ${number(unlisted)} more.`),
      ),
  );
}
