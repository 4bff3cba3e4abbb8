#!/usr/bin/env node
// The `marionette` command: the native one's own code, as WebAssembly, on Node's file system.
import { wasm } from './embedded.js';
import { messageOf } from './error.js';
import { Instance } from './instance.js';
import { nodeFiles } from './node-files.js';

const ABORT_STATUS = 134; // as a shell reports SIGABRT

try {
  const instance = await Instance.create(await WebAssembly.compile(Buffer.from(wasm, 'base64')));
  instance.module.host = nodeFiles(instance);
  process.exitCode = instance.module.callMain(process.argv.slice(2));
} catch (error) {
  console.error(`marionette: stopped unexpectedly (${messageOf(error)})`);
  process.exitCode = ABORT_STATUS;
}
