// The page's words for the API's options, and for the server's messages about them.

import { isOption } from './spec.js';
import { capitalized, phrase } from './words.js';

/**
 * An option that is missing here goes by its own name.
 * @type {Record<string, {title: string, choices?: Record<string, string>, placeholder?: string} | undefined>}
 */
export const WORDING = {
  block: { title: 'Block to sort' },
  condensed: { title: 'Save only the upper triangle' },
  delimiter: { title: 'Delimiter', placeholder: 'found from the file' },
  edits: { title: 'Share of bytes to change', placeholder: 'none, or as 0.001' },
  encoding: { title: 'Encoding', placeholder: 'UTF-8, or as windows-1251' },
  excerpt: { title: 'Characters of each text to show' },
  exhaustive: { title: 'Measure every pair' },
  folds: { title: 'Folds of the cross-validation' },
  max_passages: { title: 'Most passages to list' },
  max_pairs: { title: 'Most pairs to list' },
  top: { title: 'Labels to show for each query' },
  formula: {
    title: 'Formula',
    choices: {
      max: 'max, as in the paper',
      classic: 'classic, as in CompLearn',
      contained: 'contained: one inside the other',
    },
  },
  header: { title: 'Tables have a header' },
  k: { title: 'Neighbours' },
  label: { title: 'Label for those with none' },
  label_column: { title: 'Column of labels', placeholder: 'label' },
  labels: { title: 'Label files', choices: { none: 'not at all', folder: 'by their folder' } },
  language: { title: 'Programming language', placeholder: 'found from the file’s name' },
  lengths: { title: 'Lengths to measure', placeholder: 'as 1000,50000' },
  lookahead: { title: 'Lookahead of LZ77' },
  min_bytes: { title: 'Shortest passage, in bytes', placeholder: 'more than a stock phrase' },
  texts: { title: 'Both texts in the JSON' },
  model: { title: 'Model', choices: { lz77: 'LZ77, as in gzip', blocksort: 'block sorting, as in bzip2' } },
  method: { title: 'Method', choices: { nj: 'neighbour joining', upgma: 'UPGMA' } },
  name_column: { title: 'Column of names', placeholder: 'name' },
  overlap: { title: 'Measure what pairs share' },
  points: { title: 'Points on a curve' },
  prepare: {
    title: 'Compare',
    choices: { auto: 'contents, however saved', none: 'the bytes as they are', code: 'source code, by its tokens' },
  },
  quotes: { title: 'Quotes enclose cells' },
  replace: { title: 'Replace members that differ' },
  root: { title: 'Root', placeholder: 'midpoint, or an item’s name' },
  sample: { title: 'Most inputs to try' },
  separator: { title: 'Separator', placeholder: 'none' },
  split: {
    title: 'Archives, FASTA, tables',
    choices: {
      auto: 'split into items',
      all: 'split every file',
      none: 'keep whole',
      folders: 'one item for each folder',
    },
  },
  step: { title: 'Bytes between points' },
  steps: { title: 'Steps of the quartet search' },
  text_column: { title: 'Column of texts', placeholder: 'text' },
  threshold: { title: 'Largest distance' },
  window: { title: 'Window of LZ77' },
};

/** @param {string} option */
export const titleOf = (option) => WORDING[option]?.title ?? phrase(option);

/**
 * @param {string} option
 * @param {string} value
 */
export const choiceOf = (option, value) =>
  WORDING[option]?.choices?.[value] ?? { true: 'yes', false: 'no' }[value] ?? value;

/** @typedef {{option: string, value: string} | 'job'} Cure A setting to change, or running the call as a job. */

/** A user's name or text, which the server quotes. */
const QUOTED = /("(?:[^"\\]|\\.)*")/;
const SETTING = /(send |, or | or )?`?\b([a-z_]+)=([\w.:+-]*\w)`?/g;
const AS_JOB = /run it as a job with the header `Prefer: respond-async`/;

/** @type {[theirs: RegExp, ours: string][]} */
const PHRASES = [
  [AS_JOB, 'run it as a job'],
  [/send (this|it) again/, 'try again'],
  [/send (it|them) in parts/, 'take a part at a time'],
  [/send them in /, 'pack them in '],
  [/send a full token/, 'sign in with a full token'],
  [/send the header `Authorization.*`/, 'sign in'],
  [/send format=json/, 'download the JSON'],
  [/send (corpus=NAME, or .*)?parts named .*/, 'add files, or choose a corpus'],
];

/**
 * Rewrites a message for someone who sees a form and no request, and finds the cures that it names.
 * @param {string} message
 */
export function translated(message) {
  /** @type {Cure[]} */
  const cures = AS_JOB.test(message) ? ['job'] : [];

  /** @param {string[]} match */
  function setting(...[whole, lead, option, value]) {
    if (!isOption(option)) return whole;
    const title = `“${titleOf(option)}”`;
    if (!lead) return `${title} at “${choiceOf(option, value)}”`;
    const verb = lead === 'send ' ? 'set' : `${lead}set`;
    if (/^[A-Z_]+$/.test(value)) return `${verb} ${title}`; // the value stands for one of the user's choice
    cures.push({ option, value });
    return `${verb} ${title} to “${choiceOf(option, value)}”`;
  }

  /** @param {string} words */
  const reworded = (words) =>
    words
      .replace(SETTING, setting)
      .replace(/\boption ([a-z_]+)/g, (whole, option) => (isOption(option) ? `“${titleOf(option)}”` : whole))
      .replace(/\b[a-z]+_(column|file)\b/g, (option) => (isOption(option) ? `“${titleOf(option)}”` : option))
      .replace(/\/v1\/(\w+)/g, (_, kind) => phrase(VIEW_OF[kind] ?? kind))
      .replace(/\bsend\b/g, 'use');
  /** @param {string} words */
  const plain = (words) => PHRASES.reduce((text, [theirs, ours]) => text.replace(theirs, ours), words);
  const text = message
    .split(QUOTED)
    .map((piece, i) => (i % 2 ? piece : reworded(plain(piece))))
    .join('');
  // Only a word that is surely no name of a codec or an option may take a capital.
  return { text: text.replace(/^(the|this|these|there|an?|no|both|it|other|another|in)(?= )/, capitalized), cures };
}

/** @type {Record<string, string | undefined>} The views that are not named after their computations. */
const VIEW_OF = { ncd: 'compare', overlap: 'compare', matrix: 'cluster', tree: 'cluster' };
