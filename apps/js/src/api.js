// The functions that index.d.ts describes, over either platform's workers.
import { Pool } from './pool.js';
import { requestFor } from './request.js';

/** @import * as Api from './index.js' */
/** @import { Platform } from './pool.js' */
/** @import { Task } from './request.js' */

/**
 * @param {Platform} platform
 * @returns {Pick<typeof Api, 'inspect' | 'rig' | 'retarget' | 'bake' | 'makePackage'>}
 */
export function createApi(platform) {
  const pool = new Pool(platform);

  /**
   * @param {Task} task
   * @param {Api.Job<object>} job
   */
  async function run(task, job) {
    const request = await requestFor(task, job);
    /** @type {string[]} */
    const warnings = [];
    const result = await pool.run(request, {
      ...job,
      onWarning(message) {
        warnings.push(message);
        job.onWarning?.(message);
      },
    });
    if (task === 'bake') return { ...result, warnings };
    const name = result.files.has(request.output) ? request.output : [...result.files.keys()][0]; // with a target's extension
    return { name, bytes: result.files.get(name), ...result, warnings };
  }

  return {
    inspect: async (file, call = {}) => (await pool.run(await requestFor('inspect', call, file), call)).description,
    rig: (job) => run('rig', job),
    retarget: (job) => run('file', job),
    bake: (job) => run('bake', job),
    makePackage: (job) => run('package', job),
  };
}
