// Writes numbers for people.

/** @param {number} value */
export const number = (value) => value.toLocaleString('en', { maximumFractionDigits: 1 });

/** @param {number} value */
export const ncd = (value) => value.toFixed(4);

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/**
 * @param {number} amount
 * @param {string} noun
 */
export const count = (amount, noun, plural = `${noun}s`) => `${number(amount)} ${amount === 1 ? noun : plural}`;

/** @param {number} bytes */
export function size(bytes) {
  const units = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${number(bytes / 1024 ** power)} ${units[power]}`;
}

/** @param {string} text */
export const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {string} code Such as window_exceeded. */
export const phrase = (code) => capitalized(code).replaceAll('_', ' ');
