// Shows the label of each query, beside the others that came near.

import { el, name, table } from '../lib/dom.js';
import { downloads } from './downloads.js';
import { gauge } from './gauge.js';
import { gradedQueries, hasTypedQuery, queryHeading } from './queries.js';

/**
 * @param {import('api').Classification} classification
 * @param {import('./source.js').Source} source
 */
export function showClassification(classification, source) {
  const isTyped = hasTypedQuery(classification, source);
  /** @param {import('api').Classification['results'][number]} query */
  const card = (query) =>
    el(
      'div',
      'card stack',
      queryHeading(query, isTyped, true),
      table(
        ['Label', { number: 'Bits' }, { number: 'Score' }],
        query.candidates.map(({ label, bits, score }) => [
          name(label),
          bits.toFixed(2),
          gauge(score, score.toFixed(2)),
        ]),
      ),
    );
  const method = classification.cross_validation ? ', by cross-validation' : '';
  return [...gradedQueries(classification, { method, card }), downloads(source)];
}
