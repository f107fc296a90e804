// Reads the options and formats of each operation from the API's description, so that the page offers them all.

/**
 * @typedef {object} Option
 * @property {string} name
 * @property {string} description
 * @property {{type?: string, enum?: string[], default?: string | number | boolean}} schema
 */

const spec = await (await fetch('assets/openapi.json')).json();

/** @param {any} parameter */
const resolved = (parameter) =>
  parameter.$ref ? spec.components.parameters[parameter.$ref.split('/').at(-1)] : parameter;

/**
 * @param {string} path Below /v1, as the description spells it.
 * @returns {Option[]}
 */
const queryOf = (path) =>
  (spec.paths[`/v1/${path}`]?.post?.parameters ?? [])
    .map(resolved)
    .filter((/** @type {any} */ parameter) => parameter.in === 'query');

/** @param {string} path */
export const optionsOf = (path) => queryOf(path).filter(({ name }) => name !== 'format');

/** @param {string} path */
export const formatsOf = (path) =>
  (queryOf(path).find(({ name }) => name === 'format')?.schema.enum ?? []).filter((format) => format !== 'all');

const ALL_OPTIONS = new Set(
  Object.keys(spec.paths)
    .flatMap((path) => optionsOf(path.replace('/v1/', '')))
    .map(({ name }) => name),
);

/** @param {string} name */
export const isOption = (name) => ALL_OPTIONS.has(name);

/**
 * Returns those of some options that an operation takes.
 * @param {string} path
 * @param {Record<string, string>} [options]
 */
export function takenBy(path, options = {}) {
  const taken = new Set(optionsOf(path).map(({ name }) => name));
  return Object.fromEntries(Object.entries(options).filter(([name]) => taken.has(name)));
}
