// The controls for options. Each has its option's name, and an empty one is not sent, so the defaults are the server's.

import { json } from '../lib/api.js';
import { el } from '../lib/dom.js';

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {() => import('../lib/api.js').Part[]} [parts]
 * @property {(parts: import('../lib/api.js').Part[]) => void} [fill] Takes those that are for its field.
 * @property {(signal: AbortSignal) => Promise<unknown>} [refresh] Fetches its choices.
 */

/**
 * @param {string} label
 * @param {HTMLElement} input
 * @returns {Control}
 */
const field = (label, input) => ({ element: el('label', 'field', label, input) });

/**
 * @param {string} name
 * @param {string} label
 */
export const textField = (name, label, placeholder = '', defaultValue = '') =>
  field(label, el('input', { name, placeholder, defaultValue, autocomplete: 'off', spellcheck: false, autocapitalize: 'off' }));

/**
 * @param {string} name
 * @param {string} label
 * @param {[value: string, text: string][]} choices
 */
export const choiceField = (name, label, choices) => field(label, el('select', { name }, ...choices.map(([value, text]) => new Option(text, value))));

/** @type {import('api').CodecInfo[] | undefined} */
let knownCodecs;

/**
 * @param {AbortSignal} signal
 * @returns {Promise<import('api').CodecInfo[]>}
 */
export const codecs = async (signal) => knownCodecs ??= (await json({ path: 'codecs' }, signal)).codecs;

/** @returns {Control} */
export function codecField() {
  const select = el('select', { name: 'codec' });
  return {
    ...field('Codec', select),
    async refresh(signal) {
      const families = await codecs(signal);
      if (select.length > 0) return;
      select.append(...families.map((family) => el('optgroup', { label: family.name, title: family.summary },
        ...family.levels.toReversed().map(({ codec }) => new Option(codec, family.default ? '' : codec, family.default, family.default)))));
    },
  };
}

/** @returns {Control} */
export function codecsField() {
  const { element } = textField('codec', 'Codecs, with commas between', 'mix', 'mix,gzip,bzip2');
  const hint = element.appendChild(el('small'));
  element.classList.add('wide');
  return {
    element,
    async refresh(signal) {
      hint.textContent = `${(await codecs(signal)).map(({ name }) => name).join(', ')}; a level as in bzip2:1`;
    },
  };
}

/**
 * @param {string} name
 * @param {string} label
 * @returns {Control & {select: HTMLSelectElement}}
 */
export function corpusField(name, label) {
  const select = el('select', { name });
  const { element } = field(label, select);
  element.hidden = true;
  return {
    element,
    select,
    async refresh(signal) {
      /** @type {import('api').CorpusPage} */
      const { corpora } = await json({ path: 'corpora', options: { limit: '10000' } }, signal);
      const chosen = select.value;
      select.replaceChildren(new Option('none', ''), ...corpora.map((corpus) => new Option(corpus.name, corpus.name, false, corpus.name === chosen)));
      element.hidden = corpora.length === 0;
    },
  };
}

export const measureFields = () => [
  choiceField('formula', 'Formula', [['', 'max, as in the paper'], ['classic', 'classic, as in CompLearn'], ['min', 'min'], ['mean', 'mean']]),
  choiceField('prepare', 'Compare', [['', 'contents, however saved'], ['none', 'the bytes as sent']]),
  textField('separator', 'Separator', 'none'),
  textField('overhead', 'Overhead', 'include'),
];

export const itemFields = () => [
  choiceField('labels', 'Label files', [['folder', 'by their folder'], ['', 'not at all']]),
  choiceField('split', 'Archives, FASTA, tables', [['', 'split into items'], ['none', 'keep whole']]),
  textField('text_column', 'Column of texts', 'text'),
  textField('label_column', 'Column of labels', 'label'),
  textField('name_column', 'Column of names', 'name'),
  textField('delimiter', 'Delimiter', 'by the file name'),
];
