// Shows an audit: each codec's verdicts, and the inputs that fail.

import { el, name, table } from '../lib/dom.js';
import { ncd, number, phrase } from '../lib/words.js';
import { downloads } from './downloads.js';

const COLUMNS = [
  'Property',
  'Verdict',
  { number: 'Worst deviation' },
  { number: 'Allowance' },
  { number: 'Failed trials' },
  'Inputs that fail, and how often',
];

/** @param {boolean} holds */
const verdict = (holds) => (holds ? el('span', 'state succeeded', 'holds') : el('span', 'state failed', 'fails'));

/** @param {import('api').AuditProperty} found */
function cells(found) {
  /** @param {number} value */
  const amount = (value) => (found.unit === 'bytes' ? `${number(value)} bytes` : ncd(value));
  // A result that was stored in format 1 has only the witnesses.
  const namesOnlyWorst = found.failures > 0 && !found.failing && !found.empty_fails;
  return [
    el('div', 'property', el('strong', {}, phrase(found.property)), el('div', 'note', found.statement)),
    verdict(found.verdict === 'holds'),
    amount(found.worst_deviation),
    amount(found.allowance),
    `${number(found.failures)} of ${number(found.trials)}`,
    el(
      'div',
      'names',
      ...(found.failing ?? []).map((file) => el('span', {}, name(file.name), `: ${number(file.failures)}`)),
      found.empty_fails && 'the empty input',
      ...(namesOnlyWorst ? found.witnesses.map((file) => el('span', {}, name(file), ': in the worst trial')) : []),
    ),
  ];
}

/**
 * @param {import('api').Audit} audit
 * @param {import('./source.js').Source} source
 */
export const showAudit = (audit, source) => [
  el(
    'div',
    'card stack',
    el(
      'h2',
      {},
      audit.sampled
        ? `Verdicts on a sample of ${audit.names.length} of ${number(audit.items)} inputs`
        : `Verdicts on ${audit.items} inputs`,
    ),
    table(
      ['Codec', 'Normal compressor', 'Distance'],
      audit.results.map((result) => [el('strong', {}, result.codec), verdict(result.normal), verdict(result.metric)]),
    ),
    el('p', 'note', audit.allowance),
    downloads(source),
  ),
  ...audit.results.map((result) =>
    el('div', 'card stack', el('h2', {}, result.codec), table(COLUMNS, result.properties.map(cells))),
  ),
];
