// What the views of computations share.

import { callForm } from '../controls/form.js';
import { json, pathOf } from '../lib/api.js';
import { el } from '../lib/dom.js';
import { showResult } from '../results/result.js';
import { computed } from '../results/source.js';

/** @typedef {import('../controls/picker.js').Role} Role */

/** @type {Role} */
export const TEMPLATE = {
  field: 'given',
  title: 'Leave out a template',
  hint: 'Paste or drop what every input was given, such as starter code or the question. It then counts for nothing.',
  typed: true,
  many: true,
  corpus: 'given_corpus',
};

/** @type {Role} */
export const LABELS_FILE = {
  field: 'labels_file',
  title: 'Take labels from a table',
  hint: 'Drop a table of names and labels',
};

/** @type {Role} */
export const AGAINST = {
  field: 'against_files',
  title: 'Measure against other inputs',
  hint: 'Drop what to compare the inputs with, in place of each other',
  many: true,
  corpus: 'against',
};

/** @type {Map<string, import('../lib/api.js').Call>} The jobs that this tab has sent, with their files, by id. */
export const sentJobs = new Map();

/** @param {import('../controls/form.js').Run} run */
async function submitJob({ call, signal }) {
  /** @type {import('api').Job} */
  const job = await json({ ...call, headers: { Prefer: 'respond-async' } }, signal);
  sentJobs.set(job.id, call);
  location.hash = pathOf('jobs', job.id);
}

/**
 * @param {string} title
 * @param {string} summary
 * @param {...import('../lib/dom.js').Child} content
 */
export const page = (title, summary, ...content) =>
  el('section', 'stack loose', el('div', {}, el('h1', {}, title), el('p', 'note', summary)), ...content);

/**
 * @typedef {object} Computation
 * @property {string} title
 * @property {string} summary
 * @property {string} verb
 * @property {() => import('../controls/entries.js').Filling} example
 */

/**
 * @param {Computation & import('../controls/entries.js').Layout} design
 * @returns {import('../main.js').View}
 */
export function computationView({ title, summary, ...design }) {
  const form = callForm({
    ...design,
    target: (options) => ({ path: design.operation, options }),
    answer: async ({ call, signal, healer }) => showResult(await computed(call, signal), healer),
    submitJob,
  });
  return { element: page(title, summary, form.element), show: form.show };
}
