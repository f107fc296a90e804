// Shows the server's drawing of a tree.

import { send, withOptions } from '../lib/api.js';
import { el } from '../lib/dom.js';
import { downloads } from './downloads.js';

/**
 * Fetches a result as SVG. In an img, it can run nothing and load nothing.
 * @param {import('../lib/api.js').Call} call
 * @param {string} alt
 * @param {AbortSignal} signal
 */
export async function drawing(call, alt, signal) {
  const src = URL.createObjectURL(await (await send(withOptions(call, { format: 'svg' }), signal)).blob());
  signal.addEventListener('abort', () => URL.revokeObjectURL(src));
  return el('div', { className: 'drawing', tabIndex: 0, role: 'group', ariaLabel: alt }, el('img', { src, alt }));
}

/**
 * @param {import('api').Tree} _
 * @param {import('./result.js').Source} source
 */
export const showTree = async (_, { call, signal }) => [
  el('div', 'card stack', el('h2', {}, 'Tree'), await drawing(call, 'The tree', signal), downloads('tree', call)),
];
