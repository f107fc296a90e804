// Browses one corpus.

import { json, pathOf, send } from '../lib/api.js';
import { curlPanel } from '../lib/curl.js';
import { el, name, nodes } from '../lib/dom.js';
import { pagedTable } from '../lib/pages.js';
import { save } from '../lib/save.js';
import { count, number, size } from '../lib/words.js';

const MOST_LABELS = 40;

/**
 * @param {string} corpusName
 * @returns {import('../main.js').View}
 */
export function corpusView(corpusName) {
  const call = { path: pathOf('corpora', corpusName, 'objects') };
  const summary = el('div', 'stack');
  const list = pagedTable({ call, key: 'objects', columns: ['Name', 'Label', { number: 'Size' }, { number: '' }], cells, empty: 'This corpus is empty.' });
  let mounted = true;

  /**
   * @param {import('api').Member} member
   * @returns {import('../lib/dom.js').Child[]}
   */
  function cells(member) {
    const path = `${call.path}/${pathOf(member.name)}`;
    const download = list.action('Download', member.name, async () => save(await (await send({ path })).blob(), member.name));
    const remove = list.action('Delete', member.name, async () => {
      if (!confirm(`Delete ${member.name}?`)) return;
      await send({ method: 'DELETE', path });
      remove.closest('tr')?.remove();
      await summarize();
    });
    return [name(member.name), name(member.label ?? ''), size(member.bytes), el('span', 'row-actions', download, !mounted && remove)];
  }

  async function summarize() {
    /** @type {import('api').Corpus} */
    const corpus = await json({ path: pathOf('corpora', corpusName) });
    const labels = Object.entries(corpus.labels ?? {});
    mounted = corpus.mounted;
    summary.replaceChildren(...nodes([
      el('p', 'note', `${count(corpus.objects, 'object')}, ${size(corpus.bytes)}${mounted ? ', in a read-only folder' : ''}.`),
      labels.length > 0 && el('div', 'names', ...labels.slice(0, MOST_LABELS).map(([label, objects]) => el('span', {}, name(label), `: ${number(objects)}`)),
        labels.length > MOST_LABELS && '…'),
    ]));
  }

  return {
    element: el('section', 'stack loose',
      el('div', {}, el('h1', {}, el('a', { href: '#corpora' }, 'Corpora'), ' / ', name(corpusName)), summary),
      el('div', 'card stack', list.element, curlPanel(() => call).element)),
    show: () => summarize().then(() => list.load()),
  };
}
