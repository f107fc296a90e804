// What the views of computations share.

import { callForm } from '../controls/form.js';
import { el } from '../lib/dom.js';
import { showResult } from '../results/result.js';

/**
 * @param {string} title
 * @param {string} summary
 * @param {...import('../lib/dom.js').Child} content
 */
export const page = (title, summary, ...content) => el('section', 'stack loose', el('div', {}, el('h1', {}, title), el('p', 'note', summary)), ...content);

/**
 * @param {{kind: string, title: string, summary: string} & Omit<import('../controls/form.js').Form, 'target' | 'answer'>} design
 * @returns {import('../main.js').View}
 */
export function computationView({ kind, title, summary, ...design }) {
  const form = callForm({ ...design, target: (options) => ({ path: kind, options }), answer: (call, signal) => showResult(kind, call, signal) });
  return { element: page(title, summary, form.element), show: form.show };
}
