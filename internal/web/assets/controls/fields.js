// The controls for options. Each has its option's name. An empty one is not sent, so the defaults are the server's.

import { json } from '../lib/api.js';
import { el } from '../lib/dom.js';
import { choiceOf, titleOf, WORDING } from '../lib/vocabulary.js';

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {(signal: AbortSignal) => Promise<unknown>} [refresh] Fetches its choices.
 */

/** @typedef {HTMLInputElement | HTMLSelectElement} Input */

/**
 * @param {string} label
 * @param {Input} input
 */
const field = (label, input) => ({ element: el('label', 'field', label, input), input });

/**
 * @param {string} name
 * @param {string} label
 */
export const textField = (name, label, placeholder = '', defaultValue = '') =>
  field(
    label,
    el('input', { name, placeholder, defaultValue, autocomplete: 'off', spellcheck: false, autocapitalize: 'off' }),
  );

/**
 * @param {import('../lib/spec.js').Option} option
 * @param {string} initial
 */
function choiceField({ name, schema }, initial) {
  const usual = String(schema.default ?? '');
  const values = schema.enum ?? ['false', 'true'];
  const choices = (usual ? values : ['', ...values]).map((value) => {
    const isInitial = value === (initial || usual);
    const choice = new Option(
      value ? choiceOf(name, value) : 'automatic',
      value === usual ? '' : value,
      isInitial,
      isInitial,
    );
    choice.dataset.value = value;
    return choice;
  });
  return field(titleOf(name), el('select', { name }, ...choices));
}

/**
 * Makes the control that suits an option's type.
 * @param {import('../lib/spec.js').Option} option
 * @param {string} initial Its value at the start, where that is not the server's default.
 * @returns {Control}
 */
export function optionField(option, initial = '') {
  const { name, schema, description } = option;
  if (name === 'codec') return initial ? codecsField(initial) : codecField();
  const placeholder = WORDING[name]?.placeholder ?? String(schema.default ?? '');
  const control =
    schema.enum || schema.type === 'boolean'
      ? choiceField(option, initial)
      : textField(name, titleOf(name), placeholder, initial);
  control.element.title = description.replaceAll('`', '');
  return control;
}

/**
 * Gives a control a value as the API spells it. A list that lacks it gains it.
 * @param {Input} input
 * @param {string} value
 */
export function setValue(input, value) {
  if (input instanceof HTMLInputElement) {
    input.value = value;
    return;
  }
  const choice = [...input.options].find((option) => option.value === value || option.dataset.value === value);
  (choice ?? input.appendChild(new Option(value))).selected = true;
}

/** @type {import('api').CodecInfo[] | undefined} */
let knownCodecs;

/**
 * @param {AbortSignal} signal
 * @returns {Promise<import('api').CodecInfo[]>}
 */
export const codecs = async (signal) => (knownCodecs ??= (await json({ path: 'codecs' }, signal)).codecs);

/** @returns {Control} */
function codecField() {
  const select = el('select', { name: 'codec' });
  /**
   * @param {string} codec
   * @param {boolean} isDefault
   */
  function choice(codec, isDefault) {
    const option = new Option(codec, isDefault ? '' : codec, isDefault, isDefault);
    option.dataset.value = codec;
    return option;
  }
  return {
    ...field('Codec', select),
    async refresh(signal) {
      const families = await codecs(signal);
      if (select.querySelector('optgroup')) return;
      select.append(
        ...families.map((family) =>
          el(
            'optgroup',
            { label: family.name, title: family.summary },
            ...family.levels.toReversed().map(({ codec }) => choice(codec, family.default)),
          ),
        ),
      );
    },
  };
}

/**
 * @param {string} initial
 * @returns {Control}
 */
function codecsField(initial) {
  const { element } = textField('codec', 'Codecs, with commas between', 'mix', initial);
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
 * @returns {Control & {input: Input}}
 */
export function corpusField(name) {
  const select = el('select', { name }, new Option('none', ''));
  const control = field('or a corpus', select);
  control.element.hidden = true;
  return {
    ...control,
    async refresh(signal) {
      /** @type {import('api').CorpusPage} */
      const { corpora } = await json({ path: 'corpora', options: { limit: '10000' } }, signal);
      const chosen = select.value;
      select.replaceChildren(
        new Option('none', ''),
        ...corpora.map((corpus) => new Option(corpus.name, corpus.name, false, corpus.name === chosen)),
      );
      control.element.hidden = corpora.length === 0;
      if (select.value !== chosen) select.dispatchEvent(new Event('input', { bubbles: true })); // it has been deleted
    },
  };
}
