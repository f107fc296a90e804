// The data behind "Try an example".

import { ASSIGNMENT, CATALAN, ESSAYS, TALE } from './texts.js';

/** @typedef {import('./lib/api.js').Part} Part */

/**
 * @param {string} field
 * @param {string} text
 * @returns {Part} Without a name, it is shown as typed.
 */
const part = (field, text, name = '') => ({ field, name, text, content: new Blob([text]) });

/** @param {string} field */
const tales = (field) => Object.entries(TALE).map(([name, text]) => part(field, text, name));

export const compareExample = () => ({ parts: [part('x', ESSAYS['ada.txt']), part('y', ESSAYS['ben.txt'])] });

export const groupsExample = () => ({
  parts: [
    ...Object.entries(ESSAYS).map(([name, text]) => part('files', `${ASSIGNMENT}\n\n${text}`, name)),
    part('given', ASSIGNMENT),
  ],
  options: { threshold: '0.7', overlap: 'true' },
});

export const explainExample = () => ({ parts: [part('x', 'drdobbs')], options: { window: '14', lookahead: '3' } });

export const manyExample = () => ({ parts: tales('files') });

export const searchExample = () => ({ parts: [part('files', CATALAN), ...tales('corpus_files')] });

export const classifyExample = searchExample;

/**
 * Returns the tales' words in a fixed disorder.
 * @param {number} length In words.
 */
function shuffled(length) {
  const words = Object.values(TALE).join(' ').split(' ');
  let state = 1;
  const nextWord = () => {
    state = (state * 48271) % 0x7fffffff;
    return words[state % words.length];
  };
  return Array.from({ length }, nextWord).join(' ');
}

/** It is past gzip's window and a small block, and yet short enough for a command line. */
export const sweepExample = () => ({
  parts: [part('files', shuffled(18_000), 'shuffled.txt')],
  options: { codec: 'mix,gzip,bzip2:1' },
});

/** The long text is past gzip's window, so gzip does not see that it repeats, and fails idempotency. */
export const auditExample = () => ({
  parts: [...tales('files').slice(0, 4), part('files', shuffled(9000), 'long.txt')],
  options: { codec: 'mix,gzip' },
});
