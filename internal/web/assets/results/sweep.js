// Shows a sweep: the table of the paper's Figure 15, and the curves.

import { el, inParts, table } from '../lib/dom.js';
import { percent, size } from '../lib/words.js';
import { curve } from './curve.js';
import { downloads } from './downloads.js';

/** @param {import('api').SweepSummary} summary */
function regions({ acceptable_up_to: limit, tested_up_to: tested }) {
  if (limit === null) return [`(0, ${size(tested)}]`, 'none found'];
  if (limit === 0) return ['none', `(0, ${size(tested)}]`];
  return [`(0, ${size(limit)}]`, `(${size(limit)}, ${size(tested)}]`];
}

/**
 * @param {import('api').Sweep} sweep
 * @param {import('./source.js').Source} source
 */
export function showSweep(sweep, source) {
  // The answer lists the series by codec, and an input's codecs belong side by side.
  const inputs = sweep.series.length / sweep.summary.length;
  const byInput = sweep.series.map((series, i) => ({ series, input: i % inputs })).sort((a, b) => a.input - b.input);
  const partner = { self: 'themselves', y: 'those of y', edits: 'an edited copy' }[sweep.against];
  return [
    el(
      'div',
      'card stack',
      el('h2', {}, 'Codecs'),
      table(
        ['Codec', { number: 'Compression ratio' }, 'Acceptable region', 'Bad region'],
        sweep.summary.map((summary) => [el('strong', {}, summary.codec), percent(summary.ratio), ...regions(summary)]),
      ),
      el(
        'p',
        'note',
        'The regions are sizes of one input, as far as tested. ',
        'The border is the median over the inputs that break the codec.',
      ),
      downloads(source),
    ),
    el(
      'div',
      'card stack',
      el('h2', {}, 'Curves'),
      el(
        'div',
        'legend',
        el('span', 'key-curve', `NCD of the first n bytes against ${partner}`),
        sweep.series.some((series) => series.near_copy_points) && el('span', 'key-near', 'against a near-copy'),
        el('span', 'key-region', 'acceptable region'),
      ),
      inParts('panels', byInput, ({ series }) => curve(series)),
    ),
  ];
}
