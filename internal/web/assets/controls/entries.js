// What the user enters for one operation: its inputs, and a field for each option that the API has for it.

import { el } from '../lib/dom.js';
import { optionsOf } from '../lib/spec.js';
import { optionField, setValue } from './fields.js';
import { picker } from './picker.js';

/**
 * @typedef {object} Layout
 * @property {string} operation Its path below /v1, as the API's description spells it.
 * @property {import('./picker.js').Role[]} inputs
 * @property {import('./picker.js').Role[]} [moreInputs] Each is folded away under its title.
 * @property {string[]} options Those that are in sight. The others are folded away.
 * @property {Record<string, string>} [initial] Values to start with, in place of the server's defaults.
 * @property {import('./fields.js').Control[]} [ownFields] Fields that are no options of the operation.
 */

/** @typedef {Pick<import('../lib/api.js').Call, 'parts' | 'options'>} Filling */

/**
 * Fills a form with the controls of a layout.
 * @param {HTMLFormElement} form
 * @param {Layout} layout
 */
export function entries(form, { operation, inputs, moreInputs = [], options, initial = {}, ownFields = [] }) {
  const [mainPickers, morePickers] = [inputs.map(picker), moreInputs.map(picker)];
  const pickers = [...mainPickers, ...morePickers];
  const offered = optionsOf(operation).filter(({ name }) => !pickers.some(({ role }) => role.corpus === name));
  /** @param {import('../lib/spec.js').Option} option */
  const fieldOf = (option) => optionField(option, { labels: 'folder', ...initial }[option.name]);
  const mainFields = [
    ...ownFields,
    ...options.flatMap((wanted) => offered.filter(({ name }) => name === wanted)).map(fieldOf),
  ];
  const moreFields = offered.filter(({ name }) => !options.includes(name)).map(fieldOf);

  /** @param {import('./fields.js').Control[]} controls */
  const elements = (controls) => controls.map((control) => control.element);
  const folds = [
    ...morePickers.map((input) => fold(input.role.title, input.element, () => (input.isEmpty() ? '' : 'in use'))),
    fold('More options', el('div', 'options', ...elements(moreFields)), () => changedAmong(moreFields)),
  ];
  form.append(
    el('div', 'inputs', ...elements(mainPickers)),
    el('div', 'options', ...elements(mainFields)),
    el('div', 'folds', ...folds.map(({ element }) => element)),
  );
  form.addEventListener('input', () => folds.forEach(({ mark }) => mark()));

  /** @param {string} option */
  function input(option) {
    const found = form.elements.namedItem(option);
    return found instanceof HTMLInputElement || found instanceof HTMLSelectElement ? found : undefined;
  }

  const values = () => Object.fromEntries([...new FormData(form)].map(([option, value]) => [option, String(value)]));

  /** @param {Record<string, string>} settings */
  function set(settings) {
    for (const [option, value] of Object.entries(settings)) {
      const control = input(option);
      if (control) setValue(control, value);
    }
    form.dispatchEvent(new Event('input'));
  }

  return {
    input,
    set,
    /** @param {AbortSignal} signal */
    refresh: (signal) =>
      Promise.all([...pickers, ...mainFields, ...moreFields].map((control) => control.refresh?.(signal))),
    /** Returns the first input that is needed and empty. */
    missing: () => pickers.find((candidate) => candidate.role.missing && candidate.isEmpty()),
    isEmpty: () => pickers.every((candidate) => candidate.isEmpty()),
    /** Returns what a call sends. */
    given: () => ({
      options: Object.fromEntries(Object.entries(values()).filter(([, value]) => value !== '')),
      parts: pickers.flatMap((each) => each.parts()),
    }),
    /** @returns {Filling} All that was entered, for fill. */
    held: () => ({ options: values(), parts: pickers.flatMap((each) => each.held()) }),
    /** @param {Filling} filling */
    fill({ parts = [], options: settings = {} }) {
      form.reset();
      set(settings);
      for (const each of pickers) each.fill(parts);
    },
  };
}

/**
 * Folds controls away. Their heading says when they are in use, so that nothing acts unseen.
 * @param {string} title
 * @param {HTMLElement} content
 * @param {() => string} use
 */
function fold(title, content, use) {
  const badge = el('span', { className: 'state running', hidden: true });
  function mark() {
    badge.textContent = use();
    badge.hidden = badge.textContent === '';
  }
  return { element: el('details', {}, el('summary', {}, title, ' ', badge), content), mark };
}

/**
 * Names the fields that differ from how they started.
 * @param {import('./fields.js').Control[]} fields
 */
function changedAmong(fields) {
  const changed = fields.filter(({ element }) => {
    const input = element.querySelector('input');
    return input
      ? input.value !== input.defaultValue
      : !element.querySelector('select')?.selectedOptions[0]?.defaultSelected;
  });
  return changed.map(({ element }) => element.firstChild?.textContent).join(', ');
}
