// Calls the server.

import { askForToken, token } from './token.js';

/**
 * @typedef {object} Part A file in a request.
 * @property {string} field
 * @property {string} name
 * @property {Blob} content
 * @property {string} [text] The content, where it came from no file on the user's disk.
 */

/**
 * @typedef {object} Call
 * @property {string} path Below /v1.
 * @property {string} [method] GET by default.
 * @property {Record<string, string>} [options]
 * @property {Part[]} [parts]
 * @property {boolean} [asJob]
 */

/** The server's refusal. */
export class Refusal extends Error {
  /** @param {import('api').Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.code = problem.code;
  }
}

/** @param {...string} segments */
export const pathOf = (...segments) => segments.map(encodeURIComponent).join('/');

/** @param {Call} call */
export function urlOf(call) {
  const url = new URL(`v1/${call.path}`, location.href);
  url.search = new URLSearchParams(call.options).toString();
  return url.href;
}

/**
 * @param {Call} call
 * @param {Record<string, string>} options
 * @returns {Call}
 */
export const withOptions = (call, options) => ({ ...call, options: { ...call.options, ...options } });

/**
 * Asks for the token where the server wants one, and throws where it refuses.
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
export async function send(call, signal) {
  const headers = new Headers(call.asJob ? { Prefer: 'respond-async' } : {});
  const sentToken = token();
  if (sentToken) headers.set('Authorization', `Bearer ${sentToken}`);
  const body = call.parts?.length ? new FormData() : null;
  for (const part of call.parts ?? []) body?.append(part.field, part.content, part.name);

  const response = await fetch(urlOf(call), { method: call.method, headers, body, signal }).catch((cause) => {
    throw signal?.aborted ? cause : new Error('The server could not be reached, or a file has changed since it was chosen.', { cause });
  });
  if (response.ok) return response;
  // A proxy's error is no problem document.
  const problem = await response.json().catch(() => ({ detail: `The server answered ${response.status} ${response.statusText}.` }));
  const wantsToken = response.status === 401 || problem.code === 'read_only_token';
  if (wantsToken && (token() !== sentToken || await askForToken(sentToken && problem.detail))) return send(call, signal);
  throw new Refusal(problem);
}

/**
 * @param {Call} call
 * @param {AbortSignal} [signal]
 */
export const json = async (call, signal) => (await send(call, signal)).json();

/**
 * Yields the data of each server-sent event. EventSource cannot send a token.
 * @param {Call} call
 * @param {AbortSignal} signal
 */
export async function* events(call, signal) {
  const reader = (await send(call, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let read; (read = await reader?.read()) && !read.done;) {
    const lines = (rest + read.value).split('\n');
    rest = lines.pop() ?? '';
    yield* lines.filter((line) => line.startsWith('data:')).map((line) => JSON.parse(line.slice('data:'.length)));
  }
}

/** The wait between two questions about the same thing. */
export const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));
