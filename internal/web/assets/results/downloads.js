// Offers a result in each of its formats.

import { send, withOptions } from '../lib/api.js';
import { button, el, nodes } from '../lib/dom.js';
import { attempt, waiting, warnings } from '../lib/notices.js';
import { save } from '../lib/save.js';

/** @type {Record<string, string[]>} */
const FORMATS = {
  ncd: ['JSON'],
  sweep: ['HTML', 'SVG', 'CSV', 'JSON'],
  audit: ['HTML', 'JSON'],
  explain: ['HTML', 'JSON'],
  matrix: ['SVG', 'CSV', 'PHYLIP', 'NEXUS', 'CompLearn', 'NPY', 'JSON'],
  tree: ['SVG', 'Newick', 'NEXUS', 'DOT', 'JSON'],
  search: ['CSV', 'JSON'],
};

/**
 * @param {string} kind
 * @param {import('../lib/api.js').Call} call
 */
export function downloads(kind, call) {
  const status = el('div');
  /** @param {string} format */
  async function download(format) {
    status.replaceChildren(waiting('Preparing the file…'));
    const response = await send(withOptions(call, { format }));
    save(await response.blob(), `${kind}.${format}`);
    /** @type {import('api').Warning[]} */
    const all = JSON.parse(response.headers.get('NCD-Warnings') ?? '[]');
    status.replaceChildren(...nodes([warnings(all.filter(({ code }) => code === 'renamed'))]));
  }
  const buttons = FORMATS[kind].map((title) => button(title, () => attempt(status, () => download(title.toLowerCase())), 'small'));
  return el('div', 'stack', el('div', { className: `actions downloads of-${kind}`, role: 'group', ariaLabel: 'Download' }, el('span', 'note', 'Download'), ...buttons), status);
}
