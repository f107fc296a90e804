// Names the files that are chosen or dropped, with those inside folders.

/** @typedef {{name: string, content: File}} NamedFile */
/** @typedef {Omit<import('../lib/api.js').Part, 'field'>} Chosen */
/** @typedef {{files: Chosen[], hidden: string[]}} Choice The files to send, and the names of what is left out. */

/** Matches a path up to its first hidden file or folder. */
const HIDDEN = /^.*?\/\.[^/]*/s;

/**
 * Leaves out what is hidden inside folders, which may be large and private, as .git is.
 * @param {NamedFile[]} found
 * @returns {Choice}
 */
const tidied = (found) => ({
  files: found
    .filter(({ name }) => !HIDDEN.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((file) => ({ ...file, path: file.name })),
  hidden: [...new Set(found.flatMap(({ name }) => HIDDEN.exec(name)?.[0] ?? []))].sort(),
});

/**
 * Where all files are inside one folder, starts their names below it.
 * @param {Chosen[]} files
 */
export function belowCommonFolder(files) {
  const top = `${files[0]?.name.split('/')[0]}/`;
  if (!files.every(({ name }) => name.startsWith(top))) return files;
  return files.map((file) => ({ ...file, name: file.name.slice(top.length) }));
}

/**
 * Whether a new choice is an earlier one again. A file that can no longer be read has been edited since.
 * @param {Blob} earlier
 * @param {Blob} later
 */
async function isChosenAgain(earlier, later) {
  const piece = 1 << 22;
  try {
    await earlier.slice(0, 1).arrayBuffer();
  } catch {
    return true;
  }
  if (earlier.size !== later.size) return false;
  for (let at = 0; at < later.size; at += piece) {
    const [a, b] = await Promise.all(
      [earlier, later].map(async (file) => new Uint8Array(await file.slice(at, at + piece).arrayBuffer())),
    );
    if (a.some((byte, i) => byte !== b[i])) return false;
  }
  return true;
}

/**
 * Returns the files of two choices together. A different file of the same name gets a number, as in report (2).txt.
 * @param {Chosen[]} earlier
 * @param {Chosen[]} later
 */
export async function merged(earlier, later) {
  const byName = new Map(earlier.map((file) => [file.name, file]));
  for (const file of later) {
    let { name } = file;
    for (
      let copy = 2, holder;
      (holder = byName.get(name)) && !(await isChosenAgain(holder.content, file.content));
      copy++
    ) {
      name = file.name.replace(/(\.[^/]*)?$/, ` (${copy})$&`);
    }
    byName.set(name, { ...file, name });
  }
  return [...byName.values()];
}

/** @param {HTMLInputElement} input */
export const chosenFiles = (input) =>
  tidied([...(input.files ?? [])].map((content) => ({ name: content.webkitRelativePath || content.name, content })));

/** @param {DataTransfer} transfer */
export async function droppedFiles(transfer) {
  const found = [...transfer.items]
    .filter(({ kind }) => kind === 'file')
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      const content = item.getAsFile();
      return entry ? filesIn(entry) : content ? [{ name: content.name, content }] : [];
    });
  return tidied((await Promise.all(found)).flat());
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<NamedFile[]>}
 */
async function filesIn(entry) {
  const name = entry.fullPath.slice(1);
  if (HIDDEN.test(name)) return [{ name, content: new File([], name) }]; // it is only named, so it need not be read
  if (entry.isFile) {
    const content = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ name, content }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A batch, of a size that the browser chooses. */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return (await Promise.all(found)).flat();
    found.push(...entries.map(filesIn));
  }
}
