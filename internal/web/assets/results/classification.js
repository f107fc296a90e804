// Shows the label of each query, beside the others that came near.

import { el, name, table } from '../lib/dom.js';
import { downloads } from './downloads.js';
import { gauge } from './gauge.js';
import { gradedQueries, hasTypedQuery, queryHeading } from './queries.js';

const ABOUT_SCORES =
  'A score says how well a label fits beside the others. It is not the chance that the label is right: ' +
  'one label leads even where none is.';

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
        ['Label', { number: 'Score' }],
        query.candidates.map(({ label, score }) => [name(label), gauge(score, score.toFixed(2))]),
      ),
    );
  const method = classification.cross_validation ? ', by cross-validation' : '';
  return [...gradedQueries(classification, { method, card }), el('p', 'note', ABOUT_SCORES), downloads(source)];
}
