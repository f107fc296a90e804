// Fetches a result, of a direct call or of a job alike, and shows it in the way of its kind.

import { send, withOptions } from '../lib/api.js';
import { el } from '../lib/dom.js';
import { warnings } from '../lib/notices.js';
import { size } from '../lib/words.js';
import { showAudit } from './audit.js';
import { showDistance } from './distance.js';
import { downloads } from './downloads.js';
import { showExplanation } from './explanation.js';
import { showMatrix } from './matrix.js';
import { showSearch } from './search.js';
import { showSweep } from './sweep.js';
import { showTree } from './tree.js';

/**
 * @typedef {object} Source Where a result came from.
 * @property {import('../lib/api.js').Call} call Gives it again, in any format.
 * @property {Blob} answer Its JSON.
 * @property {AbortSignal} signal Ends when it is no longer wanted.
 */

/** @typedef {import('../lib/dom.js').Child[]} Sections */

/** @type {Record<string, (result: any, source: Source) => Sections | Promise<Sections>>} */
const VIEWS = { ncd: showDistance, sweep: showSweep, audit: showAudit, explain: showExplanation, matrix: showMatrix, tree: showTree, search: showSearch };

/** About 2,500 items of a matrix. Much more would exhaust a tab. */
const LARGEST_SHOWN = 128 << 20;

/**
 * @param {Response} response
 * @returns {Promise<Blob | undefined>} Nothing where it is too large to show.
 */
async function readShowable(response) {
  const reader = response.body?.getReader();
  const pieces = [];
  for (let bytes = 0, read; (read = await reader?.read()) && !read.done;) {
    if ((bytes += read.value.length) > LARGEST_SHOWN) return void await reader?.cancel();
    pieces.push(read.value);
  }
  return new Blob(pieces);
}

/**
 * @param {string} kind
 * @param {import('../lib/api.js').Call} call
 * @param {AbortSignal} signal
 */
export async function showResult(kind, call, signal) {
  const answer = await readShowable(await send(withOptions(call, { format: 'json' }), signal));
  if (!answer) {
    return el('div', 'card stack', el('p', {}, `The result is over ${size(LARGEST_SHOWN)}, too large to show here.`), downloads(kind, call));
  }
  const result = JSON.parse(await answer.text());
  const sections = await VIEWS[kind](result, { call, answer, signal });
  signal.throwIfAborted();
  return el('div', 'stack loose', warnings(result.warnings), ...sections);
}
