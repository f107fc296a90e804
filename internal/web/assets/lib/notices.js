// Shows errors, warnings and waiting.

import { button, el, name } from './dom.js';
import { choiceOf, titleOf, translated } from './vocabulary.js';
import { number, phrase } from './words.js';

/** @typedef {import('./vocabulary.js').Cure} Cure */

/** @typedef {(cure: Cure) => (() => unknown) | undefined} Healer Returns what applies a cure, where a form can. */

/**
 * Returns a message of the server's in the page's words, with a button for each cure that can be applied.
 * @param {string} message
 * @param {Healer} [healer]
 */
export function advice(message, healer) {
  const { text, cures } = translated(message);
  const buttons = cures.flatMap((cure) => {
    const apply = healer?.(cure);
    if (!apply) return [];
    const title = cure === 'job' ? 'Run as a job' : `${titleOf(cure.option)}: ${choiceOf(cure.option, cure.value)}`;
    return button(title, apply, 'small cure');
  });
  return [text, buttons.length > 0 && el('div', 'actions', el('span', 'note', 'Try again with'), ...buttons)];
}

/**
 * @param {unknown} error
 * @param {Healer} [healer]
 */
export const problem = (error, healer) =>
  el(
    'div',
    { className: 'notice problem', role: 'alert' },
    ...advice(error instanceof Error ? error.message : String(error), healer),
  );

/** @param {string} text */
export const waiting = (text) => el('p', { className: 'waiting', role: 'status' }, text);

/** @param {...import('./dom.js').Child} content */
export const remark = (...content) => el('div', { className: 'notice remark actions', role: 'status' }, ...content);

/**
 * @param {import('api').Warning[]} list
 * @param {Healer} [healer]
 */
export const warnings = (list, healer) =>
  list.length > 0 &&
  el(
    'div',
    'warnings',
    ...list.map((warning) => {
      const items = warning.items ?? [];
      const more = (warning.count ?? 0) - items.length;
      const [text, cures] = advice(warning.message, healer);
      return el(
        'div',
        'notice warning',
        el('strong', {}, `${phrase(warning.code)}: `),
        text,
        items.length > 0 && el('div', 'names', ...items.map(name), more > 0 && `and ${number(more)} more`),
        cures,
      );
    }),
  );

/** @param {unknown} error */
const isCancellation = (error) => error instanceof DOMException && error.name === 'AbortError';

/**
 * Shows in a place why an action failed, unless it was cancelled.
 * @param {HTMLElement} place
 * @param {() => Promise<unknown>} action
 */
export async function attempt(place, action) {
  try {
    await action();
  } catch (error) {
    if (!isCancellation(error)) place.replaceChildren(problem(error));
  }
}

const alerts = /** @type {HTMLElement} */ (document.querySelector('#alerts'));
addEventListener('hashchange', () => alerts.replaceChildren());

/**
 * Shows at the edge of the screen why an action failed, for a button that may be anywhere in a long list.
 * @param {string} what Such as "Delete a.txt".
 * @param {() => Promise<unknown>} action
 */
export async function attemptInSight(what, action) {
  alerts.replaceChildren();
  try {
    await action();
  } catch (error) {
    if (isCancellation(error)) return;
    const notice = problem(error);
    notice.prepend(el('strong', {}, name(what), ' failed. '));
    alerts.replaceChildren(
      notice,
      button('Dismiss', () => alerts.replaceChildren(), 'small'),
    );
  }
}
