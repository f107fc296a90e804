// Names the files that are chosen or dropped, with those inside folders.

/** @typedef {{name: string, content: File}} NamedFile */

/**
 * Leaves out what is hidden inside folders. Where all is inside one folder, the names start below it.
 * @param {NamedFile[]} files
 */
function tidied(files) {
  const shown = files.filter(({ name }) => !name.includes('/.')).sort((a, b) => a.name < b.name ? -1 : 1);
  const top = `${shown[0]?.name.split('/')[0]}/`;
  return shown.every(({ name }) => name.startsWith(top)) ? shown.map((file) => ({ ...file, name: file.name.slice(top.length) })) : shown;
}

/** @param {HTMLInputElement} input */
export const chosenFiles = (input) => tidied([...input.files ?? []].map((content) => ({ name: content.webkitRelativePath || content.name, content })));

/** @param {DataTransfer} transfer */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].filter(({ kind }) => kind === 'file').map((item) => {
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
  if (entry.isFile) {
    const content = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), content }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A batch, of a size that the browser chooses. */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return (await Promise.all(found)).flat();
    found.push(...entries.filter(({ name }) => !name.startsWith('.')).map(filesIn));
  }
}
