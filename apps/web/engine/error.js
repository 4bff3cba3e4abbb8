/** @import { ErrorCode } from './studio.js' */

export class StudioError extends Error {
  /**
   * @param {ErrorCode} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = 'StudioError';
    this.code = code;
  }
}

/** @param {unknown} thrown */
export function reasonOf(thrown) {
  return thrown instanceof Error ? thrown.message || thrown.name : String(thrown);
}
