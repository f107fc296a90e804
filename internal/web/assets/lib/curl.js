// Writes a call as a command for a POSIX shell.

import { urlOf } from './api.js';
import { button, el } from './dom.js';
import { token } from './token.js';

/** @typedef {import('./api.js').Call} Call */

/** @param {string} text */
const forShell = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {string} text Without quotes, curl gives a meaning to @ < ; and , in a form's value. */
const forForm = (text) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** @param {import('./api.js').Part} part */
function formValue({ field, name, text }) {
  const content = text === undefined ? `@${forForm(name)}` : forForm(text);
  const namesItself = text === undefined ? !name.includes('/') : name === '';
  return `${field}=${content}${namesItself ? '' : `;filename=${forForm(name)}`}`;
}

/** @param {Call} call */
function curl(call) {
  const parts = call.parts ?? [];
  return [
    `curl ${call.method && parts.length === 0 ? `-X ${call.method} ` : ''}${forShell(urlOf(call))}`,
    token() && '-H "Authorization: Bearer $NCD_TOKEN"',
    call.asJob && "-H 'Prefer: respond-async'",
    ...parts.map((part) => `-F ${forShell(formValue(part))}`),
  ].filter(Boolean).join(' \\\n  ');
}

/** @param {() => Call} call Is asked again by refresh. */
export function curlPanel(call) {
  const command = el('pre', { tabIndex: 0 });
  const copy = button('Copy', async () => {
    getSelection()?.selectAllChildren(command); // all that can be done on plain HTTP, where there is no clipboard
    await navigator.clipboard?.writeText(curl(call()));
  }, 'small');
  const refresh = () => {
    if (element.open) command.textContent = curl(call());
  };
  const element = el('details', { className: 'curl', ontoggle: refresh }, el('summary', {}, 'The same with curl'), command, copy);
  return { element, refresh };
}
