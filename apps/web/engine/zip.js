// A download of several files.
import { zipSync } from 'fflate';

/** @import { Download } from './studio.js' */

/**
 * Its dates are fixed, so that the same files give the same bytes.
 * @param {string} title
 * @param {import('fflate').Zippable} files
 * @returns {Download}
 */
export function zipped(title, files) {
  const bytes = /** @type {Uint8Array<ArrayBuffer>} */ (zipSync(files, { level: 1, mtime: '1980-01-02T00:00' }));
  return { name: `${title}.zip`, blob: new Blob([bytes], { type: 'application/zip' }) };
}
