// Keeps the bearer token for as long as the tab is open.

import { button, el } from './dom.js';
import { problem } from './notices.js';

const KEY = 'ncdserver-token';

export const token = () => sessionStorage.getItem(KEY) ?? '';

/** Fires `change` when the user gives a token. */
export const tokenEvents = new EventTarget();

/** Forgets the token, and all that the page was shown with it. */
export function signOut() {
  sessionStorage.removeItem(KEY);
  location.reload();
}

/** @type {Promise<boolean> | undefined} Calls that are refused together share one question. */
let asking;

/**
 * Resolves to whether the user gave a token.
 * @param {string} complaint What was wrong with the last one, if there was one.
 */
export const askForToken = (complaint) =>
  (asking ??= new Promise((resolve) => {
    const input = el('input', {
      type: 'password',
      required: true,
      autocomplete: 'off',
      pattern: '[ -~]+',
      title: 'A token is plain ASCII.',
    });
    const dialog = el('dialog', { ariaLabel: 'Token' });
    dialog.append(
      el(
        'form',
        { className: 'stack', method: 'dialog' },
        el('h2', {}, 'This server needs a token'),
        complaint && problem(complaint),
        el('label', 'field', 'Token', input),
        el('p', 'note', 'It is kept until you sign out or close this tab.'),
        el(
          'div',
          'actions',
          el('button', { className: 'primary', value: 'given' }, 'Sign in'),
          button('Cancel', () => dialog.close()),
        ),
      ),
    );
    dialog.onclose = () => {
      const given = dialog.returnValue === 'given';
      if (given) sessionStorage.setItem(KEY, input.value.trim());
      dialog.remove();
      asking = undefined;
      resolve(given);
      if (given) tokenEvents.dispatchEvent(new Event('change'));
    };
    document.body.append(dialog);
    dialog.showModal();
  }));
