// A place for one role's input: typed text, files or a corpus, whichever was given last.

import { button, el, name } from '../lib/dom.js';
import { attempt } from '../lib/notices.js';
import { count, size } from '../lib/words.js';
import { corpusField } from './fields.js';
import { chosenFiles, droppedFiles } from './files.js';

/** @typedef {Omit<import('../lib/api.js').Part, 'field'>} Chosen */

const MOST_NAMED = 12;

/**
 * @param {object} role
 * @param {string} role.field The name of its parts in a request.
 * @param {string} role.title
 * @param {string} role.hint
 * @param {boolean} [role.typed] Whether it takes typed text.
 * @param {boolean} [role.many] Whether it takes many files, and folders.
 * @param {string} [role.corpus] The option that names a corpus in its place.
 * @returns {import('./fields.js').Control}
 */
export function picker({ field, title, hint, typed, many, corpus }) {
  /** @type {Chosen[]} */
  let files = [];
  const text = el('textarea', { placeholder: hint, ariaLabel: title, rows: 5, spellcheck: false });
  const prompt = typed ? text : el('p', 'prompt', hint);
  const listing = el('div', { className: 'listing', role: 'status' });
  const stored = corpus ? corpusField(corpus, 'or a corpus') : undefined;
  const clear = button('Clear', () => {
    choose([]);
    element.querySelector('button')?.focus();
  }, 'small');

  /** @param {Chosen[]} chosen */
  function choose(chosen) {
    files = many ? chosen : chosen.slice(0, 1);
    if (stored && files.length > 0) stored.select.value = '';
    const bytes = files.reduce((sum, { content }) => sum + content.size, 0);
    listing.replaceChildren(el('strong', {}, `${count(files.length, 'file')}, ${size(bytes)}`),
      el('div', 'names', ...files.slice(0, MOST_NAMED).map((file) => name(file.name)), files.length > MOST_NAMED && '…'));
    listing.hidden = clear.hidden = files.length === 0;
    prompt.hidden = files.length > 0;
    element.dispatchEvent(new Event('input', { bubbles: true }));
  }

  /** @param {string} label */
  function chooser(label, webkitdirectory = false) {
    const input = el('input', { type: 'file', hidden: true, multiple: many, webkitdirectory });
    input.onchange = () => {
      choose(chosenFiles(input));
      input.value = ''; // so that the same file can be chosen again after it was edited
    };
    return el('span', {}, button(label, () => input.click(), 'small'), input);
  }

  const errors = el('div');
  const element = el('fieldset', { className: 'picker', name: field }, el('legend', {}, title), prompt, listing,
    el('div', 'actions', chooser(many ? 'Choose files' : 'Choose a file'), many && chooser('Choose a folder', true), clear, stored?.element), errors);
  element.ondragover = () => element.classList.add('over');
  element.ondragleave = () => element.classList.remove('over');
  element.ondrop = ({ dataTransfer }) => {
    element.classList.remove('over');
    errors.replaceChildren();
    if (dataTransfer?.types.includes('Files')) attempt(errors, async () => choose(await droppedFiles(dataTransfer)));
  };
  if (stored) {
    text.oninput = () => { stored.select.value = ''; };
    stored.select.onchange = () => choose([]);
  }
  choose([]);

  return {
    element,
    refresh: stored?.refresh,
    parts() {
      const isTyped = files.length === 0 && text.value !== '' && !stored?.select.value;
      return (isTyped ? [{ name: '', content: new Blob([text.value]), text: text.value }] : files).map((file) => ({ ...file, field }));
    },
    fill(parts) {
      const own = parts.filter((part) => part.field === field);
      text.value = own.find((part) => part.name === '')?.text ?? '';
      choose(own.filter((part) => part.name !== ''));
    },
  };
}
