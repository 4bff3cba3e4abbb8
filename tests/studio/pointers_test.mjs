// A pointer that the parcels do not move dangles in the browser, and only for the files that fill
// it. So each pointer in a struct that travels must at least be named where that is moved.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const read = (path) => readFileSync(join(process.env.MARIONETTE_SOURCE, path), 'utf8').replace(/\/\*[^]*?\*\//g, '');

/** Every struct of the header travels, unless some are named. */
const HEADERS = {
  'src/anim/skeleton.h': [],
  'src/asset/avatar.h': [],
  'src/asset/bake.h': [],
  'src/asset/material.h': [],
  'src/asset/mesh.h': [],
  'src/asset/motion.h': [],
  'src/asset/take.h': [],
  'src/job/inputs.h': [],
  'src/studio/preview.h': ['mari_preview', 'mari_fitted'],
  'include/marionette/avatar.h': ['mari_licence'],
  'include/marionette/curve.h': ['mari_curve'],
  'include/marionette/expression.h': [],
  'include/marionette/spring.h': ['mari_spring_bone', 'mari_spring_chain', 'mari_springs_desc'],
};

const movers = read('src/studio/parcel.c') + read('src/studio/task_parcel.c');
const pointers = Object.entries(HEADERS).flatMap(([header, named]) =>
  [...read(header).matchAll(/^(?:typedef )?struct (\w+) \{([^]*?)^\}/gm)]
    .filter(([, struct]) => !named.length || named.includes(struct))
    .flatMap(([, struct, body]) => [...body.matchAll(/\*(\w+)(?:\[\w+\])?[;,]/g)].map(([, field]) => ({ struct, field }))));

assert.ok(pointers.some(({ struct, field }) => struct === 'mari_mesh' && field === 'uvs'), 'the headers are read');
const missed = pointers.filter(({ field }) => !new RegExp(`(->|\\.)${field}\\b`).test(movers));
assert.deepEqual(missed, [], `src/studio/parcel.c must move ${missed.map(({ struct, field }) => `${struct}.${field}`).join(', ')}`);
