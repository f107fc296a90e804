// Browses one corpus: filters its members, previews them, and changes their labels.

import { json, pathOf, send } from '../lib/api.js';
import { curlPanel } from '../lib/curl.js';
import { button, el, findBox, item, name, nodes, opener, overlay } from '../lib/dom.js';
import { attempt, attemptInSight, waiting } from '../lib/notices.js';
import { pagedTable, rowAction } from '../lib/pages.js';
import { save } from '../lib/save.js';
import { count, number, size } from '../lib/words.js';

/** @typedef {import('api').Member} Member */

const MOST_LABELS = 40;

/** In characters. */
const [ROW_EXCERPT, PREVIEW] = [160, 10_000];

/**
 * @param {string} corpusName
 * @returns {import('../main.js').View}
 */
export function corpusView(corpusName) {
  const corpusPath = pathOf('corpora', corpusName);
  /** @param {Member} member */
  const pathTo = (member) => `${corpusPath}/objects/${pathOf(member.name)}`;
  const filter = { name: '', label: '' };
  const call = () => ({
    path: `${corpusPath}/objects`,
    options: {
      excerpt: String(ROW_EXCERPT),
      ...Object.fromEntries(Object.entries(filter).filter(([, value]) => value)),
    },
  });
  const list = pagedTable({
    call,
    key: 'objects',
    columns: ['Member', 'Label', { number: 'Size' }, { number: '' }],
    cells,
    empty: () => (filter.name || filter.label ? 'No member matches.' : 'This corpus is empty.'),
  });
  const curl = curlPanel(call);
  const summary = el('div', 'stack');
  const labelChoice = el('select', { name: 'label' });
  const knownLabels = el('datalist', { id: 'labels' });
  let mounted = true;

  /** @param {Partial<typeof filter>} change */
  function narrow(change) {
    Object.assign(filter, change);
    curl.refresh();
    return attemptInSight('Filtering', list.loadFirstPage);
  }
  labelChoice.onchange = () => narrow({ label: labelChoice.value });

  /** @param {Member} member */
  function preview(member) {
    const place = el('div', 'stack', waiting('Reading…'));
    const signal = overlay([name(member.name)], place);
    return attempt(place, async () => {
      const text = await (await send({ path: `${corpusPath}/excerpts/${pathOf(member.name)}` }, signal)).text();
      const note =
        [...text].length > PREVIEW
          ? `The first ${number(PREVIEW)} characters, as they are compared.`
          : 'As it is compared.';
      place.replaceChildren(
        ...nodes([text && el('bdi', 'preview', text), el('p', 'note', text ? note : 'It holds no text.')]),
      );
    });
  }

  /** @param {Member} member */
  function labelEditor(member) {
    const input = el('input', { value: member.label ?? '', ariaLabel: `Label of ${member.name}`, autocomplete: 'off' });
    input.setAttribute('list', knownLabels.id);
    const edit = Object.assign(
      opener(member.label ? name(member.label) : el('em', {}, 'none'), () => {
        input.value = member.label ?? '';
        toggle(true);
      }),
      { ariaLabel: `Edit the label of ${member.name}`, title: 'Edit the label' },
    );
    edit.classList.add('editable');
    const form = el(
      'form',
      { className: 'actions field', hidden: true },
      input,
      el('button', 'small', 'Save'),
      button('Cancel', () => toggle(false), 'small'),
    );

    /** @param {boolean} isEditing */
    function toggle(isEditing) {
      [form.hidden, edit.hidden] = [!isEditing, isEditing];
      (isEditing ? input : edit).focus();
    }
    form.onkeydown = ({ key }) => {
      if (key === 'Escape') toggle(false);
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      attemptInSight(`Labelling ${member.name}`, async () => {
        await send({ method: 'PATCH', path: pathTo(member), body: { label: input.value.trim() } });
        toggle(false);
        await refresh();
      });
    };
    return el('div', {}, edit, form);
  }

  /**
   * @param {Member} member
   * @returns {import('../lib/dom.js').Child[]}
   */
  function cells(member) {
    const path = pathTo(member);
    const download = rowAction('Download', member.name, async () =>
      save(await (await send({ path })).blob(), member.name),
    );
    const remove = rowAction('Delete', member.name, async () => {
      if (!confirm(`Delete ${member.name}?`)) return;
      await send({ method: 'DELETE', path });
      await refresh();
    });
    return [
      item(member, () => preview(member)),
      mounted ? name(member.label ?? '') : labelEditor(member),
      size(member.bytes),
      el('span', 'row-actions', download, !mounted && remove),
    ];
  }

  async function refresh() {
    /** @type {import('api').Corpus} */
    const corpus = await json({ path: corpusPath });
    const labels = Object.entries(corpus.labels ?? {});
    mounted = corpus.mounted;
    summary.replaceChildren(
      ...nodes([
        el(
          'p',
          'note',
          `${count(corpus.objects, 'member')}, ${size(corpus.bytes)}${mounted ? ', in a read-only folder' : ''}.`,
        ),
        labels.length > 0 &&
          el(
            'div',
            'names',
            ...labels
              .slice(0, MOST_LABELS)
              .map(([label, members]) => el('span', {}, name(label), `: ${number(members)}`)),
            labels.length > MOST_LABELS && '…',
          ),
      ]),
    );
    if (!labels.some(([label]) => label === filter.label)) filter.label = '';
    labelChoice.replaceChildren(
      new Option('any', ''),
      ...labels.map(([label]) => new Option(label, label, false, label === filter.label)),
    );
    knownLabels.replaceChildren(...labels.map(([label]) => new Option(label)));
    await list.load();
  }

  return {
    element: el(
      'section',
      'stack loose',
      el('div', {}, el('h1', {}, el('a', { href: '#corpora' }, 'Corpora'), ' / ', name(corpusName)), summary),
      el(
        'div',
        'card stack',
        el(
          'div',
          'actions filters',
          findBox('Find a name', (typed) => narrow({ name: typed })),
          el('label', 'field', 'Label', labelChoice),
        ),
        list.element,
        knownLabels,
        curl.element,
      ),
    ),
    show: refresh,
  };
}
