// Shows errors, warnings and waiting.

import { el, name } from './dom.js';
import { phrase } from './words.js';

/** @param {unknown} error */
export const problem = (error) => el('p', { className: 'notice problem', role: 'alert' }, error instanceof Error ? error.message : String(error));

/** @param {string} text */
export const waiting = (text) => el('p', { className: 'waiting', role: 'status' }, text);

/** @param {import('api').Warning[]} list Each message names its cure. */
export const warnings = (list) => list.length > 0 && el('div', 'warnings', ...list.map((warning) => {
  const items = warning.items ?? [];
  const more = (warning.count ?? 0) - items.length;
  return el('div', 'notice warning',
    el('strong', {}, `${phrase(warning.code)}: `), warning.message,
    items.length > 0 && el('div', 'names', ...items.map(name), more > 0 && `and ${more} more`));
}));

/**
 * Shows in a place why an action failed, unless it was cancelled.
 * @param {HTMLElement} place
 * @param {() => Promise<unknown>} action
 */
export async function attempt(place, action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof DOMException && error.name === 'AbortError')) place.replaceChildren(problem(error));
  }
}
