// Says who is signed in, and lets them sign out.

import { json, Refusal } from '../lib/api.js';
import { button, el } from '../lib/dom.js';
import { signOut, tokenEvents } from '../lib/token.js';

/** @param {HTMLElement} place */
export function showAccount(place) {
  async function refresh() {
    try {
      /** @type {import('api').Access} */
      const { role, token_id: id } = await json({ path: 'access' });
      if (role === 'open') return place.replaceChildren();
      const who = el(
        'span',
        { title: 'The start of the token’s SHA-256' },
        `Token ${id}, ${role === 'read' ? 'read only' : 'full access'}`,
      );
      place.replaceChildren(who, button('Sign out', signOut, 'small'));
    } catch (error) {
      // The view reports any other failure.
      if (error instanceof Refusal && error.status === 401) place.replaceChildren(button('Sign in', signOut, 'small'));
    }
  }
  tokenEvents.addEventListener('change', refresh);
  return refresh();
}
