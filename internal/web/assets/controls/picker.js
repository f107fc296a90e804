// A place for one role's input. A corpus goes before files, and files before typed text, but none erases another.

import { button, el, name, nodes } from '../lib/dom.js';
import { attempt } from '../lib/notices.js';
import { count, number, size } from '../lib/words.js';
import { corpusField } from './fields.js';
import { belowCommonFolder, chosenFiles, droppedFiles, merged } from './files.js';

/** @typedef {import('../lib/api.js').Part} Part */
/** @typedef {import('./files.js').Chosen} Chosen */
/** @typedef {import('./files.js').Choice} Choice */

/**
 * @typedef {object} Role
 * @property {string} field The name of its parts in a request.
 * @property {string} title
 * @property {string} hint
 * @property {string} [missing] What to say where it is left empty. Without this, it may be.
 * @property {boolean} [typed] Whether it takes typed text.
 * @property {boolean} [many] Whether it takes many files, and folders.
 * @property {boolean} [keepsFolder] Whether names start with the chosen folder's, even where all have it.
 * @property {string} [corpus] The option that names a corpus in its place.
 */

const MOST_NAMED = 12;

/** @param {Role} role */
export function picker(role) {
  const { field, title, hint, typed, many, corpus } = role;
  /** @type {Chosen[]} */
  let files = [];
  const text = el('textarea', { placeholder: hint, ariaLabel: title, rows: 5, spellcheck: false });
  const prompt = typed ? text : el('p', 'prompt', hint);
  const listing = el('div', { className: 'listing', role: 'status' });
  const errors = el('div');
  const leftOut = el('div', { className: 'note names left-out', role: 'status', hidden: true });
  const stored = corpus ? corpusField(corpus) : undefined;
  const storedName = () => stored?.input.value ?? '';
  const clear = button('Clear', () => remove(files), 'small clear');

  /** @param {Chosen} file */
  function chip(file) {
    const cross = Object.assign(
      button('×', () => remove([file]), 'cross'),
      { ariaLabel: `Remove ${file.name}` },
    );
    return el('span', {}, name(file.name), cross);
  }

  function draw() {
    const bytes = files.reduce((sum, { content }) => sum + content.size, 0);
    const unnamed = files.length - MOST_NAMED;
    listing.replaceChildren(
      ...nodes(
        storedName()
          ? [el('strong', {}, 'The corpus “', name(storedName()), '”')]
          : [
              el('strong', {}, `${count(files.length, 'file')}, ${size(bytes)}`),
              el('div', 'names', ...files.slice(0, MOST_NAMED).map(chip), unnamed > 0 && `and ${number(unnamed)} more`),
            ],
      ),
    );
    prompt.hidden = files.length > 0 || storedName() !== '';
    listing.hidden = !prompt.hidden;
    clear.hidden = files.length === 0 || storedName() !== '';
  }

  /** @param {string[]} hidden */
  function nameHidden(hidden) {
    const unnamed = hidden.length - MOST_NAMED;
    const names = hidden.slice(0, MOST_NAMED).map(name);
    leftOut.replaceChildren(...nodes(['Left out as hidden:', ...names, unnamed > 0 && `and ${number(unnamed)} more`]));
    leftOut.hidden = hidden.length === 0;
  }

  /** @param {Chosen[]} chosen */
  function hold(chosen) {
    files = chosen;
    if (files.length === 0) nameHidden([]);
    draw();
    element.dispatchEvent(new Event('input', { bubbles: true }));
  }

  /** @param {Chosen[]} unwanted */
  function remove(unwanted) {
    const gone = new Set(unwanted);
    hold(files.filter((file) => !gone.has(file)));
    element.querySelector('button')?.focus();
  }

  /** Choices are taken one after another, since reading a folder takes a while. */
  let adding = Promise.resolve();

  /** @param {Choice | Promise<Choice>} choice */
  function add(choice) {
    errors.replaceChildren();
    adding = adding.then(() =>
      attempt(errors, async () => {
        const { files: chosen, hidden } = await choice;
        if (!many && chosen.length > 1) throw new Error(`This takes one file, and was given ${chosen.length}.`);
        nameHidden(hidden);
        if (chosen.length === 0) return;
        if (stored) stored.input.value = '';
        hold(many ? await merged(files, chosen) : chosen);
      }),
    );
  }

  /** @param {string} label */
  function chooser(label, webkitdirectory = false) {
    const input = el('input', { type: 'file', hidden: true, multiple: many, webkitdirectory });
    input.onchange = () => {
      add(chosenFiles(input));
      input.value = ''; // so that the same file can be chosen again after it was edited
    };
    return el(
      'span',
      {},
      button(label, () => input.click(), 'small'),
      input,
    );
  }

  const element = el(
    'fieldset',
    { className: 'picker', name: `${field}-picker` },
    el('legend', {}, title),
    prompt,
    listing,
    leftOut,
    el(
      'div',
      'actions',
      chooser(many ? 'Add files' : 'Choose a file'),
      many && chooser('Add a folder', true),
      clear,
      stored?.element,
    ),
    errors,
  );
  element.ondragover = () => element.classList.add('over');
  element.ondragleave = () => element.classList.remove('over');
  element.ondrop = ({ dataTransfer }) => {
    element.classList.remove('over');
    if (dataTransfer?.types.includes('Files')) add(droppedFiles(dataTransfer));
  };
  stored?.input.addEventListener('input', draw);
  draw();

  /** @returns {Chosen[]} A text has no name. */
  const typedText = () => (text.value === '' ? [] : [{ name: '', content: new Blob([text.value]), text: text.value }]);

  /** @param {Chosen[]} chosen */
  const asParts = (chosen) => chosen.map((file) => ({ ...file, field }));

  return {
    role,
    element,
    refresh: stored?.refresh,
    isEmpty: () => files.length === 0 && text.value === '' && !storedName(),
    /** What a call sends. */
    parts() {
      if (storedName()) return [];
      if (files.length === 0) return asParts(typedText());
      return asParts(role.keepsFolder ? files : belowCommonFolder(files));
    },
    /** All that it holds, for fill. */
    held: () => asParts([...typedText(), ...files]),
    /** @param {Part[]} parts It takes those that are for its field. */
    fill(parts) {
      const own = parts.filter((part) => part.field === field);
      text.value = own.find((part) => part.name === '')?.text ?? '';
      nameHidden([]);
      hold(own.filter((part) => part.name !== ''));
    },
  };
}
