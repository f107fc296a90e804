// A second computation within a result, such as a matrix's tree, with a small form for its own options.

import { optionField, setValue } from '../controls/fields.js';
import { curlPanel } from '../lib/curl.js';
import { el, nodes } from '../lib/dom.js';
import { problem, waiting, warnings } from '../lib/notices.js';
import { optionsOf } from '../lib/spec.js';
import { computed, jsonOf } from './source.js';

/**
 * Computes at once, and again whenever the form changes.
 * @param {object} design
 * @param {import('../lib/api.js').Call} design.call
 * @param {string[]} design.options Those that the form has.
 * @param {string} design.wait What to say meanwhile.
 * @param {import('api').Warning[]} design.known Warnings that are already on the page.
 * @param {(result: any, source: import('./source.js').Source) => Promise<import('../lib/dom.js').Child[]>} design.show
 * @param {AbortSignal} signal
 */
export function followUp({ call, options, wait, known, show }, signal) {
  const offered = options.flatMap((wanted) => optionsOf(call.path).filter(({ name }) => name === wanted));
  const form = el('form', `options ${call.path}-options`, ...offered.map((option) => optionField(option).element));
  const place = el('div', 'stack');
  let running = new AbortController();

  /** @type {import('../lib/notices.js').Healer} */
  function healer(cure) {
    if (cure === 'job' || !options.includes(cure.option)) return undefined;
    return () => {
      setValue(/** @type {HTMLInputElement} */ (form.elements.namedItem(cure.option)), cure.value);
      return run();
    };
  }

  async function run() {
    running.abort();
    running = new AbortController();
    const wanted = AbortSignal.any([signal, running.signal]);
    const given = [...new FormData(form)].flatMap(([option, value]) => (value ? [[option, String(value)]] : []));
    const ownCall = { ...call, options: { ...call.options, ...Object.fromEntries(given) } };
    place.replaceChildren(waiting(wait));
    try {
      const source = await computed(ownCall, wanted);
      /** @type {{warnings: import('api').Warning[]}} */
      const result = await jsonOf(source);
      const news = result.warnings.filter(({ code }) => !known.some((warning) => warning.code === code));
      const sections = await show(result, source);
      wanted.throwIfAborted();
      place.replaceChildren(...nodes([warnings(news, healer), ...sections, curlPanel(() => ownCall).element]));
    } catch (error) {
      if (!wanted.aborted) place.replaceChildren(problem(error, healer));
    }
  }

  form.onchange = run;
  form.onsubmit = (event) => event.preventDefault();
  run();
  return { form, place };
}
