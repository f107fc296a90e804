// Shows how four compressed sizes make a distance.

import { el } from '../lib/dom.js';
import { ncd } from '../lib/words.js';

/** @type {Record<string, string | undefined>} */
const FORMULAS = {
  max: 'max(C(xy) − C(x), C(yx) − C(y)) / max(C(x), C(y))',
  classic: '(C(xy) − min(C(x), C(y))) / max(C(x), C(y))',
  min: '(min(C(xy), C(yx)) − min(C(x), C(y))) / max(C(x), C(y))',
  mean: '((C(xy) + C(yx)) / 2 − min(C(x), C(y))) / max(C(x), C(y))',
  contained: 'min((C(yx) − C(y)) / C(x), (C(xy) − C(x)) / C(y))',
};

/**
 * @param {Pick<import('api').Distance, 'ncd' | 'formula' | 'compressed'>} result
 * @param {string} unit
 */
export function workedFormula({ ncd: distance, formula, compressed }, unit) {
  const general = FORMULAS[formula] ?? formula;
  const filled = general.replace(/C\((\w+)\)/g, (_, /** @type {keyof typeof compressed} */ of) =>
    String(Number(compressed[of].toFixed(2))),
  );
  return el(
    'div',
    'stack',
    el(
      'div',
      'formula',
      el('span', {}, 'NCD'),
      el('span', {}, `= ${general}`),
      el('span', {}, `= ${filled}`),
      el('strong', {}, `= ${ncd(distance)}`),
    ),
    el(
      'p',
      'note',
      `C is a compressed size in ${unit}, and xy is x followed by y. `,
      'What y adds to x is C(xy) − C(x): ',
      'next to nothing where y repeats x, and all of C(y) where they share nothing.',
    ),
  );
}
