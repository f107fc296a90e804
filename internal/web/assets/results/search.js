// Shows each query's neighbours and votes.

import { el, item, name, table } from '../lib/dom.js';
import { percent } from '../lib/words.js';
import { downloads } from './downloads.js';
import { gauge } from './gauge.js';
import { isAtHand, pairOpener } from './pairs.js';
import { gradedQueries, hasTypedQuery, queryHeading, TYPED_NAME } from './queries.js';

/**
 * @param {import('api').Search} search
 * @param {import('./source.js').Source} source
 */
export function showSearch(search, source) {
  const isTyped = hasTypedQuery(search, source);
  const hasLabels = search.results.some((query) => query.neighbors.some((neighbor) => neighbor.label));
  const open = pairOpener(
    source.origin,
    search.leave_one_out && !isAtHand(source.origin, 'queries') ? 'searched' : 'queries',
    'searched',
  );

  /** @param {import('api').SearchResult} query */
  function card(query) {
    const weights = Object.entries(query.weights ?? {}).sort(([, a], [, b]) => b - a);
    const rows = query.neighbors.map((neighbor) => [
      item(neighbor, open && (() => open(isTyped ? TYPED_NAME : query.name, neighbor.name, neighbor.ncd))),
      ...(hasLabels ? [name(neighbor.label ?? '')] : []),
      gauge(neighbor.ncd),
    ]);
    return el(
      'div',
      'card stack list',
      queryHeading(query, isTyped, hasLabels),
      weights.length > 0 &&
        el(
          'div',
          'names votes',
          ...weights.map(([label, share]) => el('span', {}, name(label), `: ${percent(share)} of the vote`)),
        ),
      rows.length > 0
        ? table(['Neighbour', ...(hasLabels ? ['Label'] : []), 'Distance'], rows)
        : el('p', 'note', 'Nothing is near enough.'),
    );
  }

  const method = search.leave_one_out ? ', each left out in turn' : '';
  return [...gradedQueries(search, { method, card }), downloads(source)];
}
