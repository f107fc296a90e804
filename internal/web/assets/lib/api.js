// Calls the server.

import { askForToken, token } from './token.js';

/**
 * @typedef {object} Part A file in a request.
 * @property {string} field
 * @property {string} name
 * @property {string} [path] Where the file is on the user's disk, as far as the browser tells.
 * @property {Blob} content
 * @property {string} [text] The content, where it came from no file on the user's disk.
 */

/**
 * @typedef {object} Call
 * @property {string} path Below /v1.
 * @property {string} [method] GET by default.
 * @property {Record<string, string>} [options]
 * @property {Part[]} [parts]
 * @property {Record<string, string>} [fields] Those of the form that are no files.
 * @property {Record<string, string>} [headers]
 * @property {object} [body] Is sent as JSON, in place of a form.
 */

/** The server's refusal. */
export class Refusal extends Error {
  /** @param {import('api').Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.code = problem.code;
    this.status = problem.status;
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

/** @param {Call} call */
function bodyOf({ body, parts = [], fields = {} }) {
  if (body) return new Blob([JSON.stringify(body)], { type: 'application/json' });
  const form = new FormData();
  for (const [field, value] of Object.entries(fields)) form.append(field, value);
  for (const part of parts) form.append(part.field, part.content, part.name);
  return form.keys().next().done ? null : form;
}

/** @param {Call} call */
function unreachable({ parts = [] }) {
  const mayHaveChanged = parts.some((part) => part.content instanceof File);
  return `The server could not be reached${mayHaveChanged ? ', or a file has changed since it was chosen' : ''}.`;
}

/**
 * Asks for the token where the server wants one, and throws where it refuses.
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
export async function send(call, signal) {
  const headers = new Headers(call.headers);
  const sentToken = token();
  if (sentToken) headers.set('Authorization', `Bearer ${sentToken}`);
  const body = bodyOf(call);

  const response = await fetch(urlOf(call), { method: call.method, headers, body, signal }).catch((cause) => {
    throw signal?.aborted ? cause : new Error(unreachable(call), { cause });
  });
  if (response.ok) return response;
  // A proxy's error is no problem document.
  const problem = await response
    .json()
    .catch(() => ({ detail: `The server answered ${response.status} ${response.statusText}.` }));
  const wantsToken = response.status === 401 || problem.code === 'read_only_token';
  if (wantsToken && (token() !== sentToken || (await askForToken(sentToken && problem.detail))))
    return send(call, signal);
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

/**
 * Whether asking again later may help: the server is away, or a proxy answered for it.
 * @param {unknown} error
 */
export const isOutage = (error) => !(error instanceof Refusal) || !error.code || error.status >= 500;

/** The wait between two questions about the same thing. */
export const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));
