// The build writes embedded.js. With everything in modules, no bundler has a file to lose.

/** The WebAssembly, in Base64. */
export const wasm: string;

/** worker.js and all that it imports, as a classic script that declares `worker`, its exports. */
export const workerSource: string;
