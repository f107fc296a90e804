// Shows a matrix as a tree and a heat map. The server makes the trees of the finished matrix, so no pair is measured again.

import { choiceField } from '../controls/fields.js';
import { json, withOptions } from '../lib/api.js';
import { curlPanel } from '../lib/curl.js';
import { el } from '../lib/dom.js';
import { attempt, waiting } from '../lib/notices.js';
import { count } from '../lib/words.js';
import { downloads } from './downloads.js';
import { heatMap } from './heatmap.js';
import { drawing } from './tree.js';

/**
 * @param {import('../lib/api.js').Call} treeCall
 * @param {AbortSignal} signal
 */
function treeCard(treeCall, signal) {
  const place = el('div', 'stack');
  const choice = choiceField('method', 'Method', [['nj', 'neighbour joining'], ['upgma', 'UPGMA'], ['quartet', 'quartet']]).element;
  let growing = new AbortController();
  const grow = (method = 'nj') => attempt(place, async () => {
    growing.abort();
    growing = new AbortController();
    const call = withOptions(treeCall, { method });
    place.replaceChildren(waiting('Growing the tree…'));
    place.replaceChildren(await drawing(call, 'The tree', AbortSignal.any([signal, growing.signal])), downloads('tree', call), curlPanel(() => call).element);
  });
  choice.onchange = ({ target }) => grow(/** @type {HTMLSelectElement} */ (target).value);
  grow();
  return el('div', 'card stack', el('div', 'heading', el('h2', {}, 'Tree'), choice), place);
}

/**
 * @param {import('api').Matrix} matrix
 * @param {import('./result.js').Source} source
 */
export async function showMatrix(matrix, { call, answer, signal }) {
  const treeCall = { method: 'POST', path: 'tree', parts: [{ field: 'matrix', name: 'matrix.json', content: answer }] };
  const title = el('h2', {}, `Heat map of ${count(matrix.names.length, 'item')} under ${matrix.codec}`);
  // A job from another client may have a rectangle or a condensed matrix, which the server draws.
  let map;
  if (matrix.distances && !matrix.columns) {
    /** @type {import('api').Tree} */
    const clusters = await json(withOptions(treeCall, { method: 'upgma' }), signal);
    const places = new Map(matrix.names.map((name, i) => [name, i]));
    map = heatMap(matrix, matrix.distances, clusters.nodes.flatMap(({ name = '' }) => places.get(name) ?? []));
  } else {
    map = await drawing(call, 'The heat map', signal);
  }
  return [!matrix.columns && treeCard(treeCall, signal), el('div', 'card stack', title, map, downloads('matrix', call))];
}
