// The work and the layout that a release of the browser studio left in a browser come back in this one.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { sample } from '../harness/harness.mjs';
import { withStudio } from '../page/studio.mjs';
import { copyKept, read } from './json_files.mjs';

copyKept('v1-from-0.2');
const kept = read('browser-storage.json');
const contents = Object.entries(kept.blobs).map(([key, blob]) => [key, (blob.sample ? readFileSync(sample(blob.sample)) : Buffer.from(blob.text)).toString('base64')]);

/** Runs in the page. */
async function store({ database, version, store: name, index, localStorage: items }, blobs) {
  const resultOf = (request) => new Promise((done, fail) => { Object.assign(request, { onsuccess: () => done(request.result), onerror: fail }); });
  await resultOf(indexedDB.deleteDatabase(database));
  const opening = Object.assign(indexedDB.open(database, version), {
    onupgradeneeded() {
      const work = opening.result.createObjectStore(name);
      for (const [key, base64] of blobs) work.put(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]), key);
      work.put({ ...index, keys: new Map(index.keys) }, 'index');
    },
  });
  (await resultOf(opening)).close();
  Object.assign(localStorage, items);
}

await withStudio(async (user) => {
  await user.run(store, kept, contents);
  await user.start();
  const { files, settings, view } = await user.state();
  assert.deepEqual([files.avatar.file, ...files.clips.map(({ name }) => name)], ['puppet.vrm', 'run', 'walk']);
  assert.deepEqual([settings.selected, view.bones, view.contacts], [1, true, false]);
  assert.equal(await user.run(() => document.documentElement.lang), 'ja');
  assert.ok(await user.run(() => [...document.querySelectorAll('.setting input')].some((input) => input.checkVisibility() && input.value === '8')));
});
