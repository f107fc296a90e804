// A form that makes one call: it sends, cancels, shows the curl line, and puts a refusal by its cause.

import { json, Refusal } from '../lib/api.js';
import { curlPanel } from '../lib/curl.js';
import { button, el } from '../lib/dom.js';
import { problem, waiting } from '../lib/notices.js';

/** @typedef {import('../lib/api.js').Call} Call */
/** @typedef {import('./fields.js').Control} Control */

/**
 * @typedef {object} Form
 * @property {string} verb
 * @property {(options: Record<string, string>) => Pick<Call, 'path' | 'options'>} target
 * @property {Control[]} inputs
 * @property {Control[]} options
 * @property {Control[]} [moreOptions]
 * @property {() => Pick<Call, 'parts' | 'options'>} example
 * @property {boolean} [offersJob]
 * @property {(call: Call, signal: AbortSignal) => Promise<Node>} answer The signal ends when the next call starts.
 */

/** The options that these refusals are about. Others name theirs in words. */
const OPTION_OF = new Map([['unknown_codec', 'codec'], ['unknown_level', 'codec'], ['unknown_corpus', 'corpus'], ['empty_corpus', 'corpus']]);

/**
 * @param {HTMLFormElement} form
 * @param {unknown} error
 * @returns {boolean} Whether the error is about one of the form's options.
 */
function showByOption(form, error) {
  const option = error instanceof Refusal && (OPTION_OF.get(error.code) ?? /^option (\w+) /.exec(error.message)?.[1]);
  const input = option && form.elements.namedItem(option);
  if (!(input instanceof HTMLInputElement || input instanceof HTMLSelectElement)) return false;
  input.ariaInvalid = 'true';
  input.closest('.field')?.after(problem(error));
  input.closest('details')?.setAttribute('open', '');
  input.focus();
  return true;
}

/**
 * @param {Form} design
 * @returns {import('../main.js').View}
 */
export function callForm({ verb, target, inputs, options, moreOptions = [], example, offersJob, answer }) {
  /** @param {Control[]} controls */
  const elements = (controls) => controls.map((control) => control.element);
  const status = el('div');
  const result = el('div', 'result');
  const curl = curlPanel(call);
  let running = new AbortController();
  const cancel = Object.assign(button('Cancel', () => running.abort()), { hidden: true });
  const form = el('form', { className: 'card stack', oninput: curl.refresh },
    el('div', 'inputs', ...elements(inputs)),
    el('div', 'options', ...elements(options)),
    moreOptions.length > 0 && el('details', {}, el('summary', {}, 'More options'), el('div', 'options', ...elements(moreOptions))),
    status,
    el('div', 'actions', el('button', 'primary', verb), offersJob && button('Run as a job', () => run(true), 'job'), button('Try an example', runExample, 'example'), cancel),
    curl.element);
  form.onsubmit = (event) => {
    event.preventDefault();
    run(false);
  };

  /** @returns {Call} */
  function call() {
    const given = [...new FormData(form)].filter(([, value]) => value !== '').map(([option, value]) => [option, String(value)]);
    return { method: 'POST', ...target(Object.fromEntries(given)), parts: inputs.flatMap((input) => input.parts?.() ?? []) };
  }

  function runExample() {
    const filling = example();
    form.reset();
    for (const input of inputs) input.fill?.(filling.parts ?? []);
    for (const [option, value] of Object.entries(filling.options ?? {})) Object.assign(form.elements.namedItem(option) ?? {}, { value });
    form.dispatchEvent(new Event('input'));
    return run(false);
  }

  /** @param {boolean} asJob */
  async function run(asJob) {
    running.abort();
    const own = running = new AbortController();
    for (const old of form.querySelectorAll('.problem')) old.remove();
    for (const old of form.querySelectorAll('[aria-invalid]')) old.ariaInvalid = null;
    result.replaceChildren(waiting('Working…'));
    cancel.hidden = false;
    try {
      if (asJob) location.hash = `jobs/${(await json({ ...call(), asJob }, own.signal)).id}`;
      result.replaceChildren(asJob ? '' : await answer(call(), own.signal));
      result.firstElementChild?.firstElementChild?.scrollIntoView({ block: 'nearest' });
    } catch (error) {
      if (own !== running) return;
      result.replaceChildren();
      if (!own.signal.aborted && !showByOption(form, error)) status.replaceChildren(problem(error));
    }
    cancel.hidden = true;
  }

  return {
    element: el('div', 'stack loose', form, result),
    show: (signal) => Promise.all([...inputs, ...options].map((control) => control.refresh?.(signal))),
  };
}
