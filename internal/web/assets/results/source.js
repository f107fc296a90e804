// Fetches a result in all of its formats, so that what is downloaded is what was shown.

import { send, withOptions } from '../lib/api.js';
import { formatsOf } from '../lib/spec.js';

/** @typedef {import('../lib/api.js').Call} Call */

/**
 * @typedef {object} Source One result.
 * @property {string} kind Its computation.
 * @property {Call} origin The computation's options and inputs, as far as the page has them.
 * @property {string[]} formats
 * @property {(format: string) => Promise<{content: Blob, warnings: import('api').Warning[]}>} file
 * @property {() => Promise<Blob | undefined>} showable Gives its JSON, unless that is too large to show.
 * @property {AbortSignal} signal Ends when it is no longer wanted.
 */

/** The JSON of a matrix of about 2,500 items. Much more would exhaust a tab. */
export const LARGEST_SHOWN = 128 << 20;

/** The same in all formats. */
const LARGEST_ANSWER = 4 * LARGEST_SHOWN;

/**
 * @param {Response} response
 * @param {number} limit
 * @returns {Promise<Blob | undefined>} Nothing where it has more bytes than that.
 */
async function readUpTo(response, limit) {
  const reader = response.body?.getReader();
  const pieces = [];
  /** @param {Error} cause */
  function brokenOff(cause) {
    throw cause.name === 'AbortError' ? cause : new Error('The answer broke off before its end.', { cause });
  }
  for (let bytes = 0, read; (read = await reader?.read().catch(brokenOff)) && !read.done;) {
    bytes += read.value.length;
    if (bytes > limit) return void (await reader?.cancel());
    pieces.push(read.value);
  }
  return new Blob(pieces);
}

/**
 * Computes a result once. Its inputs may change afterwards, so no format is left for later.
 * @param {Call} call
 * @param {AbortSignal} signal
 * @returns {Promise<Source>}
 */
export async function computed(call, signal) {
  const response = await send(withOptions(call, { format: 'all' }), signal);
  const body = await readUpTo(response, LARGEST_ANSWER);
  if (!body) throw new Error('The result is too large for this page. Run it as a job, and download it from there.');
  const answer = await new Response(body, { headers: response.headers }).formData();
  /** @param {string} format */
  const part = (format) => /** @type {Blob} */ (answer.get(format));
  return {
    kind: call.path,
    origin: call,
    formats: formatsOf(call.path).filter((format) => answer.has(format)),
    file: async (format) => ({
      content: part(format),
      warnings: JSON.parse(String(answer.get(`${format}_warnings`) ?? '[]')),
    }),
    showable: async () => (part('json').size > LARGEST_SHOWN ? undefined : part('json')),
    signal,
  };
}

/**
 * Stands for a job's result, which the server keeps, and so gives one format at a time.
 * @param {Call} resultCall
 * @param {Call} origin
 * @param {AbortSignal} signal
 * @returns {Source}
 */
export const kept = (resultCall, origin, signal) => ({
  kind: origin.path,
  origin,
  formats: formatsOf(origin.path),
  async file(format) {
    const response = await send(withOptions(resultCall, { format }), signal);
    return { content: await response.blob(), warnings: JSON.parse(response.headers.get('NCD-Warnings') ?? '[]') };
  },
  showable: async () => readUpTo(await send(withOptions(resultCall, { format: 'json' }), signal), LARGEST_SHOWN),
  signal,
});

/**
 * Returns an address for one format of a result, which lasts as long as the result is wanted.
 * @param {Source} source
 * @param {string} format
 */
export async function addressOf({ file, signal }, format) {
  const address = URL.createObjectURL((await file(format)).content);
  signal.addEventListener('abort', () => URL.revokeObjectURL(address));
  return address;
}

/** @param {Source} source */
export const jsonOf = async ({ file }, format = 'json') => JSON.parse(await (await file(format)).content.text());
