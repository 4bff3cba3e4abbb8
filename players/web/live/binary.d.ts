// The build writes binary.js: the runtime's WebAssembly, gzipped and in base64. In a module, no bundler can lose it.
export const wasm: string;
