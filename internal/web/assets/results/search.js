// Shows each query's neighbours and votes, and the accuracy where the queries have labels.

import { el, inParts, name, table } from '../lib/dom.js';
import { count, number, percent } from '../lib/words.js';
import { gauge } from './distance.js';
import { downloads } from './downloads.js';

/**
 * @param {import('api').SearchResult} query
 * @param {boolean} isTyped A typed query has only a number for a name.
 */
function neighbours(query, isTyped) {
  const votes = Object.entries(query.votes).sort(([, a], [, b]) => b - a);
  return el('div', 'card stack',
    el('h2', {}, isTyped ? 'Your text' : name(query.name), query.label && ' → ', query.label && name(query.label)),
    query.expected && el('p', {}, el('span', `state ${query.expected === query.label ? 'succeeded' : 'failed'}`, 'its own label is ', name(query.expected))),
    votes.length > 0 && el('div', 'names votes', ...votes.map(([label, voters]) => el('span', {}, name(label), `: ${count(voters, 'vote')}`))),
    table(['Neighbour', 'Label', 'Distance'], query.neighbors.map((neighbor) => [name(neighbor.name), name(neighbor.label ?? ''), gauge(neighbor.ncd)])));
}

/**
 * @param {import('api').Search} search
 * @param {import('./result.js').Source} source
 */
export function showSearch(search, { call }) {
  const isTyped = search.results.length === 1 && Boolean(call.parts?.some((part) => part.name === ''));
  const queries = count(search.results.length, 'query', 'queries');
  return [
    search.accuracy !== undefined && el('div', 'card stack',
      el('p', 'headline', el('strong', {}, percent(search.accuracy)), ` accuracy on ${queries}`, search.leave_one_out && ', each left out in turn'),
      search.queries_in_corpus > 0 && el('p', 'note', `The corpus holds the very content of ${number(search.queries_in_corpus)} of them, which flatters the accuracy.`),
      el('details', {}, el('summary', {}, 'Confusion table'),
        table(['Own label', 'Label given', { number: 'Queries' }], (search.confusion ?? []).map((cell) => [name(cell.expected), name(cell.predicted), number(cell.count)])))),
    inParts('queries', search.results, (query) => neighbours(query, isTyped)),
    downloads('search', call),
  ];
}
