// The files of a drop or a file chooser, with their paths.
/** @import { GivenFile } from './studio.js' */

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<FileSystemEntry[]>}
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return entries;
    entries.push(...batch);
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<GivenFile[]>}
 */
async function filesOfEntry(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const entries = await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry));
  const shown = entries.filter(({ name }) => !name.startsWith('.'));
  return (await Promise.all(shown.map(filesOfEntry))).flat();
}

/**
 * @param {any} handle a FileSystemHandle, whose `values` TypeScript does not know everywhere
 * @param {string} path
 * @returns {Promise<GivenFile[]>}
 */
async function filesOfHandle(handle, path) {
  if (handle.kind === 'file') return [{ path, file: await handle.getFile() }];
  const lists = [];
  for await (const inner of handle.values()) {
    if (!inner.name.startsWith('.')) lists.push(await filesOfHandle(inner, `${path}/${inner.name}`));
  }
  return lists.flat();
}

/**
 * In a page that is a local file, Chromium refuses to list an entry. Only it has handles.
 * @param {DataTransferItem & {getAsFileSystemHandle?: () => Promise<FileSystemHandle>}} item
 * @param {FileSystemEntry} entry
 */
async function filesOfFolder(item, entry) {
  if (!item.getAsFileSystemHandle) return filesOfEntry(entry);
  return filesOfHandle(await item.getAsFileSystemHandle(), entry.name);
}

/**
 * A folder's files come in no order, and the command takes them by name.
 * @param {GivenFile[]} files
 */
function sorted(files) {
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/**
 * @param {DataTransfer} transfer
 * @returns {Promise<GivenFile[]>}
 */
export async function filesOfDrop(transfer) {
  const lists = [...transfer.items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return sorted(await filesOfFolder(item, entry));
    const file = item.getAsFile();
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(lists)).flat();
}

/**
 * @param {Iterable<File>} files
 * @returns {GivenFile[]}
 */
export function filesOfInput(files) {
  const chosen = [...files];
  const given = chosen.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return chosen.some((file) => file.webkitRelativePath) ? sorted(given) : given;
}
