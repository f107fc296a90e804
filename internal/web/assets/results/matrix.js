// Shows a matrix as a heat map and a tree. The tree is made of the finished matrix, so no pair is measured again.

import { el } from '../lib/dom.js';
import { count, number } from '../lib/words.js';
import { downloads } from './downloads.js';
import { followUp } from './follow_up.js';
import { heatMap } from './heatmap.js';
import { pairOpener } from './pairs.js';
import { jsonOf } from './source.js';
import { drawing } from './tree.js';

/**
 * @param {import('api').Matrix} matrix
 * @param {import('./source.js').Source} source
 */
async function treeCard(matrix, { file, signal }) {
  const parts = [{ field: 'matrix', name: 'matrix.json', path: 'matrix.json', content: (await file('json')).content }];
  const { form, place } = followUp(
    {
      call: { method: 'POST', path: 'tree', parts },
      options: ['method', 'root', 'steps', 'seed'],
      wait: 'Growing the tree…',
      known: matrix.warnings,
      show: async (_, tree) => [await drawing(tree, 'The tree'), downloads(tree)],
    },
    signal,
  );
  return el('div', 'card stack', el('h2', {}, 'Tree'), form, place);
}

/**
 * @param {import('api').Matrix} matrix
 * @param {import('./source.js').Source} source
 */
export async function showMatrix(matrix, source) {
  const against = matrix.columns ? ` against ${number(matrix.columns.length)}` : '';
  const title = el('h2', {}, `Heat map of ${count(matrix.names.length, 'item')}${against} under ${matrix.codec}`);
  const open = pairOpener(source.origin, 'items', matrix.columns ? 'against' : 'items');
  const map = heatMap(matrix, await jsonOf(source, 'heatmap'), open);
  return [el('div', 'card stack', title, map, downloads(source)), !matrix.columns && (await treeCard(matrix, source))];
}
