// Writes a call as a command for a POSIX shell.

import { urlOf } from './api.js';
import { button, el } from './dom.js';
import { token } from './token.js';

/** @typedef {import('./api.js').Call} Call */
/** @typedef {import('./api.js').Part} Part */

/** Linux takes no argument of over 128 KiB, and quoting may double a text. */
const LARGEST_INLINE = 60_000;

/** @param {string} text */
const forShell = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {string} text Without quotes, curl gives a meaning to @ < ; and , in a form's value. */
const forForm = (text) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/**
 * Returns a file's text, where that can be copied into a terminal unchanged.
 * @param {Blob} content
 */
async function pastable(content) {
  if (content.size > LARGEST_INLINE) return undefined;
  const text = await content.arrayBuffer().then(
    (bytes) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes),
    () => undefined,
  );
  return text === undefined || /[^\P{Cc}\n]|\ufffd/u.test(text) ? undefined : text;
}

/**
 * A browser does not tell which folder a file is from, so two files may seem to have one path. Such a file, and one
 * that is on no disk, is written out. Failing that, a variable is to name it, without which the shell stops.
 * @param {Part} part
 * @param {number} place
 * @param {boolean} isAmbiguous
 */
async function formArgument({ field, name, path = name, text, content }, place, isAmbiguous) {
  const naming = `;filename=${forForm(name)}`;
  const inline = text ?? (isAmbiguous ? await pastable(content) : undefined);
  if (inline !== undefined) return forShell(`${field}=${forForm(inline)}${name ? naming : ''}`);
  if (isAmbiguous) {
    const variable = `"\${FILE_${place + 1}:?set it to the path of this file}"`;
    return `${forShell(`${field}=@"`)}${variable}${forShell(`"${naming}`)}`;
  }
  return forShell(`${field}=@${forForm(path)}${path === name && !name.includes('/') ? '' : naming}`);
}

/** @param {Call} call */
async function curl(call) {
  const parts = call.parts ?? [];
  const byPath = Map.groupBy(parts, (part) => part.path);
  const isAmbiguous = (/** @type {Part} */ part) => !part.path || byPath.get(part.path)?.length !== 1;
  const form = [
    ...Object.entries(call.fields ?? {}).map(([field, value]) => `--form-string ${forShell(`${field}=${value}`)}`),
    ...(await Promise.all(parts.map(async (part, i) => `-F ${await formArgument(part, i, isAmbiguous(part))}`))),
  ];
  return [
    `curl ${call.method && form.length === 0 ? `-X ${call.method} ` : ''}${forShell(urlOf(call))}`,
    token() && '-H "Authorization: Bearer $NCD_TOKEN"',
    ...form,
  ]
    .filter(Boolean)
    .join(' \\\n  ');
}

/** @param {() => Call} call Is asked again by refresh. */
export function curlPanel(call) {
  const command = el('pre', { tabIndex: 0 });
  const copy = button(
    'Copy',
    async () => {
      getSelection()?.selectAllChildren(command); // all that can be done on plain HTTP, where there is no clipboard
      await navigator.clipboard?.writeText(command.textContent);
    },
    'small',
  );
  let refreshes = 0;
  async function refresh() {
    const own = ++refreshes;
    const text = element.open ? await curl(call()) : '';
    if (own === refreshes) command.textContent = text;
  }
  const element = el(
    'details',
    { className: 'curl', ontoggle: refresh },
    el('summary', {}, 'The same with curl'),
    command,
    copy,
  );
  return { element, refresh };
}
