// The folders of the storage that the engine gives to the C code.

/** Holds a numbered folder for each time that files were given. A file there never changes. */
export const inbox = '.given';

/** The sample's files and edited bone maps. */
export const scratch = '.made';

/** What a worker writes here becomes a download. */
export const outbox = '.out';

/** The recipe that brings the work back after a reload. */
export const sessionRecipe = '.session.json';

/**
 * An archive is opened as a folder, which is named after it; but not one that came in a folder.
 * @param {string} path
 */
export function folderOfArchive(path) {
  return path.split('/').length === 3 && /[^/]\.zip$/i.test(path) ? path.slice(0, -'.zip'.length) : null;
}

/**
 * A path from outside, made into one that stays within the folder where it is put.
 * @param {string} path
 */
export function plainPath(path) {
  const parts = path.replace(/[\0\p{Surrogate}]/gu, '').split(/[/\\]/);
  return parts.filter((part) => !['', '.', '..'].includes(part)).join('/');
}
